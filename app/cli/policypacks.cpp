#include "app/cli/commands.h"
#include "app/cli/rules.h"
#include "app/cli/terminal.h"
#include "core/agents/setup/ownprogram.h"

namespace tw::cli {
namespace {

Result<int> listPacks(const Invocation &invocation, bool asJson)
{
    TW_ASSIGN(const Rules rules, invocation.loadRules());
    Listing listing(asJson, {"PACK", "STATE", "DOES"}, "");
    for (const Pack &pack : starterPacks(ownFiles())) {
        const std::optional<std::int64_t> held = pack.versionIn(rules);
        listing.add(json::Object{{"id", pack.id},
                                 {"title", pack.title},
                                 {"summary", pack.summary},
                                 {"version", pack.version},
                                 {"recommended", pack.isRecommended},
                                 {"added_version", held}},
                    {pack.id,
                     pack.isOutdatedIn(rules) ? "outdated"
                     : held                   ? "added"
                     : pack.isRecommended     ? "recommended"
                                              : "optional",
                     pack.summary});
    }
    listing.print();
    return exitDone;
}

Result<int> addPacks(const Invocation &invocation, const Strings &ids, bool dryRun)
{
    std::vector<ChangeNote> notes;
    Strings outdated;
    TW_TRY(invocation.editRules([&](const Rules &rules) -> Result<ChangeSet> {
        TW_ASSIGN(ChangeSet changes, planPacks(rules, ownFiles(), ids));
        notes = describeChanges(changes);
        outdated = planPackUpdate(rules, ownFiles(), ids).packs;
        return dryRun ? ChangeSet() : changes;
    }));
    for (const ChangeNote &note : notes)
        printLine("+ " + quote(note.name) + ". " + note.effect);
    printLine((dryRun ? "Would add " : "Added ") + counted(std::ssize(notes), "policy", "policies") + '.');
    if (!outdated.empty())
        printNote("`policy packs --update` would take " + joined(outdated, ", ") + '.');
    return exitDone;
}

Result<int> updatePacks(const Invocation &invocation, bool dryRun)
{
    PackUpdate update;
    TW_TRY(invocation.editRules([&](const Rules &rules) -> Result<ChangeSet> {
        TW_TRY(planPacks(rules, ownFiles(), invocation.arguments));
        update = planPackUpdate(rules, ownFiles(), invocation.arguments);
        return dryRun ? ChangeSet() : update.changes;
    }));
    const std::vector<ChangeNote> notes = describeChanges(update.changes);
    printChanges(notes);
    for (const std::string &name : update.kept)
        printLine("Keeping " + quote(name) + " as you changed it.");
    printLine(update.packs.empty() ? "No pack has a newer version."
                                   : (dryRun ? "Would update " : "Updated ") + joined(update.packs, ", ")
                                         + ": " + summarizeChanges(notes) + '.');
    return exitDone;
}

} // namespace

void addPolicyPacksCommand(Command policy)
{
    Command command = policy.add("packs", "List the starter packs, add those that are named, or update them",
                                 "toolwarden policy packs --recommended");
    const bool &recommended = command.flag("--recommended", "Add the packs that suit anyone");
    const bool &update =
        command.flag("--update", "Bring added packs to their newest versions, keeping your edits");
    const bool &dryRun = command.flag("--dry-run", "Show what would change, and change nothing");
    const bool &asJson = command.flag("--json", "List as JSON Lines");
    command.handle({"[PACK...]", 0, Arguments::any}, [&](const Invocation &invocation) -> Result<int> {
        if (update)
            TW_TRY(updatePacks(invocation, dryRun));
        Strings ids = recommended ? recommendedPacks() : Strings();
        if (recommended || !update)
            ids.insert(ids.end(), invocation.arguments.begin(), invocation.arguments.end());
        return !ids.empty() ? addPacks(invocation, ids, dryRun)
               : update     ? exitDone
                            : listPacks(invocation, asJson);
    });
}

} // namespace tw::cli
