#include "tests/support/sandbox.h"

#include <QFileInfo>

namespace tw::test {

/// Where `connect` puts a hook, and whether `doctor` can tell that the agent will call it.
class HookSetupTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void doctorKnowsWhetherTheHookIsCalled_data()
    {
        QTest::addColumn<QString>("agent");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("told");
        QTest::newRow("project") << "claude"
                                 << ".claude/settings.local.json"
                                 << R"({"disableAllHooks": true})"
                                 << "switched off";
        QTest::newRow("managed only") << "claude"
                                      << "etc/claude-code/managed-settings.d/a.json"
                                      << R"({"allowManagedHooksOnly": true})"
                                      << "--managed";
        QTest::newRow("feature") << "codex"
                                 << "home/.codex/config.toml"
                                 << "[features]\nhooks = false\n"
                                 << "hooks = true";
        QTest::newRow("trust") << "codex"
                               << "home/.codex/config.toml"
                               << ""
                               << "/hooks";
        QTest::newRow("disabled") << "gemini"
                                  << ".gemini/settings.json"
                                  << R"({"hooksConfig": {"disabled": ["toolwarden"]}})"
                                  << "switched off";
        QTest::newRow("repository") << "copilot"
                                    << ".github/copilot/settings.json"
                                    << R"({"disableAllHooks": true})"
                                    << "switched off";
        QTest::newRow("replaced") << "hermes"
                                  << "etc/hermes/config.yaml"
                                  << "hooks:\n  pre_tool_call:\n    - command: other\n"
                                  << "replace yours";
        QTest::newRow("consent") << "hermes"
                                 << "home/.hermes/shell-hooks-allowlist.json"
                                 << "{}"
                                 << "consent";
    }

    void doctorKnowsWhetherTheHookIsCalled()
    {
        QFETCH(QString, agent);
        QFETCH(QString, file);
        QFETCH(QString, text);
        QFETCH(QString, told);
        const Sandbox box;
        box.run({"connect", agent.toStdString()});
        box.write(file.toStdString(), text.toStdString());
        const Finished examined = box.shell("toolwarden doctor");
        QCOMPARE(examined.status, 1);
        VERIFY_HAS(examined.out, "not called");
        VERIFY_HAS(examined.out, told.toStdString());
    }

    void aManagedHookHoldsWhereTheUsersWouldNot()
    {
        const Sandbox box;
        box.write(".claude/settings.json", R"({"disableAllHooks": true})");
        const std::string requirements =
            "# ours\nallow_managed_hooks_only = true\n\n[features]\nhooks = true\n";
        box.write("etc/codex/requirements.toml", requirements);
        for (const char *agent : {"claude", "codex", "gemini", "copilot", "cursor"})
            QCOMPARE(box.run({"connect", agent, "--managed"}).status, 0);
        const Finished examined = box.shell("toolwarden doctor --json");
        QCOMPARE(examined.status, 0);
        QCOMPARE(asText(examined.out).count(asText(R"("managed":true,"called":true)")), 5);
        QVERIFY(QFileInfo(asText(box.path("etc/claude-code/managed-settings.json")))
                    .permission(QFile::ReadOther));
        VERIFY_HAS(box.run({"connect", "codex", "--managed"}).out, "already connected");
        box.run({"disconnect", "codex", "--managed"});
        COMPARE_TEXT(box.read("etc/codex/requirements.toml"), requirements);
    }

    void aManagedHookIsReadableByAllAndItsFaultsAreTold()
    {
        const Sandbox box;
        box.shell("umask 077; toolwarden connect copilot --managed");
        COMPARE_TEXT(box.shell("cd etc/github-copilot; stat -c %a . policy.d policy.d/*.json").out,
                     "755\n755\n644\n");
        VERIFY_HAS(box.run({"disconnect", "copilot"}).out, "--managed");
        VERIFY_HAS(box.shell("chmod g+w etc/github-copilot/policy.d/*; toolwarden doctor").out, "chmod go-w");
        box.write("etc/codex/requirements.toml", "[features]\nweb = true\n");
        box.run({"connect", "codex", "--managed"});
        VERIFY_HAS(box.run({"doctor"}).out, "set features.hooks to true");
    }

    void disconnectingTakesOutWhatCameWithTheHook()
    {
        const Sandbox box;
        box.write("etc/codex/requirements.toml", "a = 1\n");
        box.write("home/.cursor/hooks.json", R"({"a":1})");
        box.write("home/.claude/settings.json", R"({"hooks": {}})");
        box.shell("for step in connect disconnect; do for what in cursor claude 'codex --managed' 'gemini "
                  "--managed'; do toolwarden $step $what; done; done");
        COMPARE_TEXT(box.read("etc/codex/requirements.toml"), "a = 1\n");
        COMPARE_TEXT(box.read("home/.cursor/hooks.json"), R"({"a":1})");
        COMPARE_TEXT(box.read("home/.claude/settings.json"), R"({"hooks": {}})");
        COMPARE_TEXT(box.shell("ls etc/gemini-cli && echo empty").out, "empty\n");
    }

    void anotherHooksNameDoesNotSwitchOursOff()
    {
        const Sandbox box;
        box.write("home/.gemini/settings.json", R"({"hooksConfig": {"disabled": ["toolwarden-notify"]}})");
        box.write("home/.hermes/config.yaml", "hooks_auto_accept: true\n");
        box.run({"connect", "gemini"});
        box.run({"connect", "hermes", "--managed"});
        QCOMPARE(box.run({"doctor"}).status, 0);
    }

    void eachOfHermessProfilesIsConnected()
    {
        const Sandbox box;
        box.write("home/.hermes/profiles/work/config.yaml", "hooks_auto_accept: true\n");
        box.write("home/.hermes/config.yaml", "hooks_auto_accept: true\n");
        box.run({"connect", "hermes"});
        VERIFY_HAS(box.read("home/.hermes/profiles/work/config.yaml"), "hook hermes");
        QCOMPARE(box.run({"doctor"}).status, 0);
        box.write("home/.hermes/profiles/new/config.yaml", "model: x\n");
        VERIFY_HAS(box.run({"doctor"}).out, "profiles/new/config.yaml lacks the hook");
    }
};

TW_SUITE(HookSetupTest);

} // namespace tw::test

#include "hooksetuptest.moc"
