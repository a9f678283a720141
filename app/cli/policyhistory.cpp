#include "app/cli/commands.h"
#include "app/cli/rules.h"
#include "app/cli/terminal.h"

namespace tw::cli {
namespace {

void addHistory(Command policy)
{
    Command command =
        policy.add("history", "List the versions of the rules, newest first", "toolwarden policy history");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const RuleHistory history, backend->rules().history());
        Listing listing(asJson, {"VERSION", "TIME", "WHO", "CHANGE"}, "The rules have never been changed.");
        std::for_each(
            history.versions().rbegin(), history.versions().rend(), [&](const RuleVersion &version) {
                const std::string summary = version.summary();
                listing.add(json::Object{{"version", version.number},
                                         {"time", formatTimestamp(version.time)},
                                         {"who", version.actor.name},
                                         {"source", version.actor.source},
                                         {"summary", summary}},
                            {std::to_string(version.number), formatClockTime(version.time, Zone::Local),
                             version.actor.name, summary});
            });
        listing.print();
        return exitDone;
    });
}

void addRestore(Command policy)
{
    Command command = policy.add("restore", "Bring back the policies of an earlier version, as a new change",
                                 "toolwarden policy restore 2d --dry-run");
    const bool &allowlists = command.flag("--allowlists", "Also bring back its allowlists");
    const bool &settings = command.flag("--settings", "Also bring back its settings");
    const bool &dryRun = command.flag("--dry-run", "Compare it with today's, and change nothing");
    command.handle({"VERSION|AGE|TIME", 1, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const Rules earlier, loadRulesAt(invocation, invocation.arguments.front()));
        if (earlier.policies.empty() && !parseInteger(invocation.arguments.front()) && !dryRun)
            return invalid(
                "there were no policies then; to remove them all, restore that version by its number");
        std::vector<ChangeNote> notes;
        TW_TRY(invocation.editRules([&](const Rules &rules) -> Result<ChangeSet> {
            TW_ASSIGN(ChangeSet changes, planRestore(rules, earlier, {allowlists, settings}));
            notes = describeChanges(changes);
            return dryRun ? ChangeSet() : changes;
        }));
        printChanges(notes);
        printLine((dryRun ? "Would restore " : "Restored ")
                  + counted(std::ssize(earlier.policies), "policy", "policies") + ": "
                  + summarizeChanges(notes) + '.');
        return exitDone;
    });
}

} // namespace

void addPolicyHistoryCommands(Command policy)
{
    addHistory(policy);
    addRestore(policy);
}

} // namespace tw::cli
