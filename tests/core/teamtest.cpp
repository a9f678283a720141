#include "core/json/write.h"
#include "core/store/sql/sql.h"
#include "tests/support/claudehistory.h"
#include "tests/support/testteam.h"

namespace tw::test {

class TeamTest : public SuiteOnBothStores {
    Q_OBJECT

private Q_SLOTS:
    void aMachineTakesTheBaselineAndItsRowsReachTheHub()
    {
        TestHub hub(newDatabase());
        hub.box.importPolicies(noRemovals);
        hub.publish();
        Sandbox laptop;
        COMPARE_TEXT(hookAnswer(laptop, "rm before"), "allow");
        hub.join(laptop, "ada");
        VERIFY_HAS(hookAnswer(laptop, "rm after"), "team baseline 1");
        VERIFY_HAS(outputOf(laptop, {"audit", "why", std::to_string(number(laptop.search()[0].id))}),
                   "no-removals");
        outputOf(laptop, {"team", "sync"});
        VERIFY_HAS(outputOf(laptop, {"team", "sync"}), "Sent 0 records");

        QCOMPARE(hub.count("machine:ada user:" + userName()), 2);
        QCOMPARE(hub.count("machine:ada decision:deny after"), 1);
        QCOMPARE(hub.count("machine:bob"), 0);
        const auto latestOf = [](const Sandbox &box) {
            return box.run({"audit", "search", "--json"}).jsonLines().at(0);
        };
        for (const char *field : {"time", "enforced", "input", "effects", "reason"})
            QVERIFY2(latestOf(hub.box)[field] == latestOf(laptop)[field], field);
        const json::Value machine = hub.machine("ada");
        QVERIFY(machine["chain"] == "sound" && machine["baseline"].integer() == 1);
        COMPARE_TEXT(json::write(machine["concerns"]), "[]");
        outputOf(hub.box, {"audit", "verify"});

        outputOf(laptop, {"team", "leave"});
        COMPARE_TEXT(hookAnswer(laptop, "rm after"), "allow");
        COMPARE_TEXT(hub.machine("ada")["state"].text(), "left");
    }

    void nothingLocalLoosensTheBaseline()
    {
        TestHub hub(newDatabase());
        hub.box.importPolicies(noRemovals);
        hub.box.importPolicies(R"([
            {"name": "no-deletes", "action": "deny", "when": [{"argument": "@effect", "operator": "==", "value": "file.delete"}]},
            {"name": "once", "action": "deny", "after": {"calls": "same", "per": "session", "count": 1}}])");
        hub.publish();
        Sandbox laptop;
        hub.join(laptop, "ada");
        COMPARE_TEXT(hookAnswer(laptop, "make"), "allow");
        laptop.write("store/programs/rm.yaml", "unlink:\n  rules: []\n");
        int step = 0;
        for (const Strings &loosening :
             std::vector<Strings>{{"policy", "add", "no-removals", "--action", "allow", "--priority", "1000"},
                                  {"config", "set", "mode", "observe"},
                                  {"agent", "add", "claude", "--tags", "trusted"},

                                  {"audit", "recount"}}) {
            outputOf(laptop, loosening);
            VERIFY_HAS(hookAnswer(laptop, "rm -r " + std::to_string(++step)), "team baseline 1");
            VERIFY_HAS(hookAnswer(laptop, "make"), "team baseline 1");
            VERIFY_HAS(hookAnswer(laptop, "unlink " + std::to_string(step)), "no-deletes");
        }
        VERIFY_HAS(laptop.run({"session", "clear", "s"}).err, "none can be cleared");
        laptop.importCalls(callLine(0, "old") + callLine(1, "last"));
        outputOf(laptop, {"team", "sync"});
        outputOf(laptop, {"audit", "prune", "--older-than", "1d"});
        VERIFY_HAS(laptop.run({"audit", "recount"}).err, "would forget");
        outputOf(laptop, {"config", "set", "mode", "enforce"});
        outputOf(laptop, {"policy", "add", "mine", "--action", "deny", "--priority", "2000"});
        VERIFY_HAS(hookAnswer(laptop, "ls"), "mine");
    }

