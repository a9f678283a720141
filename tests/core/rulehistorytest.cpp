#include "core/store/rules/rulehistory.h"
#include "core/gate/gate.h"
#include "core/rules/reorder.h"
#include "core/store/rules/hitcounter.h"
#include "core/store/rules/rulestore.h"
#include "core/store/trail/opencalls.h"
#include "tests/support/sandbox.h"
#include "tests/support/testing.h"

#include <rapidcheck.h>

namespace tw::test {
namespace {

ChangeSet arbitraryChange(const Rules &rules, const ChangeSet &last)
{
    const std::string name = unusedName(rules.policies, *rc::gen::element<std::string>("a", "b", "c"));
    const int kind = rules.policies.size() < 2 ? 0 : *rc::gen::element(0, 1, 2, 3, 3, 4, 5, 6, 7);
    if (kind == 0)
        return {.policies = {PolicyChange::adding({.name = name, .priority = *rc::gen::element(0, 0, 1)})}};
    const StoredPolicy one = *rc::gen::elementOf(rules.policies);
    Policy renamed = one.rule;
    renamed.name = name;
    Settings settings = rules.settings;
    settings.redact = !settings.redact;
    PolicyFile reversed{.isExport = true};
    std::transform(rules.policies.rbegin(), rules.policies.rend(), std::back_inserter(reversed.policies),
                   std::mem_fn(&StoredPolicy::rule));
    return std::array<ChangeSet, 7>{
        ChangeSet{.policies = {PolicyChange::removing(one)}},
        ChangeSet{.policies = {PolicyChange::editing(one, renamed)}},
        last.inverted(),
        must(planMove(rules.policies, {rules.policies[1].id}, Direction::Up)),
        must(planImport(rules, reversed, {})),
        ChangeSet{.settings = SettingsChange{rules.settings, settings}},
        ChangeSet{.allowlists = {AllowlistChange::adding({.name = unusedName(rules.allowlists, "list")})}}}
        .at(kind - 1);
}

} // namespace

class RuleHistoryTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void everyVersionReadsBackAsItWasExportedAndCanBeRestored()
    {
        int cases = 0;
        QVERIFY(rc::check([&] {
            // Each case has a store on disk, so a few long ones are quicker than many short ones.
            if (++cases > 12)
                return;
            Sandbox box;
            RuleStore store(box.store());
            Strings exports{exportPolicyFile(box.rules())};
            ChangeSet last;
            for (int step = 0; step < 20; ++step) {
                const Rules before = box.rules();
                const ChangeSet planned = arbitraryChange(before, last);
                last = must(store.apply(planned, {"me", "test"}));
                RC_ASSERT(exportPolicyFile(planned.appliedTo(before)) == exportPolicyFile(box.rules()));
                if (!last.isEmpty())
                    exports.push_back(exportPolicyFile(box.rules()));
            }
            const RuleHistory history = must(RuleHistory::load(box.store()));
            RC_ASSERT(history.versions().size() + 1 == exports.size());
            for (std::int64_t version = 0; version < std::ssize(exports); ++version) {
                const Rules then = must(history.rulesAt(version));
                RC_ASSERT(exportPolicyFile(then) == exports[version]);
                RC_ASSERT(exportPolicyFile(
                              must(planRestore(box.rules(), then, {true, true})).appliedTo(box.rules()))
                          == exports[version]);
            }
        }));
    }

    void theCommandsViewCompareAndRestore()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        const std::string original = box.run({"policy", "export"}).out;
        box.run({"policy", "remove", "No reporting access"});
        box.run({"agent", "add", "bot", "--tags", "x"});
        box.run({"allowlist", "create", "workers", "Read"});
        box.run({"config", "set", "mode", "observe"});

        const std::vector<json::Value> versions = box.run({"policy", "history", "--json"}).jsonLines();
        QCOMPARE(versions.size(), 4);
        COMPARE_TEXT(versions[0]["summary"].text(), R"(mode: "enforce" → "observe")");
        COMPARE_TEXT(versions[2]["summary"].text(), R"(removed policy "No reporting access")");
        COMPARE_TEXT(box.run({"policy", "export", "--at", "1"}).out, original);
        COMPARE_TEXT(box.run({"policy", "export", "--at", std::string(versions[3]["time"].text())}).out,
                     original);
        QCOMPARE(box.run({"policy", "list", "--at", "2d", "--json"}).out, "");
        VERIFY_HAS(box.run({"policy", "list", "--at", "9"}).err, "there is no version 9; the latest is 4");

        VERIFY_HAS(box.run({"policy", "restore", "1", "--dry-run"}).out,
                   "+ policy \"No reporting access\"\nWould restore 2 policies: 1 added.");
        QCOMPARE(box.rules().policies.size(), 1);
        box.run({"policy", "restore", "1"});
        QCOMPARE(box.rules().policies.size(), 2);
        QCOMPARE(box.rules().allowlists.size(), 1);
        box.run({"policy", "restore", "1", "--allowlists", "--settings"});
        COMPARE_TEXT(box.run({"policy", "export"}).out, original);
    }

    void changesImportedFromAnotherStoreAreNotItsOwn()
    {
        Sandbox other;
        other.importPolicies(treasuryPolicies);
        Sandbox box;
        box.importCalls(other.run({"audit", "export", "kind:admin"}).out);
        QCOMPARE(box.search("kind:admin").size(), 2);
        QVERIFY(must(RuleHistory::load(box.store())).versions().empty());
    }

    void hitsFollowARenameAndAPrune()
    {
        Sandbox box;
        HitCounter counter;
        box.importPolicies(R"({"name": "old", "action": "allow"})");
        Gate(box.folder()).admit({.function = "f"}, HookSource{.time = now() - std::chrono::days(2)});
        box.run({"exec", "--", "true"});
        QCOMPARE((counter = must(counter.updated(box.store()))).hitsOf("old").count, 2);

        const StoredPolicy stored = box.rules().policies.at(0);
        must(RuleStore(box.store())
                 .apply({.policies = {PolicyChange::editing(stored, {.name = "new"})}}, {"me", "test"}));
        box.run({"exec", "--", "true"});
        const Hits hits = (counter = must(counter.updated(box.store()))).hitsOf("new");
        QCOMPARE(hits.count, 3);
        QVERIFY(hits.last == box.search().at(0).time);

        must(OpenCalls(box.store()).closeAbandoned(now() + OpenCalls::timeout));
        box.run({"audit", "prune", "--older-than", "1d"});
        QCOMPARE((counter = must(counter.updated(box.store()))).hitsOf("new").count, 2);
        QCOMPARE(box.run({"policy", "list", "--hits", "--json"}).jsonLines().at(0)["hits"].integer(), 2);
    }
};

TW_SUITE(RuleHistoryTest);

} // namespace tw::test

#include "rulehistorytest.moc"
