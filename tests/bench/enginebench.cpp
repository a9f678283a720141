#include "core/policy/engine.h"
#include "tests/bench/bench.h"
#include "tests/support/linearevaluator.h"

#include <cmath>
#include <random>

namespace tw::bench {
std::vector<Policy> makePolicies(int count)
{
    const int side = int(std::ceil(std::sqrt(count)));
    std::vector<Policy> policies;
    for (int i = 0; i < count; ++i) {
        const std::string team = "team-" + std::to_string(i % side) + '-';
        Policy &policy = policies.emplace_back(Policy{.name = "Access policy number " + std::to_string(i),
                                                      .callerTags = {team + (i % 10 == 0 ? "*" : "ops")},
                                                      .targetTags = {"service-" + std::to_string(i / side)},
                                                      .allowFunctions = {"transfer", "get_*"},
                                                      .denyFunctions = {"delete_account"},
                                                      .action = i % 5 == 0 ? Action::Deny : Action::Allow,
                                                      .priority = i * 7919 % 1000});
        if (i % 4 == 0)
            policy.constraints = {{"amount", Comparison::Less, 10'000}};
    }
    return policies;
}

std::vector<Policy> makeConditionPolicies(int count)
{
    std::vector<Policy> policies;
    for (int i = 0; i < count; ++i) {
        const std::string serial = std::to_string(i);
        const std::array conditions{"@command glob tool" + serial + " deploy *",
                                    "@command matches (sudo )?tool" + serial + " (push|publish)( .*)?",
                                    "@path glob ~/work/project" + serial + "/secrets/**"};
        policies.push_back({.name = "Condition policy number " + serial,
                            .action = i % 2 == 0 ? Action::Deny : Action::Ask,
                            .priority = i * 7919 % 1000,
                            .when = {must(Condition::parse(conditions[i % conditions.size()]))}});
    }
    return policies;
}

namespace {

/// All distinct. Half are made for a policy; the rest have a known caller and another target or function.
std::vector<Call> makeCalls(int policyCount, int count)
{
    const int side = int(std::ceil(std::sqrt(policyCount)));
    std::mt19937 random(2026);
    std::vector<Call> calls;
    for (int i = 0; i < count; ++i) {
        const int policy = int(random() % policyCount);
        const std::string serial = std::to_string(i);
        calls.push_back({.function = (i % 4 == 1 ? "put_" : "get_") + serial,
                         .input = json::Object{{"amount", std::int64_t(random() % 12'000)}, {"note", serial}},
                         .callerTags = Strings{"team-" + std::to_string(policy % side) + "-ops", "internal"},
                         .targetTags = Strings{i % 4 == 3 ? "other-" + serial
                                                          : "service-" + std::to_string(policy / side)}});
    }
    std::ranges::shuffle(calls, random);
    // Copied, so that the calls lie in memory in the order in which they are read.
    return {calls.begin(), calls.end()};
}

} // namespace

void benchEngine()
{
    heading("Time per decision, reason included, on 50,000 distinct calls");
    for (const auto &[count, mark] : {std::pair(10, 0.5), std::pair(1000, 2.0), std::pair(10'000, 2.0)}) {
        const std::vector<Policy> policies = makePolicies(count);
        std::vector<StoredPolicy> stored;
        stored.reserve(policies.size());
        for (const Policy &policy : policies)
            stored.push_back({PolicyId(stored.size() + 1), policy});
        sortForEvaluation(stored);
        const Engine engine(stored, "/home/dev");
        const test::LinearEvaluator linear(policies);
        const std::vector<Call> calls = makeCalls(count, 50'000);

        const auto microsecondsPerCall = [](std::span<const Call> some, int runs, std::int64_t &matched,
                                            const auto &decide) {
            return 1000 * medianMs(runs, [&] { matched = std::ranges::count_if(some, decide); })
                   / double(some.size());
        };
        std::int64_t matched = 0;
        std::int64_t linearMatched = 0;
        const double indexed = microsecondsPerCall(calls, 15, matched, [&](const Call &call) {
            return engine.decide({*call.callerTags, *call.targetTags, call.function, call.input}).has_value();
        });
        const double plain =
            microsecondsPerCall(std::span(calls).first(5000), 3, linearMatched,
                                [&](const Call &call) { return !linear.decide(call).policy.empty(); });
        report(counted(count, "policy", "policies"),
               QString::asprintf("%.2f us (mark %.1f)   linear %.1f us   %.0f%% match", indexed, mark, plain,
                                 100.0 * double(matched) / double(calls.size())),
               indexed <= mark);
    }
}

} // namespace tw::bench
