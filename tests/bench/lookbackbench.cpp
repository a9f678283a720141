#include "core/insight/replay/replay.h"
#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/rules/packs.h"
#include "core/store/rules/rulestore.h"
#include "tests/bench/bench.h"

#include <filesystem>

namespace tw::bench {
namespace {

ChangeSet adding(const std::vector<Policy> &policies)
{
    ChangeSet changes;
    std::ranges::transform(policies, std::back_inserter(changes.policies), PolicyChange::adding);
    return changes;
}

void addCallsToSession(const StoreFolder &folder, int first, int calls)
{
    std::string lines;
    for (int i = first; i < first + calls; ++i)
        lines += json::write(json::Object{
                     {"time", formatTimestamp(now() - std::chrono::seconds(first + calls - i))},
                     {"caller", "claude"},
                     {"session", "s1"},
                     {"cwd", "/srv/app"},
                     {"function", "Bash"},
                     {"target_tags", Strings{"shell"}},
                     {"status", i % 9 == 0 ? "error" : "ok"},
                     {"input", json::Object{{"command", "npm test -- case" + std::to_string(i)}}}})
                 + '\n';
    must(writeFile(folder.file("session.jsonl"), lines));
    runProgram(
        {TOOLWARDEN_PROGRAM, "--home", folder.path(), "audit", "import", folder.file("session.jsonl")});
}

/// The rules are switched on and off in turns, so that both meet the same changes in the machine's speed.
void measureHookAt(Store &store, int sessionLength)
{
    const std::string event = store.folder().file("event.json");
    std::array<std::vector<double>, 2> times;
    int serial = sessionLength * 100;
    for (int turn = 0; turn < 10; ++turn) {
        const ChangeSet added = must(
            RuleStore(store).apply(adding(makeLookbackPolicies(turn % 2 == 0 ? 0 : 20)), {"bench", "bench"}));
        for (int run = 0; run < 31; ++run) {
            must(writeFile(event, hookEvent(++serial)));
            times.at(turn % 2).push_back(
                1000
                * runProgram({TOOLWARDEN_PROGRAM, "--home", store.folder().path(), "hook", "claude"}, event)
                      .seconds);
        }
        must(RuleStore(store).apply(added.inverted(), {"bench", "bench"}));
    }
    const double ratio = medianOf(times[1]) / medianOf(times[0]);
    report("a hook after " + grouped(sessionLength) + " calls of its session",
           QString::asprintf("%.1f ms   without them %.1f ms   ratio %.2f (mark 1.2)   the first %.0f ms",
                             medianOf(times[1]), medianOf(times[0]), ratio, times[1].front()),
           ratio <= 1.2);
}

} // namespace

std::vector<Policy> makeLookbackPolicies(int count)
{
    std::vector<Policy> kinds = policyTemplates();
    // Unlike the templates, this one counts every call.
    kinds.push_back({.name = "Budget", .action = Action::Ask, .after = Lookback{.count = 1'000'000}});
    kinds.at(1).after->over = std::int64_t(1'000'000'000'000);
    std::vector<Policy> policies;
    for (int i = 0; i < count; ++i) {
        Policy &policy = policies.emplace_back(kinds[i % kinds.size()]);
        policy.name += ' ' + std::to_string(i);
        policy.priority = 10'000;
        // With a window of its own, each has a counter of its own.
        if (i >= std::ssize(kinds))
            (policy.after ? policy.after : policy.unlessAfter)->within = std::to_string(i) + 'h';
    }
    return policies;
}

void benchLookbacks(const std::string &cache)
{
    heading("20 rules that look back, with 1,000,000 calls stored");
    const StoreFolder folder = Corpus{cache, 1'000'000}.copyOfStore();
    Store store = must(Store::open(folder));
    Replay replay;
    const double seconds =
        medianMs(1, [&] { replay = must(replayCalls(store, {}, adding(makeLookbackPolicies(20)))); }) / 1000;
    const double rate = double(replay.total) / seconds;
    report("a replay of adding them",
           QString::asprintf("%.0f calls/s (mark 50000)   ", rate) + toQString(replay.describe()),
           rate >= 50'000);

    must(RuleStore(store).apply(adding(makeConditionPolicies(1)), {"bench", "bench"}));
    addCallsToSession(folder, 0, 100);
    measureHookAt(store, 100);
    addCallsToSession(folder, 100, 9900);
    measureHookAt(store, 10'000);
    std::filesystem::remove_all(folder.path());
    benchServiceWithLookbacks(cache);
}

} // namespace tw::bench