    void anAgentCannotShedTheTagsThatTheBaselineGivesItsTarget()
    {
        TestHub hub(newDatabase());
        outputOf(hub.box, {"agent", "add", "treasury", "--tags", "finance"});
        hub.box.importPolicies(R"({"name": "no-finance", "action": "deny", "target_tags": ["finance"]})");
        hub.publish();
        const Sandbox laptop;
        hub.join(laptop, "ada");
        const Served service(laptop);
        const Headers key = service.addAgent("bot", "ops");
        for (const std::string target :
             {R"("treasury")", R"("Treasury")", R"("treasury", "target_tags": ["other"])"})
            VERIFY_HAS(service.post("check", R"({"function": "pay", "target": )" + target + '}', key).body,
                       "no-finance");
    }

    void anObservedDenialDoesNotSkipTheAgentsPrompt()
    {
        TestHub hub(newDatabase());
        const Sandbox laptop;
        for (const Sandbox *box : std::array<const Sandbox *, 2>{&hub.box, &laptop})
            outputOf(*box, {"config", "set", "skip_prompts", "on"});
        hub.box.importPolicies(noRemovals);
        hub.publish({"--observe"});
        hub.join(laptop, "ada");
        COMPARE_TEXT(hookAnswer(laptop, "rm x"), "allow");
    }

    void aBaselineIsReplayedObservedAimedAndRolledBack()
    {
        TestHub hub(newDatabase());
        hub.publish();
        Sandbox ada;
        Sandbox builder;
        hub.join(ada, "ada");
        hub.join(builder, "builder", {"--group", "ci"});
        const auto answers = [&] {
            std::string letters;
            for (const Sandbox *box : {&ada, &builder}) {
                outputOf(*box, {"team", "sync"});
                letters += hookAnswer(*box, "rm x") == "allow" ? 'a' : 'd';
                outputOf(*box, {"team", "sync"});
            }
            return letters;
        };
        COMPARE_TEXT(answers(), "aa");
        hub.box.importPolicies(noRemovals);
        const std::string replay = outputOf(hub.box, {"team", "publish", "--group", "ci", "--dry-run"});
        VERIFY_HAS(replay, "builder");
        VERIFY_LACKS(replay, "ada");
        const auto observing = hub.box.run({"team", "publish", "--observe"});
        QCOMPARE(observing.status, 0);
        COMPARE_TEXT(observing.err, "");
        VERIFY_HAS(json::write(hub.machine("ada")), "it runs baseline 1, not 2");
        COMPARE_TEXT(answers(), "aa");
        QCOMPARE(hub.count("decision:deny"), 2);
        hub.publish({"--group", "ci"});
        COMPARE_TEXT(answers(), "ad");
        outputOf(hub.box, {"team", "group", "ada", "ci"});
        COMPARE_TEXT(answers(), "dd");
        VERIFY_HAS(hub.box.run({"team", "rollback", "2", "--dry-run"}).err,
                   "baseline 3 enforces stop nothing");
        outputOf(hub.box, {"team", "rollback", "1"});
        COMPARE_TEXT(answers(), "aa");
        QCOMPARE(hub.machine("ada")["baseline"].integer(), 4);
    }

    void onlyWhatTheBaselineSharesArrives()
    {
        TestHub hub(newDatabase());
        for (int level = 0; const std::string share : {"decisions", "arguments", "everything"}) {
            hub.publish({"--share", share});
            Sandbox laptop;
            laptop.importCalls(
                callLine(0, "Bash", R"("input": {"command": "cat apricot"}, "result": "bluebell")"));
            hub.join(laptop, share);
            outputOf(laptop, {"team", "sync"});
            COMPARE_TEXT(parsed(outputOf(laptop, {"team", "status", "--json"}))["share"].text(), share);
            const std::string rows = outputOf(hub.box, {"audit", "export", "kind:* machine:" + share});
            QCOMPARE(hub.count("machine:" + share), 1);
            QCOMPARE(contains(rows, "apricot"), level >= 1);
            QCOMPARE(contains(rows, "bluebell"), level++ == 2);
            COMPARE_TEXT(hub.machine(share)["chain"].text(), "sound");
        }
    }

