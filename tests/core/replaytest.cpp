#include "core/insight/replay/replay.h"
#include "core/insight/recordedcall.h"
#include "core/json/write.h"
#include "core/rules/localfacts.h"
#include "core/rules/policyfile.h"
#include "tests/support/claudehistory.h"
#include "tests/support/sandbox.h"
#include "tests/support/testing.h"

namespace tw::test {
namespace {

std::string payment(int second, const std::string &input)
{
    return callLine(
        second, "pay",
        R"("caller": "bot", "caller_tags": ["payments"], "target": "bank", "target_tags": ["treasury"], "input": )"
            + input);
}

std::string shellCall(int second, const std::string &command)
{
    return callLine(second, "Bash",
                    R"("caller": "bot", "target_tags": ["shell"], "input": )"
                        + json::write(json::Object{{"command", command}}));
}

Replay replayOf(Sandbox &box, const std::string &file)
{
    return must(replayCalls(box.store(), box.rules(),
                            must(planImport(box.rules(), must(parsePolicyFile(file)), {}))));
}

std::string denying(const std::string &condition)
{
    return json::write(toJson(Policy{.name = "draft",
                                     .action = Action::Deny,
                                     .priority = 500,
                                     .when = {must(Condition::parse(condition))}}));
}

} // namespace

class ReplayTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void simulateCountsEachKindOfChangeAndChangesNothing()
    {
        Sandbox box;
        box.importPolicies(
            R"([{"name": "Cap", "action": "allow", "allow_functions": ["pay"], "constraints": {"amount": {"operator": "<", "value": 100}}},
                               {"name": "No reads", "action": "deny", "allow_functions": ["Read"]}])");
        box.importCalls(payment(1, R"({"amount": 5})") + payment(2, R"({"amount": 60})")
                        + payment(3, R"({"amount": 70})") + payment(4, R"({"amount": 500})")
                        + callLine(5, "Read") + shellCall(6, "make && git push"));
        const std::string draft = box.write("draft.json", R"([
            {"name": "Cap", "action": "allow", "allow_functions": ["pay"], "constraints": {"amount": {"operator": "<", "value": 50}}},
            {"name": "Pushes", "action": "ask", "when": [{"argument": "@command", "operator": "glob", "value": "git push *"}]}])");
        const std::int64_t revision = box.rules().revision;

        const Finished merged = box.run({"policy", "simulate", draft});
        QCOMPARE(merged.status, 0);
        VERIFY_HAS(merged.out, "2 calls newly denied, 1 newly asked about, of 6.\n");
        VERIFY_HAS(merged.out, "newly denied       bot    bank/pay  2");

        const json::Value replaced =
            box.run({"policy", "simulate", draft, "--replace", "--json"}).jsonLines().at(0);
        QCOMPARE(replaced["newly_allowed"].integer(), 1);
        const std::span ids = replaced["groups"].items()[0]["ids"].items();
        QCOMPARE(ids.size(), 2);
        QCOMPARE(ids.front().integer(), number(box.search("70").at(0).id));
        VERIFY_HAS(box.run({"policy", "simulate", draft, "--query", "tool:Read"}).out,
                   "No call would have gone differently, of 1.");
        QCOMPARE(box.rules().revision, revision);
        QCOMPARE(box.run({"policy", "simulate", box.write("bad.json", "[{]")}).status, 2);
    }

    void leavingObserveModeShowsAllThatWouldBeBlocked()
    {
        Sandbox box;
        box.importPolicies(denying("@command glob rm *"));
        box.run({"config", "set", "mode", "observe"});
        box.importCalls(shellCall(1, "rm x") + shellCall(2, "ls"));
        VERIFY_HAS(box.run({"policy", "simulate", "--enforce"}).out, "1 call newly denied, of 2.");
        // An edit in observe mode is still compared decision by decision.
        COMPARE_TEXT(replayOf(box, denying("@command glob ls")).describe(),
                     "1 call newly denied, 1 newly allowed, of 2.");
    }

    void aHistoryHasTheTagsThatItsAgentWillGet()
    {
        Sandbox box;
        box.run({"audit", "import", box.write("h.jsonl", claudeBashCall("toolu_01AAAAAAAAAA", "ls", now()))});
        QVERIFY(box.rules().agents.empty());
        QCOMPARE(replayOf(box, R"({"name": "p", "action": "deny", "caller_tags": ["coding-agent"]})")
                     .countOf(Shift::Denied),
                 1);
        QCOMPARE(replayOf(box, R"({"allowlists": [{"name": "l", "tools": ["Read"], "agents": ["claude"]}]})")
                     .countOf(Shift::Denied),
                 1);
    }

    void onlyAHiddenValueThatCouldDecideMakesACallUndecidable()
    {
        Sandbox box;
        const std::string longText(1'200'000, 'x');
        box.importCalls(
            payment(
                1, R"({"password": "hunter2", "amount": 5, "request": {"url": "https://a", "token": "abc"}})")
            + shellCall(2, "deploy --token=abcdefgh12345 prod")
            + callLine(3, "Write", R"("input": {"file_path": "/srv/a", "content": ")" + longText + "\"}"));
        const auto outcome = [&](const std::string &file) { return replayOf(box, file).describe(); };

        COMPARE_TEXT(outcome(denying("password == hunter2")), "1 call undecidable, of 3.");
        COMPARE_TEXT(outcome(denying("request.token glob a*")), "1 call undecidable, of 3.");
        COMPARE_TEXT(outcome(denying("content glob *secret*")), "1 call undecidable, of 3.");
        COMPARE_TEXT(outcome(denying("@command glob deploy --token=abc*")), "1 call undecidable, of 3.");
        COMPARE_TEXT(
            outcome(
                R"({"name": "p", "action": "allow", "allow_functions": ["pay"], "constraints": {"password": {"operator": "==", "value": "hunter2"}}})"),
            "1 call undecidable, of 3.");

        COMPARE_TEXT(outcome(denying("amount > 1")), "1 call newly denied, of 3.");
        COMPARE_TEXT(outcome(denying("request.url glob https://*")), "1 call newly denied, of 3.");
        COMPARE_TEXT(outcome(denying("@command glob deploy *")), "1 call newly denied, of 3.");
        COMPARE_TEXT(outcome(denying("@command glob git *")), "No call would have gone differently, of 3.");
        COMPARE_TEXT(
            outcome(
                R"({"name": "p", "action": "deny", "allow_functions": ["Write"], "when": [{"argument": "@path", "operator": "glob", "value": "/srv/**"}]})"),
            "1 call newly denied, of 3.");

        // A doubt that today's rules have as well is none of this change's.
        box.importPolicies(denying("password == hunter2"));
        COMPARE_TEXT(outcome(R"({"name": "other", "action": "deny", "allow_functions": ["Write"]})"),
                     "1 call newly denied, of 3.");
        COMPARE_TEXT(outcome(denying("password == other")), "1 call undecidable, of 3.");
    }

    void agreesWithDecidingEachCallAfterTheImport()
    {
        Sandbox box;
        const Strings commands{"ls",   "cat /etc/passwd", "sudo git push",
                               "$X y", "make > /etc/out", "cd /etc && cat hosts"};
        std::string lines;
        for (int i = 0; i < 3000; ++i)
            lines += i % 3 == 0 ? payment(i, "{\"amount\": " + std::to_string(i * 7) + '}')
                                : shellCall(i, commands[i / 3 % commands.size()]);
        box.importCalls(lines);
        box.importPolicies(treasuryPolicies);
        const std::string draft =
            '[' + denying("@path glob /etc/**")
            + R"(, {"name": "Bounded payments", "action": "ask", "priority": 1, "allow_functions": ["pay"]},
            {"name": "Pushes", "action": "deny", "when": [{"argument": "@command", "operator": "glob", "value": "git push *"}]}])";
        const Replay replay = replayOf(box, draft);

        const Decider before = deciderFor(box.rules());
        box.importPolicies(draft);
        const Decider after = deciderFor(box.rules());
        std::map<EntryId, Shift> expected;
        for (const Entry &entry : box.search()) {
            if (const Action action = after.decide(callOf(entry), currentFacts()).action;
                action != before.decide(callOf(entry), currentFacts()).action)
                expected[entry.id] = Shift(action);
        }
        std::map<EntryId, Shift> found;
        for (const ReplayGroup &group : replay.groups) {
            QCOMPARE(group.count, std::ssize(group.calls));
            for (const EntryId id : group.calls)
                found[id] = group.shift;
        }
        QCOMPARE(replay.total, 3000);
        QVERIFY(expected.size() > 1000);
        QVERIFY(found == expected);
    }

    void aLargeGroupKeepsItsLastCallsAndAReplayCanBeCancelled()
    {
        Sandbox box;
        std::string lines;
        for (int i = 0; i < 10'050; ++i)
            lines += callLine(i, "f");
        box.importCalls(lines);
        const ReplayGroup group = replayOf(box, R"({"name": "p", "action": "deny"})").groups.at(0);
        QCOMPARE(group.count, 10'050);
        QCOMPARE(group.calls.size(), ReplayGroup::maxCalls);
        QCOMPARE(number(group.calls.front()), 10'050);

        std::stop_source stop;
        const Rules rules = box.rules();
        box.store().setStopToken(stop.get_token());
        const Result<Replay> stopped =
            replayCalls(box.store(), rules, {}, {}, [&](std::int64_t) { stop.request_stop(); });
        QVERIFY(!stopped && stopped.error().code == ErrorCode::Cancelled);
    }
};

TW_SUITE(ReplayTest);

} // namespace tw::test

#include "replaytest.moc"
