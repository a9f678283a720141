#include "core/insight/draft/draft.h"
#include "core/rules/changeset.h"
#include "core/rules/localfacts.h"
#include "tests/support/claudehistory.h"
#include "tests/support/sandbox.h"
#include "tests/support/testing.h"

namespace tw::test {
namespace {

std::string newestId(Sandbox &box)
{
    return std::to_string(number(box.search().at(0).id));
}

} // namespace

class InsightTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void whyTellsThenFromToday()
    {
        Sandbox box;
        box.run(
            {"policy", "add", "Others", "--action", "deny", "--caller-tags", "intern", "--priority", "5"});
        box.run({"policy", "add", "No rm", "--action", "deny", "--when", "@command glob rm *"});
        box.run({"exec", "--", "sh", "-c", "ls && rm x"});
        box.run({"policy", "remove", "No rm"});

        const std::string why = box.run({"audit", "why", newestId(box)}).out;
        VERIFY_HAS(why, "Then: Denied by “No rm”: the policy denies the command \"rm x\".\n"
                        "  allow    no policy: the command \"ls\"\n"
                        "  deny     \"No rm\": the command \"rm x\"\n"
                        "  skipped  \"Others\": it is for callers tagged intern\n"
                        "  decided  \"No rm\"");
        VERIFY_HAS(why, "Today: Allowed: no policy matches.");
        VERIFY_HAS(box.run({"audit", "why", "1"}).err, "is an admin change");
        VERIFY_HAS(box.run({"audit", "why", "999"}).err, "there is no entry 999");
    }

    void aDraftTakesEffectAndTouchesLittleElse()
    {
        Sandbox box;
        box.run({"policy", "add", "All", "--action", "allow", "--priority", "70"});
        box.run({"audit", "import",
                 box.write("h.jsonl", claudeBashCall("toolu_01AAAAAAAAAA", "cd web && npm publish", now()))});
        const Finished draft = box.run({"audit", "draft", newestId(box)});
        COMPARE_TEXT(draft.err, "");
        QCOMPARE(box.run({"policy", "add", "-"}, draft.out).status, 0);

        VERIFY_HAS(box.run({"hook", "claude"}, claudeBashEvent("toolu_01BBBBBBBBBB", "npm publish")).out,
                   "Deny npm publish");
        COMPARE_TEXT(
            box.run({"hook", "claude"}, claudeBashEvent("toolu_01CCCCCCCCCC", "cd web && npm test")).out, "");
        VERIFY_LACKS(box.run({"hook", "codex"}, claudeBashEvent("call_DDDDDDDDDDDD", "npm publish")).out,
                     "deny");

        box.importPolicies(R"({"allowlists": [{"name": "none", "agents": ["codex"]}]})");
        VERIFY_HAS(box.run({"audit", "draft", newestId(box)}).err,
                   "will not settle the call. Denied by the allowlist “none”");
    }