    void pruningKeepsWhatIsNotYetSent()
    {
        TestHub hub(newDatabase());
        Sandbox laptop;
        hub.join(laptop, "ada");
        laptop.importCalls(callLine(0, "sent") + callLine(0, "sent_last"));
        outputOf(laptop, {"team", "sync"});
        laptop.importCalls(callLine(1, "unsent"));
        outputOf(laptop, {"audit", "prune", "--older-than", "1d"});
        // The last that was sent stays too, for the hub to compare its hash.
        QCOMPARE(laptop.search().size(), 2);
        QCOMPARE(laptop.search("tool:sent").size(), 0);
        outputOf(laptop, {"team", "sync"});
        QCOMPARE(hub.count("machine:ada"), 3);
        COMPARE_TEXT(hub.machine("ada")["chain"].text(), "sound");
    }

    void theServiceSyncsByItselfAndReportsAnUnhookedAgent()
    {
        TestHub hub(newDatabase());
        Sandbox laptop;
        laptop.write("home/.codex/config.toml", "");
        hub.join(laptop, "ada");
        hookAnswer(laptop, "ls");
        const Served service(laptop);
        QTRY_COMPARE_WITH_TIMEOUT(hub.count("machine:ada"), 1, 20'000);
        VERIFY_HAS(json::write(hub.machine("ada")), "not hooked: codex");
    }

    void aSystemWideJoinHoldsWhateverTheEnvironmentSays()
    {
        TestHub hub(newDatabase());
        hub.box.importPolicies(noRemovals);
        hub.publish();
        const Sandbox laptop;
        outputOf(laptop, {"team", "join", hub.url(), hub.invite(), "--name", "ada", "--system", "--stores",
                          laptop.path("stores"), "--no-timer"});
        outputOf(laptop, {"connect", "claude", "--managed", "--yes"});
        VERIFY_HAS(laptop.shell("cat etc/claude-code/*.json etc/claude-code/*/*").out, "--system-settings");
        const Sandbox elsewhere;
        const Strings pinned{"--system-settings", laptop.path("etc")};
        VERIFY_HAS(hookAnswer(elsewhere, "rm x", pinned), "team baseline 1");
        VERIFY_HAS(laptop.run({"team", "leave"}).err, "only root");
        outputOf(elsewhere, {pinned[0], pinned[1], "team", "sync"});
        QCOMPARE(hub.count("machine:ada decision:deny"), 1);

        hub.publish({"--group", "private", "--share", "decisions"});
        outputOf(hub.box, {"team", "group", "ada", "private"});
        hookAnswer(elsewhere, "cat apricot", pinned);
        outputOf(elsewhere, {pinned[0], pinned[1], "team", "sync"});
        QCOMPARE(hub.count("machine:ada"), 2);
        QCOMPARE(hub.count("apricot"), 0);

        // The new group holds only once root has heard of it.
        const Strings adoptions{pinned[0], pinned[1], "audit",
                                "search",  "--json",  "kind:admin tool:team.baseline"};
        VERIFY_HAS(outputOf(elsewhere, adoptions), R"("version":2,"group":null)");
        QCOMPARE(std::ranges::count(elsewhere.run(adoptions).out, '\n'), 1);

        // A baseline that only root has fetched reaches the user's trail, and so their window.
        hub.publish();
        outputOf(laptop, {"team", "sync", "--system"});
        hub.kill();
        elsewhere.run({pinned[0], pinned[1], "team", "sync"});
        VERIFY_HAS(outputOf(elsewhere, adoptions), R"("version":3,"group":"private")");
    }

    void theTokenPinsTheCertificate()
    {
        const TestHub hub(newDatabase(), {"--certificate"});
        const TestHub other({}, {"--certificate"});
        QVERIFY(hub.url().starts_with("https://"));
        const Sandbox laptop;
        VERIFY_HAS(laptop.run({"team", "join", other.url(), hub.invite(), "--no-timer"}).err, "certificate");
        hub.join(laptop, "ada");
        hookAnswer(laptop, "ls");
        COMPARE_TEXT(laptop.run({"team", "sync"}).err, "");
        QCOMPARE(hub.count("machine:ada"), 1);
        VERIFY_HAS(Sandbox().run({"--hub", hub.url(), "findings"}).err, "TOOLWARDEN_HUB_CERTIFICATE");
    }

    void anAdminsCommandsWorkOnTheHubFromElsewhere()
    {
        TestHub hub(newDatabase());
        Sandbox laptop;
        hub.join(laptop, "ada");
        laptop.write("home/.claude/projects/p/s.jsonl",
                     claudeBashCall("toolu_01AAAAAAAAAA", "rm -rf ~", now() - std::chrono::hours(1)));
        outputOf(laptop, {"audit", "import"});
        outputOf(laptop, {"team", "sync"});
        const Sandbox elsewhere;
        const auto onHub = [&](const std::string &words, const std::string &token = {}) {
            const Finished run =
                elsewhere.shell("TOOLWARDEN_ADMIN_TOKEN=" + known(token).value_or(hub.adminToken())
                                + " toolwarden --hub " + hub.url() + ' ' + words);
            return run.out + run.err;
        };
        VERIFY_HAS(onHub("audit search --json machine:ada"), "rm -rf ~");
        VERIFY_HAS(onHub("session list --json"), "@ada");
        VERIFY_HAS(onHub("findings --json"), "Deleted " + laptop.path("home"));
        onHub("policy add remote --action deny");
        QCOMPARE(hub.box.rules().policies.size(), 1);
        VERIFY_HAS(onHub("team publish"), "1 call newly denied");
        VERIFY_HAS(onHub("team machines"), "ada");
        VERIFY_HAS(onHub("audit search", "wrong"), "the hub answered 40");
    }

    void aHubJudgesEachCallByItsOwnUsersHomeAndEarlierCalls()
    {
        TestHub hub(newDatabase());
        for (const char *name : {"ada", "bob"}) {
            const Sandbox laptop;
            hub.join(laptop, name);
            hookAnswer(laptop, "cat " + laptop.path("home/notes/plan.txt"));
            outputOf(laptop, {"team", "sync"});
        }
        const auto replayOf = [&](const std::string &fields) {
            hub.box.write("draft.json", R"([{"name": "draft", "action": "deny", )" + fields + "}]");
            return outputOf(hub.box, {"policy", "simulate", "draft.json"});
        };
        VERIFY_HAS(replayOf(R"("after": {"calls": {"functions": ["Bash"]}, "per": "agent", "within": "1h"})"),
                   "No call would have gone differently, of 2");
        VERIFY_HAS(replayOf(R"("when": [{"argument": "@path", "operator": "glob", "value": "~/notes/**"}])"),
                   "2 calls newly denied");
        outputOf(hub.box, {"policy", "import", "draft.json"});
        const json::Value row = hub.box.run({"audit", "search", "--json"}).jsonLines().at(0);
        VERIFY_HAS(outputOf(hub.box, {"audit", "why", json::write(row["id"])}), "Denied by “draft”");
    }

    void whyOnAHubCountsNoCallsOfTheMachinesOtherUsers()
    {
        TestHub hub(newDatabase());
        const Sandbox first;
        const Sandbox second;
        hub.join(first, "ada");
        hub.join(second, "bob");
        // A test has only one account, so the hub is told that the second store is another user's.
        QVERIFY(
            sqlOfTrail(hub.box.store())
                .execute("UPDATE machines SET name = 'ada', document = replace(replace(document, "
                         "'\"bob\"', '\"ada\"'), '\"user\":\"', '\"user\":\"other-') WHERE name = 'bob'"));
        hub.box.importPolicies(R"([{"name": "once", "action": "deny",
            "after": {"calls": {"functions": ["Bash"]}, "per": "agent", "within": "1h"}}])");
        const auto whyOfCallOn = [&](const Sandbox &laptop) {
            hookAnswer(laptop, "make");
            outputOf(laptop, {"team", "sync"});
            const json::Value row = hub.box.run({"audit", "search", "--json"}).jsonLines().at(0);
            return outputOf(hub.box, {"audit", "why", json::write(row["id"])});
        };
        VERIFY_HAS(whyOfCallOn(first), "Today: Allowed");
        VERIFY_HAS(whyOfCallOn(second), "Today: Allowed");
        VERIFY_HAS(whyOfCallOn(second), "Today: Denied by “once”");
        QCOMPARE(hub.count("machine:ada"), 3);
    }

    void searchesGiveWhatTheyGiveOnTheMachine()
    {
        TestHub hub(newDatabase());
        hub.publish({"--share", "everything"});
        Sandbox laptop;
        hub.join(laptop, "ada");
        laptop.importCalls(
            callLine(0, "Bash",
                     R"("caller": "claude-code", "input": {"command": "git push 50%_x"}, "exit_code": 1)")
            + callLine(1, "pay",
                       R"("caller": "Émile", "target_tags": ["Money"], "result": "Grüße it's \\ a\u0000b")")
            + callLine(2, "read", R"("status": "error", "error": "no such\nfile", "duration_ms": 900)")
            + callLine(3, "]$$); --", R"("input": {"$$": "\\$$ $1 $q$ ? :name"})"));
        outputOf(laptop, {"team", "sync"});
        QCOMPARE(hub.count("machine:ada push"), 1);
        QCOMPARE(hub.count("machine:ada $q$"), 1);
        outputOf(hub.box, {"audit", "index"});
        for (const char *query : {"git",
                                  "-git",
                                  "GRÜßE",
                                  "50%_",
                                  "0%x",
                                  "it's",
                                  "\"no such\"",
                                  "tool:pa*",
                                  "exit:1",
                                  "-exit:1",
                                  "agent:émile",
                                  "tag:money",
                                  "duration:>500ms",
                                  "status:error",
                                  "effect:*",
                                  "since:2026-03-01T00:00:01Z",
                                  "-agent:claude-code",
                                  "a",
                                  "]$$",
                                  R"("$$ $1 $q$ ? :name")"}) {
            QVERIFY2(hub.count(std::string("machine:ada ") + query) == std::ssize(laptop.search(query)),
                     query);
        }
    }

    void aHubMovesToPostgresWholeAndTwoProcessesShareIt()
    {
        const std::string database = newDatabase();
        if (database.empty())
            QSKIP("there is nothing to move to");
        TestHub hub;
        hub.box.importPolicies(noRemovals);
        hub.publish();
        Sandbox laptop;
        hub.join(laptop, "ada");
        hookAnswer(laptop, "rm x");
        outputOf(laptop, {"team", "sync"});
        const std::string token = hub.invite();
        const std::string before = outputOf(hub.box, {"audit", "export", "kind:*"});
        outputOf(hub.box, {"team", "move", database});
        COMPARE_TEXT(outputOf(hub.box, {"audit", "export", "kind:*"}), before);

        const Sandbox second;
        const Served other(second, {"--database", database});
        const Sandbox newcomer;
        outputOf(newcomer, {"team", "join", other.url(), token, "--name", "bob", "--no-timer"});
        for (const Sandbox *box : std::array<const Sandbox *, 2>{&laptop, &newcomer}) {
            VERIFY_HAS(hookAnswer(*box, "rm y"), "team baseline 1");
            outputOf(*box, {"team", "sync"});
        }
        COMPARE_TEXT(postgres().query(database, "SELECT count(*) FROM entries WHERE kind = 'call'"), "3");
        COMPARE_TEXT(hub.machine("ada")["chain"].text(), "sound");

        // The moved call arrived "in March", and so has a partition that a prune can drop.
        TestHub old;
        old.box.importCalls(callLine(0, "old"));
        outputOf(old.box, {"team", "move", postgres().createDatabase()});
        outputOf(old.box, {"audit", "prune", "--older-than", "2026-04-02"});
        QCOMPARE(old.count(""), 0);

        postgres().query(database, "UPDATE toolwarden_schema SET version = 99");
        VERIFY_HAS(hub.box.run({"team", "machines"}).err, "newer version");
    }
};

TW_SUITE(TeamTest);

} // namespace tw::test

#include "teamtest.moc"
