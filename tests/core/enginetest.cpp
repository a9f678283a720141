#include "core/json/write.h"
#include "core/policy/decider.h"
#include "core/rules/localfacts.h"
#include "core/rules/policyfile.h"
#include "core/rules/reorder.h"
#include "core/rules/wording.h"
#include "tests/support/linearevaluator.h"
#include "tests/support/sandbox.h"

#include <rapidcheck.h>

namespace tw::test {
namespace {

std::vector<StoredPolicy> inOrderOfAge(const std::vector<Policy> &policies)
{
    std::vector<StoredPolicy> stored;
    stored.reserve(policies.size());
    for (const Policy &policy : policies)
        stored.push_back({PolicyId(stored.size() + 1), policy});
    return stored;
}

/// "deny by Name: reason"
std::string verdict(const std::string &policies, const std::string &call)
{
    const Decider decider = deciderFor({.policies = inOrderOfAge(must(parsePolicyFile(policies)).policies)});
    const Decision decision = decider.decide(must(parseCall(call)), currentFacts());
    return std::string(nameOf(decision.action)) + " by " + decision.policy.value_or("default") + ": "
           + decision.reason;
}

bool constraintHolds(const std::string &actual, const std::string &constraint)
{
    return must(Constraint::parse("x" + constraint)).holdsFor(parsed(R"({"x": )" + actual + '}'));
}

/// A known name, often damaged a little: random strings would hardly ever match.
std::string randomName(bool asPattern)
{
    std::string name =
        *rc::gen::element<std::string>("ops", "finance", "finance-ops", "get_user", "get_", "aba", "ärger");
    const auto place = [&] {
        return firstBytes(name, *rc::gen::inRange<std::size_t>(0, name.size() + 1)).size();
    };
    for (int damage = *rc::gen::element(0, 0, 1, 1, 2); damage > 0; --damage) {
        const std::size_t a = place();
        const std::size_t b = place();
        name.replace(std::min(a, b), std::max(a, b) - std::min(a, b), asPattern ? "*" : "x");
    }
    if (*rc::gen::element(false, false, true))
        name = ' ' + QString::fromStdString(name).toUpper().toStdString() + '\t';
    return name;
}

Strings randomNames(bool asPatterns, int atMost)
{
    Strings names(*rc::gen::resize(100, rc::gen::inRange(0, atMost + 1)));
    std::ranges::generate(names, [&] { return randomName(asPatterns); });
    return names;
}

json::Value randomScalar()
{
    return parsed(*rc::gen::element<std::string>("1", "100", "100.0", "99.5", "-5", "\"100\"", "\"eu\"",
                                                 "\"true\"", "true", "null"));
}

Policy randomPolicy(int serial)
{
    // Now and then enough tags that the policy is filed by caller alone.
    const int tags = *rc::gen::element(2, 2, 2, 2, 2, 2, 40);
    Policy policy{"p" + std::to_string(serial), {},
                  randomNames(true, tags),      randomNames(true, tags),
                  randomNames(true, 2),         randomNames(true, 1)};
    if (*rc::gen::element(false, true))
        policy.constraints.push_back({"a", Comparison(*rc::gen::element(0, 1, 2, 3, 4, 5)), randomScalar()});
    policy.action = *rc::gen::element(Action::Allow, Action::Deny);
    policy.priority = *rc::gen::element(-1, 0, 0, 7);
    policy.enabled = *rc::gen::element(true, true, true, false);
    return policy;
}

/// Of a few that often meet the calls of randomCallWithParts.
Condition randomCondition()
{
    return must(Condition::parse(*rc::gen::element<std::string>(
        "@command glob git *", "@command glob git push *", "@command not_glob ls *", "@command == ls",
        R"(@command in ["make", "git status"])", "@command matches (rm|make).*", "@command glob * x",
        "@path glob /none/vault/**", "@path not_glob /none/*/a", "@path == /none/open/a",
        "@path not_matches .*key", "a < 100", "a >= 100", "a != eu", "a == true", R"(a not_in [1, "eu"])",
        "a glob e*", "b != 1", "@effect == file.delete", "@effect glob file.*", "@effect != file.read",
        R"(@effect in ["publish", "unknown"])", "@effect glob *", "@host glob *.example",
        "@host != a.example", "@path glob $PROJECT/**", R"(@path not_glob ["$PROJECT/**", "$TEMP/**"])",
        "@path glob $STORE/**")));
}

Call randomCallWithParts()
{
    const bool isShell = *rc::gen::arbitrary<bool>();
    Strings parts(*rc::gen::element(1, 1, 2, 3));
    for (std::string &part : parts)
        part = isShell ? *rc::gen::element<std::string>("ls", "ls -l", "git push", "git status", "make",
                                                        "rm x", "$TOOL x", "rm /tmp/none",
                                                        "cp x /none/vault/a", "curl a.example", "curl b.test")
                       : *rc::gen::element<std::string>("/none/vault", "/none/vault/a", "/none/vault/x/key",
                                                        "/none/open/a");
    return {.function = isShell ? "Bash" : "Read",
            .input = json::Object{{"a", randomScalar()},
                                  isShell ? json::Member{"command", joined(parts, " && ")}
                                          : json::Member{"paths", parts}},
            .targetTags = Strings{isShell ? "shell" : "file-read"},
            .cwd = "/none/work"};
}

Action randomAction()
{
    return *rc::gen::element(Action::Allow, Action::Deny, Action::Ask);
}

std::vector<Policy> randomPoliciesWithConditions()
{
    std::vector<Policy> policies;
    for (int i = *rc::gen::element(1, 3, 6); i > 0; --i) {
        Policy &policy = policies.emplace_back(
            Policy{.name = std::to_string(i), .action = randomAction(), .priority = *rc::gen::element(0, 1)});
        std::generate_n(std::back_inserter(policy.when), *rc::gen::element(1, 1, 2), randomCondition);
        // The reference does not take a command's words for paths.
        if (policy.action != Action::Allow && !isAboutEffects(policy)
            && std::ranges::count(policy.when, "@path", &Condition::argument) > 0)
            policy.allowFunctions = {"Read"};
        if (*rc::gen::element(false, false, true))
            policy.expiresAt = fromMilliseconds(1000);
        if (*rc::gen::element(false, false, false, true))
            policy.constraints.push_back({"a", Comparison::Less, 100});
    }
    return policies;
}

} // namespace

class EngineTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void followsTheSixSteps()
    {
        const auto payments = [](const std::string &rest) {
            return verdict(treasuryPolicies,
                           R"({"caller_tags": [" PAYMENTS "], "target_tags": ["treasury"], )" + rest + '}');
        };
        VERIFY_HAS(payments(R"("function": "Pay", "input": {"amount": 5000})"), "allow by Bounded payments");
        COMPARE_TEXT(payments(R"("function": "pay", "input": {"amount": 50000})"),
                     "deny by Bounded payments: amount must be < 10000, was 50000");
        VERIFY_HAS(payments(R"("function": "balance")"),
                   "deny by Bounded payments: amount must be < 10000, but is missing");
        VERIFY_HAS(payments(R"("function": "close_account")"), "deny by Bounded payments");
        VERIFY_HAS(payments(R"("function": "other")"), "allow by default");
        VERIFY_HAS(
            verdict(
                treasuryPolicies,
                R"({"caller_tags": ["payments", "reporting"], "target_tags": ["treasury"], "function": "pay"})"),
            "deny by No reporting access");
    }

    void aStarNeedsATagAndAnEmptyListDoesNot()
    {
        const char *star = R"({"name": "p", "caller_tags": ["*"], "action": "deny"})";
        VERIFY_HAS(verdict(star, R"({"function": "f", "caller_tags": [" "]})"), "allow by default");
        VERIFY_HAS(verdict(star, R"({"function": "f", "caller_tags": ["x"]})"), "deny by p");
        VERIFY_HAS(verdict(R"({"name": "p", "action": "deny"})", R"({"function": "f"})"), "deny by p");
    }

    void theOlderWinsATie()
    {
        VERIFY_HAS(verdict(R"([{"name": "old", "action": "allow"}, {"name": "new", "action": "deny"}])",
                           R"({"function": "f"})"),
                   "allow by old");
    }

    void integersCompareExactly()
    {
        QVERIFY(!constraintHolds("9007199254740992", "==9007199254740993"));
        QVERIFY(constraintHolds("18446744073709551614", "<18446744073709551615"));
        QVERIFY(constraintHolds("-9223372036854775808", "<-9223372036854775807"));
        QVERIFY(constraintHolds("1e4", "==10000"));
        QVERIFY(!constraintHolds("1e999", "<10000"));
    }

    void otherValuesCompareAsText()
    {
        QVERIFY(constraintHolds("\"100\"", "==100.0"));
        QVERIFY(constraintHolds("\"true\"", "==true"));
        QVERIFY(constraintHolds(R"({"b": 1.0, "a": 2})", R"(=={"a": 2, "b": 1})"));
        QVERIFY(constraintHolds("\"eu\"", "!=EU"));
        QVERIFY(!constraintHolds("\"5\"", "<10"));
    }

    void agreesWithTheLinearEvaluator()
    {
        int matched = 0;
        int total = 0;
        QVERIFY(rc::check([&] {
            std::vector<Policy> policies;
            for (int i = *rc::gen::element(1, 3, 10); i > 0; --i)
                policies.push_back(randomPolicy(i));
            std::vector<StoredPolicy> stored = inOrderOfAge(policies);
            sortForEvaluation(stored);
            const Engine engine(stored, "/home/dev");
            const LinearEvaluator linear(policies);
            for (int i = 0; i < 12; ++i, ++total) {
                const Call call{
                    .function = randomName(false),
                    .input = json::Object{{*rc::gen::element<std::string>("a", "a", "b"), randomScalar()}},
                    .callerTags = randomNames(false, 3),
                    .targetTags = randomNames(false, 3)};
                const Subject subject{*call.callerTags, *call.targetTags, call.function, call.input};
                const auto decision = engine.decide(subject);
                const LinearEvaluator::Answer answer = linear.decide(call);
                const auto expected = answer.policy.empty() ? std::nullopt : std::optional(answer);
                RC_ASSERT(decision.has_value() == expected.has_value());
                const std::vector<Judgement> judgements = engine.explain(subject);
                const auto deciding = std::ranges::find_if(judgements, decides);
                RC_ASSERT((deciding != judgements.end()) == expected.has_value());
                if (!expected)
                    continue;
                ++matched;
                RC_ASSERT(*decision->policy == expected->policy);
                RC_ASSERT(nameOf(decision->action) == nameOf(expected->action));
                RC_ASSERT(engine.policies()[deciding - judgements.begin()].rule.name == expected->policy);
            }
        }));
        QVERIFY2(matched > total / 5 && matched < total * 4 / 5,
                 "the generated calls should match about half of the time");
    }

    void agreesOnConditionsAsksPartsAndExpiry()
    {
        std::map<Action, int> answers;
        QVERIFY(rc::check([&] {
            const std::vector<Policy> policies = randomPoliciesWithConditions();
            const Action unmatched = randomAction();
            const Decider decider({.policies = inOrderOfAge(policies),
                                   .settings = {.unmatched = unmatched},
                                   .storeFolder = "/none/vault"},
                                  "/home/dev");
            for (int i = 0; i < 20; ++i) {
                const Call call = randomCallWithParts();
                const Timestamp time = fromMilliseconds(*rc::gen::element(999, 1000));
                const Action action = decider.decide(call, {time, localFileSystem()}).action;
                ++answers[action];
                RC_ASSERT(nameOf(action)
                          == nameOf(LinearEvaluator(policies).decide(call, unmatched, time).action));
            }
        }));
        QVERIFY(std::min({answers[Action::Allow], answers[Action::Deny], answers[Action::Ask]}) > 300);
    }

    void agreesOnATeamsBaseline()
    {
        int tightened = 0;
        QVERIFY(rc::check([&] {
            const auto randomRules = [](const std::vector<Policy> &policies) {
                return Rules{
                    .policies = inOrderOfAge(policies),
                    .settings = {.mode = *rc::gen::element(Mode::Enforce, Mode::Enforce, Mode::Observe),
                                 .unmatched = *rc::gen::element(Action::Allow, randomAction())},
                    .storeFolder = "/none/vault"};
            };
            const std::vector<Policy> own = randomPoliciesWithConditions();
            const std::vector<Policy> shared = randomPoliciesWithConditions();
            Rules local = randomRules(own);
            const Rules team = randomRules(shared);
            local.baseline = std::make_shared<const Baseline>(Baseline{.version = 1, .rules = team});
            const Decider decider(local, "/home/dev");
            for (int i = 0; i < 20; ++i) {
                const Call call = randomCallWithParts();
                const Timestamp time = fromMilliseconds(*rc::gen::element(999, 1000));
                const Action alone = LinearEvaluator(own).decide(call, local.settings.unmatched, time).action;
                const Action expected =
                    actionInTeam(alone, local.settings.mode == Mode::Enforce,
                                 LinearEvaluator(shared).decide(call, team.settings.unmatched, time).action,
                                 team.settings.mode == Mode::Enforce);
                const Decision decision = decider.decide(call, {time, localFileSystem()});
                RC_LOG() << json::write(call.input) << ": " << decision.reason << '\n';
                RC_ASSERT(nameOf(decider.enforces(decision) ? decision.action : Action::Allow)
                          == nameOf(expected));
                tightened += alone == Action::Allow && expected != Action::Allow ? 1 : 0;
            }
        }));
        QVERIFY(tightened > 100);
    }

    void aMoveSwapsTwoNeighboursAndNothingElse()
    {
        QVERIFY(rc::check([] {
            std::vector<Policy> policies(*rc::gen::element(2, 3, 7));
            for (Policy &policy : policies)
                policy.priority = *rc::gen::element(0, 0, 1, 2, 50);
            std::vector<StoredPolicy> order = inOrderOfAge(policies);
            sortForEvaluation(order);
            const auto upper = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, order.size() - 1));
            const bool up = *rc::gen::arbitrary<bool>();

            std::vector<StoredPolicy> moved = order;
            for (const PolicyChange &change :
                 must(planMove(order, {order[upper + (up ? 1 : 0)].id}, up ? Direction::Up : Direction::Down))
                     .policies)
                std::ranges::find(moved, change.id, &StoredPolicy::id)->rule = *change.after;
            sortForEvaluation(moved);
            std::swap(order[upper], order[upper + 1]);
            RC_ASSERT(std::ranges::equal(moved, order, {}, &StoredPolicy::id, &StoredPolicy::id));
        }));
    }

    void theSentenceNamesBothSurprises()
    {
        COMPARE_TEXT(describeEffect(must(parsePolicyFile(treasuryPolicies)).policies.front()),
                     "Allows pay and balance from callers tagged payments to targets tagged treasury when "
                     "amount < 10000, and denies close_*. "
                     "The constraint covers every allowed function: a call that breaks it, or has no amount "
                     "at all, is denied.");
        COMPARE_TEXT(describeEffect({.denyFunctions = {"drop"}, .action = Action::Deny}),
                     "Denies every function from any caller to any target, not only drop.");
    }

    void aCallWithAMisspeltFieldIsRefused()
    {
        VERIFY_HAS(errorOf(parseCall(R"({"function": "f", "callertags": ["x"]})")),
                   "callertags: unknown field");
        VERIFY_HAS(errorOf(parseCall(R"({"input": {}})")), "function: is required");
    }
};

TW_SUITE(EngineTest);

} // namespace tw::test

#include "enginetest.moc"
