#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/agents/setup/ownprogram.h"
#include "core/audit/entryformat.h"
#include "core/platform/streams.h"

namespace tw::cli {
namespace {

using AgentSetup = SetupBackend::AgentSetup;

Result<> previewPacks(Backend &backend, const Rules &rules, const ChangeSet &packs)
{
    ProgressLine progress("Replaying");
    TW_ASSIGN(const Replay replay,
              backend.insight().replay(rules, packs, {}, [&](std::int64_t calls) { progress.show(calls); }));
    progress.clear();
    printLine("Add " + counted(std::ssize(packs.policies), "recommended policy", "recommended policies")
              + ". On your history: " + replay.describe());
    constexpr std::size_t examplesPerGroup = 3;
    for (const ReplayGroup &group : replay.groups) {
        printLine("  " + grouped(group.count) + ' ' + std::string(wordsFor(group.shift)) + ": " + group.agent
                  + ' ' + group.tool);
        TW_TRY(
            backend.trail().each(std::span(group.calls).first(std::min(group.calls.size(), examplesPerGroup)),
                                 [](const Entry &call) {
                                     printLine("      " + shortened(summarize(call), 100));
                                     return Result<>();
                                 }));
    }
    return {};
}

/// False if a config could not be read, and so stays as it is.
bool previewAgents(const std::vector<AgentSetup> &agents)
{
    if (agents.empty())
        printLine("No agent was found; `toolwarden connect AGENT` connects one all the same.");
    for (const auto &[agent, changes] : agents) {
        if (!changes)
            printError(changes.error().message);
        else if (changes->empty())
            printLine(agent->about.title + " is already connected.");
        for (const ConfigChange &change : changes.value_or(std::vector<ConfigChange>()))
            printLine("Connect " + agent->about.title + " in " + change.place.path);
    }
    return std::ranges::all_of(agents, [](const AgentSetup &each) { return each.changes.has_value(); });
}

} // namespace

void addSetupCommand(Command root)
{
    Command command = root.add("setup",
                               "Connect the agents that are here and add the recommended packs, after "
                               "showing what those would have stopped",
                               "toolwarden setup --dry-run");
    const bool &dryRun = command.flag("--dry-run", "Show the changes, and make none");
    const bool &yes = command.flag("-y,--yes", "Do not ask, even on a terminal");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const Rules rules, backend->rules().load());
        TW_ASSIGN(const ChangeSet packs, planPacks(rules, ownFiles(), recommendedPacks()));
        if (!packs.isEmpty())
            TW_TRY(previewPacks(*backend, rules, packs));
        std::vector<AgentSetup> agents = backend->setup().planFirstSetup();
        const int status = previewAgents(agents) ? exitDone : exitError;
        std::erase_if(agents, [](const AgentSetup &each) { return !each.changes || each.changes->empty(); });
        if (dryRun || (agents.empty() && packs.isEmpty()))
            return status;
        if (!yes && isTerminal(standardInput) && !confirm("Make these changes?"))
            return exitNo;
        TW_TRY(backend->rules().apply(packs));
        for (const auto &[agent, changes] : agents) {
            TW_TRY(backend->setup().apply(*changes));
            printLine(
                std::string(trimmed(agent->about.title + " is connected. " + agent->hook.stepLeftToUser)));
        }
        printLine("Done. `toolwarden doctor` checks the hooks.");
        return status;
    });
}

} // namespace tw::cli
