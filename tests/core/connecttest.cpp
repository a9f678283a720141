#include "core/json/write.h"
#include "core/json/yaml.h"
#include "tests/support/sandbox.h"

namespace tw::test {

class ConnectTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void eachAgentGetsItsOwnShapeAndPassesTheSelfTest()
    {
        Sandbox box;
        for (const auto &[agent, file, shape, step] : std::vector<std::array<std::string, 4>>{
                 {"claude", "settings.json",
                  R"( hook claude","timeout":60,"onFailure":"block"}]}],"PostToolUse":[{"matcher":"*")", ""},
                 {"codex", "hooks.json",
                  R"({"hooks":{"PreToolUse":[{"matcher":"*","hooks":[{"type":"command")", "/hooks"},
                 {"gemini", "settings.json", R"("timeout":60000}]}],"AfterTool")", ""},
                 {"cursor", "hooks.json", R"({"version":1,"hooks":{"preToolUse":[{"command":)", ""},
                 {"hermes", "config.yaml", R"("timeout":60,"fail_closed":true}],"post_tool_call")",
                  "consent"}}) {
            const std::string name = std::string("home/.").append(agent).append("/").append(file);
            VERIFY_HAS(box.run({"connect", agent, "--dry-run"}).out, "\n+");
            COMPARE_TEXT(box.read(name), "");
            VERIFY_HAS(box.run({"connect", agent}).out, step);
            const std::string written = box.read(name);
            VERIFY_HAS(json::write(must(json::parseYaml(written))), shape);
            VERIFY_HAS(box.run({"connect", agent}).out, "already connected");
            COMPARE_TEXT(box.read(name), written);
        }
        for (const char *agent : {"copilot", "opencode"})
            QCOMPARE(box.run({"connect", agent}).status, 0);
        box.run({"hook", "codex"}, R"({"tool_name": "Bash"})");
        const Finished doctor = box.run({"doctor", "--json"});
        QCOMPARE(doctor.status, 1);
        QCOMPARE(doctor.jsonLines().size(), 7);
        for (const json::Value &agent : doctor.jsonLines()) {
            COMPARE_TEXT(agent["self_test"].text(), "passed");
            // These two wait for the user's consent.
            QCOMPARE(agent["called"] == true, !isOneOf(agent["agent"].text(), {"codex", "hermes"}));
            QCOMPARE(agent["last_call"].isNull(), agent["agent"] != "codex");
        }
        QCOMPARE(box.search().size(), 1);
        QCOMPARE(box.search("kind:admin tool:hook.connect").size(), 7);
    }

    void disconnectingGivesBackTheSameBytes()
    {
        for (const auto &[agent, file, text] : std::vector<std::array<std::string, 3>>{
                 {"claude", "settings.json", "{}\n"},
                 {"claude", "settings.json",
                  R"({"a":1.50,"hooks":{"PreToolUse":[{"hooks":[{"command":"mine"}]}]},"b":"\u00e9"})"},
                 {"claude", "settings.json",
                  "\xEF\xBB\xBF{\r\n\t\"z\": [\"}\"],\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [1]\r\n\t}\r\n}"},
                 {"gemini", "settings.json",
                  "// top\n{\n    \"url\": \"http://x\" // why, \"\n    /* { */\n}\n"},
                 {"cursor", "hooks.json", "{\n  \"version\": 1,\n  \"hooks\": {}\n}\n"},
                 {"hermes", "config.yaml",
                  "# mine\nmodel: x  # note\nprompt: |\n  hooks:\n    no\n\n# end\n"},
                 {"hermes", "config.yaml",
                  "hooks:\r\n    # first\r\n    pre_tool_call:\r\n    - command: mine\r\n      timeout: "
                  "5\r\nlast: 1"},
                 {"hermes", "config.yaml", "---\na: 1"}}) {
            const Sandbox box;
            const std::string name = std::string("home/.").append(agent).append("/").append(file);
            box.write(name, text);
            const Finished connected = box.run({"connect", agent});
            QVERIFY2(connected.status == 0, (text + connected.err).c_str());
            COMPARE_TEXT(box.shell("cat " + name + ".*.bak").out, text);
            if (text.find('\r') != std::string::npos)
                VERIFY_LACKS(asText(box.read(name)).remove(asText("\r\n")), "\n");
            VERIFY_HAS(box.run({"doctor", "--json"}).out, R"("self_test":"passed")");
            box.run({"disconnect", agent});
            COMPARE_TEXT(box.read(name), text);
        }
    }

    void anOldEntryIsReplacedAndItsNeighbourKept()
    {
        const Sandbox box;
        box.write("home/.claude/settings.json", R"({"hooks": {"PostToolUse": null, "PreToolUse": [{"hooks": [
            {"command": "/gone/toolwarden hook claude"}, {"command": "echo toolwarden && toolwarden hook claude"}]}]}})");
        box.write("home/.hermes/config.yaml", "hooks: {} # none\n");
        VERIFY_HAS(box.run({"doctor"}).out, "claude: the hook failed");
        for (const char *agent : {"claude", "hermes"})
            QCOMPARE(box.run({"connect", agent}).status, 0);
        VERIFY_LACKS(box.read("home/.claude/settings.json"), "/gone");
        VERIFY_HAS(box.read("home/.claude/settings.json"), "echo toolwarden");
        QCOMPARE(asText(box.run({"doctor", "--json"}).out).count(asText(R"("self_test":"passed")")), 2);
        box.shell(R"(sed -i 's/"matcher": *"[*]"/"matcher": "Read"/' home/.claude/settings.json)");
        VERIFY_HAS(box.run({"doctor"}).out, "cannot stop every call");
        VERIFY_HAS(box.run({"--home", "other", "doctor"}).out, "another store");
    }

    void aLinkStaysALinkAndKeepsItsMode()
    {
        const Sandbox box;
        box.write("dotfiles/claude.json", R"({"env": {"API_KEY": "hunter2hunter2"}})");
        box.shell("chmod 640 dotfiles/claude.json; mkdir -p home/.claude; ln -s ../../dotfiles/claude.json "
                  "home/.claude/settings.json");
        VERIFY_LACKS(box.run({"connect", "claude"}).out, "hunter2");
        COMPARE_TEXT(
            box.shell("stat -c %F home/.claude/settings.json; stat -c %a dotfiles/* home/.claude/*.bak").out,
            "symbolic link\n640\n600\n");
        VERIFY_HAS(box.read("dotfiles/claude.json"), "hook claude");
    }

    void aConfigThatCannotBeEditedIsLeftAlone()
    {
        for (const auto &[agent, file, text, cause] : std::vector<std::array<std::string, 4>>{
                 {"claude", "settings.json", "{\n\"a\": 1,\n}", "not valid JSON"},
                 {"claude", "settings.json", "[]", "not an object"},
                 {"codex", "hooks.json", R"({"hooks": {"PreToolUse": {}}})", "is not a list"},
                 {"hermes", "config.yaml", "a: [", "not valid YAML"},
                 {"hermes", "config.yaml", "hooks: {pre_tool_call: []}\n", "indented block"},
                 {"hermes", "config.yaml", "{a: 1}\n", "left alone"}}) {
            const Sandbox box;
            const std::string name = std::string("home/.").append(agent).append("/").append(file);
            box.write(name, text);
            const Finished refused = box.run({"connect", agent});
            QCOMPARE(refused.status, 2);
            VERIFY_HAS(refused.err, file + " was left alone");
            VERIFY_HAS(refused.err, cause);
            COMPARE_TEXT(box.read(name), text);
        }
    }

    void disconnectAndDoctorWorkWithoutTheStore()
    {
        const Sandbox box;
        QCOMPARE(box.run({"doctor"}).status, 0);
        QCOMPARE(box.shell("test -e store").status, 1);
        box.run({"connect", "claude"});
        box.write("store/toolwarden.db", std::string(8192, 'x'));
        const Finished doctor = box.run({"doctor"});
        QCOMPARE(doctor.status, 1);
        VERIFY_HAS(doctor.err, "is damaged");
        VERIFY_HAS(doctor.out, "failed");
        QCOMPARE(box.run({"disconnect", "claude"}).status, 0);
        COMPARE_TEXT(box.read("home/.claude/settings.json"), "{}\n");
    }
};

TW_SUITE(ConnectTest);

} // namespace tw::test

#include "connecttest.moc"