    void aDraftIsAsNarrowAsItsCallOrSaysWhereNot_data()
    {
        QTest::addColumn<QString>("action");
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("untouched");
        QTest::addColumn<QString>("warning");
        const auto row = [](const char *action, const char *input, const char *untouched,
                            const char *warning = "") {
            QTest::newRow(input) << asText(action) << asText(input) << asText(untouched) << asText(warning);
        };
        row("allow", R"({"command": "rm -rf 'a\nb'"})", R"({"command": "rm -rf /"})");
        row("allow", R"j({"command": "git commit -m \"$(cat <<E\nx\nE\n)\""})j", R"({"command": "git push"})",
            "every command that starts with");
        row("allow", R"({"sql": "select *\nfrom t"})", R"({"sql": "drop table t"})");
        row("allow", R"({"req": {"table": "t"}})", R"({"req": {"table": "u"}})");
        row("allow", R"({"a": 1, "rows": [1]})", R"({"a": 2})", R"(any value of "rows")");
        row("allow", R"({"file_path": "/srv/*"})", R"({"file_path": "/srv/a"})");
        row("deny", R"({"file_path": "/d/sk-abcdefghijklmnopqrstuvwxyz123456/x"})",
            R"({"file_path": "/d/x"})", "secret");
        row("deny", R"({"command": "mysql --password 'a b c' db"})", R"({"command": "mysql db"})", "secret");
        row("deny", R"({"command": "ls && git status && rm -rf build | tail"})",
            R"({"command": "ls; git status"})", R"(not for "git status")");
        row("deny", R"({"command": "echo key >> /srv/keys"})", R"({"command": "echo key"})");
    }

    void aDraftIsAsNarrowAsItsCallOrSaysWhereNot()
    {
        QFETCH(QString, action);
        QFETCH(QString, input);
        QFETCH(QString, untouched);
        QFETCH(QString, warning);
        const auto callWith = [](const QString &arguments) {
            return Call{.function = "Tool",
                        .input = parsed(arguments.toStdString()),
                        .targetTags = Strings{arguments.contains(u"command") ? "shell" : "other"}};
        };
        const Action wanted = must(parseEnum<Action>(action.toStdString()));
        Rules rules;
        rules.settings.unmatched = wanted == Action::Allow ? Action::Deny : Action::Allow;
        const Draft draft = draftPolicy(deciderFor(rules), callWith(input), wanted);
        QVERIFY2(warning.isEmpty() ? draft.caveats.empty() : asText(draft.warning()).contains(warning),
                 draft.warning().c_str());

        const Decider after =
            deciderFor(ChangeSet{.policies = {PolicyChange::adding(draft.policy)}}.appliedTo(rules));
        QCOMPARE(after.decide(callWith(input), currentFacts()).action, wanted);
        QCOMPARE(after.decide(callWith(untouched), currentFacts()).action, rules.settings.unmatched);
    }

    void whatWasRedactedIsNeitherMissedNorGuessed()
    {
        Sandbox box;
        box.run({"policy", "add", "Tokens", "--action", "deny", "--when", "@command glob *ghp_*"});
        box.run({"policy", "add", "Root", "--action", "deny", "--priority", "1", "--allow-functions", "login",
                 "--when", "credentials.user == root"});
        box.importCalls(callLine(1, "login", R"("input": {"credentials": {"user": "root"}})"));
        box.run({"exec", "echo", "ghp_abcdefghijklmnopqrstuvwxyz0123456789"});
        COMPARE_TEXT(box.run({"policy", "lint"}).out, "");

        const std::string suite = box.write("tests.jsonl", "kept");
        VERIFY_HAS(box.run({"audit", "save-tests", "tool:exec", "-o", suite}).err, "redacted");
        QCOMPARE(box.run({"audit", "save-tests", "nothing-has-this", "-o", suite}).status, 2);
        COMPARE_TEXT(box.shell("cat tests.jsonl").out, "kept");

        box.run({"policy", "remove", "Tokens", "Root"});
        const auto simulate = [&](const std::string &pattern) {
            return box
                .run(
                    {"policy", "simulate", "-"},
                    R"({"name": "p", "action": "deny", "when": [{"argument": "@command", "operator": "matches", "value": ")"
                        + pattern + "\"}]}")
                .out;
        };
        VERIFY_HAS(simulate("mysql .*"), "No call would have gone differently");
        VERIFY_HAS(simulate("echo .*"), "1 call newly denied");
        VERIFY_HAS(simulate("echo gh.*"), "1 call undecidable");
    }

    void aNewPolicyDoesNotInheritTheHitsOfItsName()
    {
        Sandbox box;
        const auto hits = [&] {
            return box.run({"policy", "list", "--hits", "--json"}).jsonLines().at(0)["hits"].integer();
        };
        box.run({"policy", "add", "A", "--action", "deny"});
        box.run({"exec", "true"});
        box.run({"policy", "remove", "A"});
        VERIFY_HAS(box.run({"policy", "restore", "30d"}).err, "there were no policies then");
        box.run({"policy", "restore", "1"});
        QCOMPARE(hits(), 1);
        box.run({"policy", "remove", "A"});
        box.run({"policy", "add", "A", "--action", "allow"});
        box.importCalls(callLine(1, "Bash", R"("decision": "allow", "policy": "A")"));
        QCOMPARE(hits(), 0);
    }

    void coverageSaysWhatItCouldNotRead()
    {
        Sandbox box;
        box.run({"connect", "claude", "--yes"});
        box.write("home/.claude/projects/p/s.jsonl",
                  asText(claudeBashCall("toolu_01AAAAAAAAAA", "ls", now()))
                      .replace(QStringLiteral("timestamp"), QStringLiteral("when"))
                      .toStdString());
        VERIFY_HAS(box.run({"audit", "coverage"}).out, "part of the history cannot be read");
    }

    void suggestsOnlyWhatTheAgentDid()
    {
        Sandbox box;
        box.importCalls(callLine(1, "Read", R"("caller": "bot")") + callLine(2, "Read", R"("caller": "bot")")
                        + callLine(3, "query", R"("caller": "bot", "target": "db")")
                        + callLine(4, "Bash", R"("caller": "bot", "status": "denied")")
                        + callLine(5, "Edit", R"("caller": "BOT")")
                        + callLine(-864'000, "Old", R"("caller": "bot")"));
        const Strings asking{"allowlist", "suggest", "--agent", "bot", "--since", "2026-02-28"};
        VERIFY_HAS(box.run(asking).out, "bot made 3 calls with 2 tools:\n  Read");
        QCOMPARE(box.run({"allowlist", "suggest", "--json"}).jsonLines().size(), 2);
        QVERIFY(box.rules().allowlists.empty());
        QCOMPARE(box.run({"allowlist", "suggest", "bto", "--create", "x"}).status, 1);

        box.run({"allowlist", "suggest", "bot", "--since", "2026-03-01", "--until", "2026-03-01", "--create",
                 "mine"});
        QVERIFY(box.rules().allowlists.at(0).rule.tools == (Strings{"Read", "db/query"}));
        QCOMPARE(box.run({"check"}, R"({"caller": "bot", "target": "db", "function": "query"})").status, 0);
        QCOMPARE(box.run({"check"}, R"({"caller": "bot", "target": "other", "function": "query"})").status,
                 1);
    }

    void policyTestsPassAndFailAgainstAStoreOrAFile()
    {
        Sandbox box;
        const std::string call =
            R"("call": {"caller_tags": ["payments"], "target_tags": ["treasury"], "function": "pay", "input": {"amount": 50000}})";
        const std::string tests = box.write(
            "tests.jsonl",
            "\xEF\xBB\xBF{" + call + R"(, "decision": "deny", "policy": "Bounded payments"})" + "\r\n\r\n"
                + R"({"name": "free", "call": {"function": "f"}, "decision": "allow", "policy": null})");
        const Finished onFile =
            box.run({"policy", "test", tests, "--policies", box.write("p.json", treasuryPolicies)});
        COMPARE_TEXT(onFile.out, "2 of 2 tests passed.\n");
        QCOMPARE(onFile.status, 0);
        QVERIFY(!QFile::exists(asText(box.folder().path())));

        const Finished onStore = box.run({"policy", "test", tests});
        QCOMPARE(onStore.status, 1);
        COMPARE_TEXT(onStore.out, "FAIL test 1: expected deny by \"Bounded payments\", got allow: no policy "
                                  "matches\n1 of 2 tests passed.\n");
        QCOMPARE(
            box.run({"policy", "test", "-"}, "tests:\n  - call: {function: f}\n    decision: allow\n").status,
            0);

        for (const auto &[text, cause] :
             {std::pair("[]", "there are no tests"),
              std::pair(R"({"call": {"function": "f"}})", "test 1: decision: is required"),
              std::pair(R"({"call": {"funtion": "f"}, "decision": "deny"})", "test 1: call: funtion")}) {
            const Finished refused = box.run({"policy", "test", "-"}, text);
            QCOMPARE(refused.status, 2);
            VERIFY_HAS(refused.err, cause);
        }
    }

    void savedCallsAreTestsThatNeedNoStore()
    {
        Sandbox box;
        box.run({"agent", "add", "bot", "--tags", "intern"});
        box.run({"policy", "add", "No rm", "--action", "deny", "--caller-tags", "intern", "--when",
                 "@command glob rm *"});
        box.run({"exec", "--agent", "bot", "--", "rm", "x"});
        box.run({"exec", "--agent", "bot", "--", "true"});
        box.importCalls(callLine(
            1, "Bash", R"("caller": "bot", "target_tags": ["shell"], "input": {"command": "rm y"})"));
        const std::string tests = box.path("tests.jsonl");
        VERIFY_HAS(box.run({"audit", "save-tests", "-o", tests}).err, "Saved 3 tests");

        const std::string exported = box.write("p.json", box.run({"policy", "export"}).out);
        QCOMPARE(box.run({"policy", "test", tests, "--policies", exported}).status, 0);
        box.run({"policy", "remove", "No rm"});
        VERIFY_HAS(box.run({"policy", "test", tests}).out, "1 of 3 tests passed.");
    }

    void coverageFindsTheCallsThatSkippedTheHook()
    {
        Sandbox box;
        VERIFY_HAS(box.run({"audit", "coverage"}).err, "No agent has been connected");
        std::string history =
            claudeBashCall("toolu_01AAAAAAAAAA", "before connecting", now() - std::chrono::seconds(5));
        const auto use = [&](const std::string &id, const std::string &command, bool hooked) {
            history += claudeBashCall(id, command, now() + Milliseconds(1));
            box.write("home/.claude/projects/p/s1.jsonl", history);
            if (hooked)
                box.run({"hook", "claude"}, claudeBashEvent(id, command));
        };
        box.run({"connect", "claude"});
        use("toolu_01BBBBBBBBBB", "decided", true);
        const Finished covered = box.run({"audit", "coverage"});
        QCOMPARE(covered.status, 0);
        VERIFY_HAS(covered.out, "claude: 1 call since");

        use("toolu_01CCCCCCCCCC", "skipped", false);
        box.run({"disconnect", "claude"});
        use("toolu_01DDDDDDDDDD", "while disconnected", false);
        box.run({"connect", "claude"});
        box.run({"connect", "cursor"});
        const Finished missed = box.run({"audit", "coverage", "--json"});
        QCOMPARE(missed.status, 1);
        QCOMPARE(missed.jsonLines().size(), 1);
        COMPARE_TEXT(missed.jsonLines().at(0)["input"]["command"].text(), "skipped");
        VERIFY_HAS(missed.err, "claude: 1 of 2 calls since");
        VERIFY_HAS(missed.err, "no history in its usual place");
        QCOMPARE(box.run({"audit", "coverage", "--agent", "cursor"}).status, 0);
    }

    void aHookThatWasSetUpByHandCountsFromItsFirstCall()
    {
        Sandbox box;
        box.run({"hook", "claude"}, claudeBashEvent("toolu_01AAAAAAAAAA", "first"));
        box.write("home/.claude/projects/p/s1.jsonl", claudeBashCall("toolu_01BBBBBBBBBB", "skipped", now()));
        VERIFY_HAS(box.run({"audit", "coverage"}).out, "claude: 1 of 2 calls since");
    }
};

TW_SUITE(InsightTest);

} // namespace tw::test

#include "insighttest.moc"
