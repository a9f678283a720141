#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/audit/entryformat.h"

namespace tw::cli {
namespace {

void addMissedList(Command approvals)
{
    Command command =
        approvals.add("missed", "List the asks that nobody answered", "toolwarden approvals missed");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const PastAsks past, backend->approvals().pastAsks());
        Listing listing(asJson, {"ID", "LAST", "TIMES", "AGENT", "TOOL", "ARGUMENTS"}, "No ask was missed.");
        for (const RepeatedAsk &ask : past.missed) {
            const Entry &entry = ask.entry;
            listing.add(valueOf(JsonText{toJsonLine(entry)}).with("times", ask.times),
                        {std::to_string(number(entry.id)), formatAge(entry.time), grouped(ask.times),
                         entry.caller.value_or("-"), entry.function, summarize(entry)});
        }
        listing.print();
        for (const RepeatedAsk &ask : asJson ? std::vector<RepeatedAsk>() : past.oftenAllowed)
            printNote(quote(summarize(ask.entry)) + " was allowed " + counted(ask.times, "time")
                      + ". For a rule: toolwarden audit draft " + std::to_string(number(ask.entry.id)));
        return exitDone;
    });
}

void addGrantList(Command approvals)
{
    Command command =
        approvals.add("grants", "List the yeses that hold for later calls", "toolwarden approvals grants");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const std::vector<Grant> grants, backend->approvals().grants());
        Listing listing(asJson, {"ID", "AGENT", "SCOPE", "UNTIL", "CALL"}, "There are no grants.");
        for (const Grant &grant : grants)
            listing.add(json::Value(toJson(grant)).with("id", number(grant.id)),
                        {std::to_string(number(grant.id)), grant.agent, grant.describeScope(),
                         grant.expires ? formatClockTime(*grant.expires, Zone::Local) : "no end",
                         grant.what});
        listing.print();
        return exitDone;
    });
}

} // namespace

void addPastAskCommands(Command approvals)
{
    addMissedList(approvals);
    approvals
        .add("retry", "Let missed calls through once, if they come again within an hour",
             "toolwarden approvals retry 412")
        .handle({"ID...", 1, Arguments::any}, [](const Invocation &invocation) -> Result<int> {
            TW_ASSIGN(const std::vector<EntryId> ids, invocation.ids("call"));
            TW_ASSIGN(const auto backend, invocation.openBackend());
            for (const EntryId id : ids) {
                TW_ASSIGN(const Grant grant, backend->approvals().allowRetry(id));
                printLine("Tell the agent to try again: " + grant.what);
            }
            return exitDone;
        });
    addGrantList(approvals);
    approvals.add("revoke", "Take grants back", "toolwarden approvals revoke 415")
        .handle({"ID...", 1, Arguments::any}, [](const Invocation &invocation) -> Result<int> {
            TW_ASSIGN(const std::vector<EntryId> ids, invocation.ids("grant"));
            TW_ASSIGN(const auto backend, invocation.openBackend());
            for (const EntryId id : ids)
                TW_TRY(backend->approvals().revoke(id));
            return exitDone;
        });
}

} // namespace tw::cli
