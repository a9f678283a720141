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

class InsightTest : public QObject {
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
