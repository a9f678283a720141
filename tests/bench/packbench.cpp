#include "core/agents/setup/ownprogram.h"
#include "core/json/parse.h"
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

} // namespace

std::vector<Policy> policiesOfRecommendedPacks()
{
    std::vector<Policy> policies;
    for (const PolicyChange &change : must(planPacks({}, ownFiles(), recommendedPacks())).policies)
        policies.push_back(*change.after);
    return policies;
}

void benchPacks()
{
    heading("Time for the effects and the decision of a shell command, with the recommended packs");
    const Decider decider = deciderFor(must(planPacks({}, ownFiles(), recommendedPacks())).appliedTo({}));

    std::vector<double> times;
    for (const std::string &command : commandsToDecide()) {
        const Call call{.function = "Bash",
                        .input = json::Object{{"command", command}},
                        .callerTags = Strings{"coding-agent"},
                        .targetTags = Strings{"shell"},
                        .cwd = std::filesystem::current_path()};
        times.push_back(1000 * medianMs(51, [&] { decider.decideWithEffects(call, currentFacts()); }));
    }
    report(counted(std::ssize(times), "command"),
           QString::asprintf("median %.0f us (mark 50)   slowest %.0f us", medianOf(times),
                             std::ranges::max(times)),
           medianOf(times) < 50);
}

} // namespace tw::bench
