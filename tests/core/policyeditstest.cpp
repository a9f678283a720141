#include "core/insight/accessgrid.h"
#include "core/insight/replay/replay.h"
#include "core/rules/localfacts.h"
#include "core/rules/reorder.h"
#include "core/rules/tagrename.h"
#include "core/store/rules/rulestore.h"
#include "tests/support/sandbox.h"

#include <random>

namespace tw::test {

/// Edits of many policies at once, and the view of all of them.
class PolicyEditsTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void movedPoliciesLandTogetherAndTheRestKeepTheirOrder()
    {
        std::mt19937 random(5);
        for (int round = 0; round < 300; ++round) {
            Rules rules;
            std::set<PolicyId> moved;
            for (std::int64_t id = 1; id <= 9; ++id) {
                rules.policies.push_back(
                    {PolicyId(id),
                     {.name = std::to_string(id), .priority = std::array{0, 0, 1, 2, 50}[random() % 5]}});
                if (random() % 3 == 0)
                    moved.insert(PolicyId(id));
            }
            rules.sort();
            const std::size_t place = random() % 10;
            std::array<std::string, 3> wanted;
            for (std::size_t i = 0; i < rules.policies.size(); ++i)
                wanted.at(moved.contains(rules.policies[i].id) ? 1
                          : i < place                          ? 0
                                                               : 2) += rules.policies[i].rule.name;
            std::string order;
            for (const StoredPolicy &stored :
                 must(planMoveTo(rules.policies, moved, place)).appliedTo(rules).policies)
                order += stored.rule.name;
            COMPARE_TEXT(order, joined(wanted, ""));
        }
    }

    void aMoveToAnEndChangesOnlyWhatIsMoved()
    {
        std::vector<StoredPolicy> policies;
        for (std::int64_t id = 1; id <= 200; ++id)
            policies.push_back({PolicyId(id), {.priority = 1000 - id}});
        for (const std::size_t place : {0, 200})
            QCOMPARE(must(planMoveTo(policies, {PolicyId(90)}, place)).policies.size(), 1);
    }

    void aTagIsRenamedEverywhereAndNoCallFaresOtherwise()
    {
        Sandbox box;
        box.importPolicies(
            R"({"policies": [{"name": "No", "caller_tags": ["Intern", "guest"], "action": "deny"},
            {"name": "Few", "action": "deny", "after": {"calls": {"target_tags": ["intern"]}, "per": "session", "count": 9}}],
            "allowlists": [{"name": "L", "tools": ["exec"], "caller_tags": ["intern"]}]})");
        box.run({"agent", "add", "sam", "--tags", "intern,dev"});
        QCOMPARE(box.run({"exec", "--agent", "sam", "--", "true"}).status, 126);
        const Rules before = box.rules();
        const ChangeSet changes = must(planTagRename(before, "INTERN", "junior"));
        QVERIFY(must(replayCalls(box.store(), before, changes)).groups.empty());

        const ChangeSet applied = must(RuleStore(box.store()).apply(changes, {"admin", "test"}));
        COMPARE_TEXT(joined(tagsInUse(box.rules()), " "), "dev guest junior");
        QCOMPARE(box.run({"exec", "--agent", "sam", "--", "true"}).status, 126);
        QCOMPARE(box.run({"audit", "verify"}).status, 0);
        must(RuleStore(box.store()).apply(applied.inverted(), {"admin", "test"}));
        QVERIFY(box.rules().agents == before.agents && tagsInUse(box.rules()) == tagsInUse(before));

        box.run({"agent", "add", "sam", "--tags", "dev"});
        VERIFY_HAS(errorOf(RuleStore(box.store()).apply(changes, {"admin", "test"})), "changed elsewhere");
        VERIFY_HAS(errorOf(planTagRename(before, "guest", "*")), "without a *");
        VERIFY_HAS(errorOf(planTagRename({.agents = {{"claude", {"coding-agent"}}}}, "coding-agent", "bot")),
                   "connected later");
        VERIFY_HAS(errorOf(planTagRename({.policies = {{.rule = {.targetTags = {"shell"}}}}}, "shell", "sh")),
                   "cannot be renamed");
    }

    void theGridGivesTheEnginesAnswerWhereNoExceptionApplies()
    {
        std::mt19937 random(11);
        const auto some = [&] {
            return std::array<Strings, 6>{{{}, {"a"}, {"B"}, {"a*"}, {"shell"}, {"*"}}}[random() % 6];
        };
        std::size_t exceptions = 0;
        for (int round = 0; round < 100; ++round) {
            Rules rules{.agents = {{"x", {"a"}}, {"y", {"ab", "b"}}, {"z"}},
                        .settings = {.unmatched = Action(random() % 3)}};
            for (std::int64_t id = 1; id <= 5; ++id)
                rules.policies.push_back(
                    {PolicyId(id),
                     {.name = std::to_string(id),
                      .callerTags = some(),
                      .targetTags = some(),
                      .allowFunctions = random() % 2 == 0 ? Strings() : Strings{"special"},
                      .action = Action(random() % 3),
                      .enabled = random() % 5 != 0}});
            const AccessGrid grid = AccessGrid::of(rules, {});
            const Decider decider = deciderFor(rules);
            for (std::size_t i = 0; i < grid.callers.size(); ++i) {
                for (std::size_t j = 0; j < grid.targets.size(); ++j) {
                    const auto decide = [&](const char *function) {
                        return decider.decide({.function = function,
                                               .caller = grid.callers[i].name,
                                               .targetTags = grid.targets[j].tags},
                                              currentFacts());
                    };
                    const AccessGrid::Cell &cell = grid.cells[i][j];
                    QVERIFY(decide("usual").action == cell.action);
                    COMPARE_TEXT(decide("usual").policy.value_or("0"),
                                 std::to_string(number(cell.policy.value_or(PolicyId()))));
                    QVERIFY(decide("special").action == cell.action || !cell.exceptions.empty());
                    exceptions += cell.exceptions.size();
                }
            }
        }
        QVERIFY(exceptions > 100);
    }
};

TW_SUITE(PolicyEditsTest);

} // namespace tw::test

#include "policyeditstest.moc"
