#include "core/agents/setup/ownprogram.h"
#include "core/insight/replay/replay.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/policy/decider.h"
#include "core/rules/localfacts.h"
#include "core/rules/packs.h"
#include "tests/bench/bench.h"

#include <filesystem>
#include <fstream>

namespace tw::bench {
namespace {

/// Those in the file that TOOLWARDEN_COMMANDS names, a JSON string on each line, or else a few everyday ones.
Strings commandsToDecide()
{
    Strings commands;
    std::ifstream file(qEnvironmentVariable("TOOLWARDEN_COMMANDS").toStdString());
    for (std::string line; std::getline(file, line);)
        commands.emplace_back(must(json::parse(line)).text());
    if (!commands.empty())
        return commands;
    return {"ls -la",
            "git status && git diff src/cart 2>&1 | tail -20",
            "cd tests && grep -rn TODO *.txt core",
            "npm test -- cart > build/test.log",
            "git add -A && git commit -m \"$(cat <<'E'\nFix the total\nE\n)\"",
            "for f in core/*; do wc -l \"$f\"; done",
            "sudo env CI=1 timeout 60 make -j4 install"};
}

Call callOfCommand(const std::string &command)
{
    return {.function = "Bash",
            .input = json::Object{{"command", command}},
            .callerTags = Strings{"coding-agent"},
            .targetTags = Strings{"shell"},
            .cwd = std::filesystem::current_path()};
}

void measureDecisions(const Strings &commands, const ChangeSet &packs)
{
    const Decider decider = deciderFor(packs.appliedTo({}));
    std::vector<double> times;
    for (const std::string &command : commands) {
        const Call call = callOfCommand(command);
        times.push_back(1000 * medianMs(21, [&] {
                            Effects effects;
                            PreparedCall prepared = decider.prepare(call, currentFacts(), &effects);
                            decider.decide(prepared, nullptr);
                        }));
    }
    report("effects and decision, " + counted(std::ssize(times), "command"),
           QString::asprintf("median %.0f us (mark 50)   slowest %.0f us", medianOf(times),
                             std::ranges::max(times)),
           medianOf(times) < 50);
}

/// The stores take turns, so that they meet the same changes in the machine's speed.
void measureHooks(const Strings &commands, const std::string &cache)
{
    const std::array stores{freshStore(cache + "/one-policy", makeConditionPolicies(1)),
                            freshStore(cache + "/packs", policiesOfRecommendedPacks())};
    const std::vector<double> ms = medianHookMs(stores, cache, 201, [&](int run) {
        return hookEvent(run, commands[std::size_t(run) % commands.size()]);
    });
    const double ratio = ms[1] / ms[0];
    report(
        "a hook",
        QString::asprintf("%.1f ms   with one policy %.1f ms   ratio %.2f (mark 1.2)", ms[1], ms[0], ratio),
        ratio <= 1.2);
}

void measureAddingPacks(const Strings &commands, const ChangeSet &packs, const std::string &cache)
{
    std::string lines;
    for (std::size_t i = 0; i < 200'000; ++i) {
        const json::Value call = toJson(callOfCommand(commands[i % commands.size()]));
        lines += json::write(call.with(
                     "time", formatTimestamp(fromMilliseconds(1'780'000'000'000 + std::int64_t(i)))))
                 + '\n';
    }
    const StoreFolder folder = freshStore(cache + "/packs");
    must(writeFile(cache + "/lines.jsonl", lines));
    runProgram({TOOLWARDEN_PROGRAM, "--home", folder.path(), "audit", "import", cache + "/lines.jsonl"});
    Store store = must(Store::open(folder));
    Replay replay;
    const double seconds = medianMs(3, [&] { replay = must(replayCalls(store, {}, packs)); }) / 1000;
    const double rate = double(replay.total) / seconds;
    report("a replay of adding them",
           QString::asprintf("%.0f calls/s (mark 100000)   ", rate) + toQString(replay.describe()),
           rate >= 100'000);
}

} // namespace

std::vector<Policy> policiesOfRecommendedPacks()
{
    std::vector<Policy> policies;
    for (const PolicyChange &change : must(planPacks({}, ownFiles(), recommendedPacks())).policies)
        policies.push_back(*change.after);
    return policies;
}

void benchPacks(const std::string &cache)
{
    heading("Shell commands, with the recommended packs");
    const Strings commands = commandsToDecide();
    const ChangeSet packs = must(planPacks({}, ownFiles(), recommendedPacks()));
    measureDecisions(commands, packs);
    measureHooks(commands, cache);
    measureAddingPacks(commands, packs, cache);
}

} // namespace tw::bench
