#include "core/base/unicode.h"
#include "core/insight/lint/lint.h"
#include "core/insight/recordedcall.h"
#include "core/insight/replay/replay.h"
#include "core/policy/conditions/derivedargument.h"
#include "core/rules/localfacts.h"
#include "core/rules/policyfile.h"
#include "core/store/rules/rulestore.h"
#include "core/store/search/auditsearch.h"
#include "tests/bench/bench.h"
#include "tests/support/linearevaluator.h"

namespace tw::bench {
namespace {

Rules rulesOf(std::vector<Policy> policies)
{
    Rules rules = must(planImport({}, {std::move(policies)}, {})).appliedTo({});
    // The corpus's agents get tags that the policies are for.
    for (const char *agent : {"billing-bot", "claude", "codex", "gemini"})
        rules.agents.push_back({agent, {"team-" + std::to_string(rules.agents.size()) + "-ops"}});
    return rules;
}

/// Those of the engine's benchmark, aimed at the corpus: its kinds of tool, its tools and its commands.
std::vector<Policy> policiesForCorpus(int variant)
{
    const Strings kinds{"shell", "file-read", "file-write", "web"};
    const Strings commands{"git diff *", "rm -rf *", "npm test *", "pytest *"};
    std::vector<Policy> policies = makePolicies(1000);
    for (std::size_t i = 0; i < policies.size(); ++i) {
        Policy &policy = policies[i];
        const std::size_t service = i / 32;
        policy.priority += variant;
        if (service >= 8)
            continue;
        policy.targetTags = {kinds[service % kinds.size()]};
        policy.allowFunctions = {"Bash", "Read", service < 4 ? "Edit" : "Web*"};
        policy.action = (i + variant) % 3 == 0 ? Action::Deny : Action::Allow;
        if (service % kinds.size() == 0)
            policy.when = {{std::string(commandArgument.name), Operator::Glob,
                            commands[(i + service / 4) % commands.size()]}};
    }
    return policies;
}

void measureReplay(Store &store, const std::string &label, const Rules &today, std::vector<Policy> draft,
                   bool isMark)
{
    const ChangeSet changes = must(planImport(today, {std::move(draft)}, {}));
    Replay replay;
    const double seconds = medianMs(3, [&] { replay = must(replayCalls(store, today, changes)); }) / 1000;
    const double rate = double(replay.total) / seconds;
    report(label,
           QString::asprintf("%.0f calls/s%s   ", rate, isMark ? " (mark 200000)" : "")
               + toQString(replay.describe()),
           isMark ? std::optional(rate >= 200'000) : std::nullopt);
}

/// The peer: on one thread, it tries each policy in turn for calls that are already in memory.
void measureLinearReplay(Store &store)
{
    std::vector<Call> calls;
    const Decider tagger = deciderFor(rulesOf({}));
    must(AuditSearch(store).eachMatch({}, {.limit = 20'000}, [&](const Entry &entry) {
        calls.push_back(tagger.withResolvedTags(callOf(entry)));
        return Result<>();
    }));
    const test::LinearEvaluator before(policiesForCorpus(0));
    const test::LinearEvaluator after(policiesForCorpus(1));
    std::int64_t differing = 0;
    const double ms = medianMs(3, [&] {
        differing = std::ranges::count_if(
            calls, [&](const Call &call) { return before.decide(call) != after.decide(call); });
    });
    report("the linear evaluator, without conditions",
           QString::asprintf("%.0f calls/s   %lld of %zu differ", double(calls.size()) / ms * 1000,
                             static_cast<long long>(differing), calls.size()));
}

void measureLint(Store &store, const std::string &label, std::vector<Policy> policies)
{
    const Rules rules = rulesOf(std::move(policies));
    std::size_t findings = 0;
    const bool hasMark = rules.policies.size() <= 1000;
    const double ms =
        medianMs(hasMark ? 3 : 1, [&] { findings = lintPolicies(rules, must(readTraffic(store))).size(); });
    report(label, QString::asprintf("%.0f ms%s   %zu findings", ms, hasMark ? " (mark 1000)" : "", findings),
           hasMark ? std::optional(ms < 1000) : std::nullopt);
}

} // namespace

void benchReplay(const Corpus &corpus)
{
    Store store = must(Store::open(corpus.indexedStore()));
    heading("Replay of " + counted(corpus.rows, "distinct call") + ", each decided under both sets of rules");
    const Rules today = rulesOf(policiesForCorpus(0));
    measureReplay(store, "1,000 policies, all of them changed", today, policiesForCorpus(1), true);
    measureLinearReplay(store);
    measureReplay(store, "1,000 policies, adding the recommended packs", today, policiesOfRecommendedPacks(),
                  false);
}

void benchLint(const Corpus &corpus)
{
    Store store = must(Store::open(corpus.indexedStore()));
    heading("Lint, with reading the newest 100,000 calls");
    measureLint(store, "1,000 policies", policiesForCorpus(0));
    std::vector<Policy> tied;
    tied.reserve(1000);
    for (int i = 0; i < 1000; ++i)
        tied.push_back({.name = std::to_string(i),
                        .action = Action(i % 3),
                        .when = {{std::string(commandArgument.name), Operator::Glob,
                                  "tool" + std::to_string(i % 700) + " *"}}});
    measureLint(store, "1,000 with one priority, for anyone", std::move(tied));
    measureLint(store, "10,000 on tags and functions", makePolicies(10'000));
    std::vector<Policy> many = makeConditionPolicies(10'000);
    for (Policy &policy : many)
        policy.priority = 0;
    measureLint(store, "10,000 with one priority, for anyone", std::move(many));
}

} // namespace tw::bench
