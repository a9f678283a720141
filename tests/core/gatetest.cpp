#include "core/gate/gate.h"
#include "core/store/rules/refusallog.h"
#include "core/store/trail/opencalls.h"
#include "core/store/trail/verifier.h"
#include "tests/support/sandbox.h"

namespace tw::test {
namespace {

Call payment(int amount, const std::string &callId = {})
{
    return {.function = "pay",
            .input = json::Object{{"amount", amount}},
            .callerTags = Strings{"payments"},
            .targetTags = Strings{"treasury"},
            .callId = callId};
}

const ExecSource byTest;

} // namespace

class GateTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void aReusedIdIsComparedOnlyWithItsNewestCalls()
    {
        const Sandbox box;
        Gate gate(box.folder());
        const auto rowOf = [&](int serial) {
            const Call call{
                .function = "f", .input = json::Object{{"n", serial}}, .callId = "toolu_01AAAAAAAAAA"};
            return gate.admit(call, ExecSource()).entry.value();
        };
        std::vector<EntryId> rows(257);
        for (int serial = 0; serial < std::ssize(rows); ++serial)
            rows[serial] = rowOf(serial);
        QVERIFY(rowOf(1) == rows[1]);
        QVERIFY(rowOf(0) > rows.back());
    }

    void theDecisionIsStoredBeforeTheOutcome()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        Gate gate(box.folder());
        const Admission admission = gate.admit(payment(5), byTest);
        QVERIFY(admission.proceed);
        must(OpenCalls(box.store()).closeAbandoned());
        QCOMPARE(box.search().at(0).status, Status::Running);

        must(gate.finish(*admission.entry, {.result = JsonText{"1"}, .durationMs = 7}));
        const std::vector<Entry> rows = box.search();
        QCOMPARE(rows.size(), 1);
        QVERIFY(rows[0].status == Status::Ok && rows[0].durationMs == 7
                && rows[0].policy == "Bounded payments" && !rows[0].exitCode);
        QVERIFY(must(AuditSearch(box.store()).entry(*rows[0].ruleVersion)).target == "Bounded payments");
    }

    void observeRecordsTheDenialAndBlocksNothing()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        Gate gate(box.folder());
        QVERIFY(!gate.admit(payment(50'000), byTest).proceed);
        box.importPolicies(R"({"settings": {"mode": "observe"}})");
        QVERIFY(gate.admit(payment(50'000), byTest).proceed);
        const std::vector<Entry> rows = box.search("decision:deny");
        QVERIFY(rows.at(0).enforced == false && rows.at(0).status == Status::Running);
        QVERIFY(rows.at(1).enforced == true && rows.at(1).status == Status::Denied);
    }

    void aLeftOutTagListIsTheAgents()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        QCOMPARE(
            box.shell(
                   "toolwarden agent add bot --tags reporting && toolwarden agent add vault --tags treasury")
                .status,
            0);
        Gate gate(box.folder());
        QVERIFY(!gate.check({.function = "f", .caller = "bot", .target = "vault"}).proceed);
        QVERIFY(gate.check({.function = "f", .caller = "bot", .callerTags = Strings(), .target = "vault"})
                    .proceed);
    }

    void aRepeatedIdIsOneRowDecidedAfresh()
    {
        Sandbox box;
        Gate gate(box.folder());
        QVERIFY(gate.admit(payment(50'000, "toolu_12345"), byTest).proceed);
        box.importPolicies(treasuryPolicies);
        QVERIFY(!gate.admit(payment(50'000, "toolu_12345"), byTest).proceed);
        QCOMPARE(box.search().size(), 1);
        QCOMPARE(box.search().at(0).status, Status::Denied);

        // Reusing an id must not hide another call behind the first.
        gate.admit(payment(1, "toolu_12345"), byTest);
        QCOMPARE(box.search().size(), 2);
        QVERIFY(!must(verifyTrail(box.store())).firstBreak);
    }

    void decisionsSeeSecretsAndNothingStoredDoes()
    {
        Sandbox box;
        box.importPolicies(
            R"({"name": "p", "action": "allow", "constraints": {"password": {"operator": "!=", "value": "[REDACTED]"}, "api_key": {"operator": "<", "value": 5}}})");
        Gate gate(box.folder());
        QVERIFY(gate.admit({.function = "login", .input = parsed(R"({"password": "hunter2", "api_key": 1})")},
                           byTest)
                    .proceed);
        const Admission refused = gate.admit(
            {.function = "login", .input = parsed(R"({"password": "hunter2", "api_key": "swordfish"})")},
            byTest);
        VERIFY_HAS(refused.decision.reason, "was \"[REDACTED]\"");
        QCOMPARE(box.run({"audit", "index"}).status, 0);
        QCOMPARE(box.shell("grep -ra -e hunter2 -e swordfish store").status, 1);
    }

    void allowlistsIntersectAndDoNotSkipPolicies()
    {
        Sandbox box;
        box.importPolicies(
            R"({"policies": [{"name": "p", "action": "deny", "allow_functions": ["search"]}], "allowlists": [
            {"name": "all", "tools": ["read", "write", "search", "fs/list"], "caller_tags": ["Worker"]},
            {"name": "one", "tools": ["read", "search", "list"], "agents": ["w1"], "deny_message": "no {name}, {name}"},
            {"name": "none", "tools": [], "agents": ["mute"]}]})");
        Gate gate(box.folder());
        const auto reason = [&](const std::string &caller, const std::string &function,
                                const std::string &target = {}) {
            const Decision decision = gate.admit({.function = function,
                                                  .caller = caller,
                                                  .callerTags = Strings{"worker"},
                                                  .target = target},
                                                 byTest)
                                          .decision;
            return decision.action == Action::Allow
                       ? "allowed"
                       : decision.allowlist.value_or("policy") + ": " + decision.reason;
        };
        COMPARE_TEXT(reason("w1", "read"), "allowed");
        COMPARE_TEXT(reason("w2", "write"), "allowed");
        COMPARE_TEXT(reason("w1", "write"), "one: no write, write");
        COMPARE_TEXT(reason("w2", "Read"), "all: Tool 'Read' is not in the allowed list");
        VERIFY_HAS(reason("w1", "search"), "policy: ");
        VERIFY_HAS(reason("mute", "read"), "none: ");
        COMPARE_TEXT(reason("w1", "list", "fs"), "allowed");
        VERIFY_HAS(reason("w2", "list", "other"), "all: ");
        VERIFY_HAS(reason("w2", "fs/list", "other"), "all: ");
        QVERIFY(gate.check({.function = "anything", .caller = "free"}).proceed);

        QCOMPARE(box.run({"allowlist", "add", "one", "write"}).status, 0);
        COMPARE_TEXT(reason("w1", "write"), "allowed");
        const StoredAllowlist one = must(requireByName(box.rules().allowlists, "one"));
        COMPARE_TEXT(must(RefusalLog(box.store()).reset(one, {"ada", "test"})).at(0).tool, "write");
        QVERIFY(must(RefusalLog(box.store()).list(one.id)).empty());
        QCOMPARE(box.search("allowlist:one").size(), 1);
    }
};

TW_SUITE(GateTest);

} // namespace tw::test

#include "gatetest.moc"
