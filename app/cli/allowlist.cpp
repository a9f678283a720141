#include "app/cli/commands.h"
#include "app/cli/rules.h"
#include "app/cli/terminal.h"
#include "core/insight/draft/suggest.h"

namespace tw::cli {
namespace {

/// Edits the list that the first argument names.
Result<int> editAllowlist(const Invocation &invocation, const std::function<Result<>(Allowlist &)> &edit)
{
    TW_TRY(invocation.editRules([&](const Rules &rules) -> Result<ChangeSet> {
        TW_ASSIGN(const StoredAllowlist stored,
                  requireByName(rules.allowlists, invocation.arguments.front()));
        Allowlist list = stored.rule;
        TW_TRY(edit(list));
        return ChangeSet{.allowlists = {AllowlistChange::editing(stored, std::move(list))}};
    }));
    return exitDone;
}

void addEach(Strings &items, std::span<const std::string> added)
{
    for (const std::string &item : added)
        addOnce(items, item);
}

/// Naming something that is not there is an error: a misspelt tool would stay allowed unnoticed.
Result<> removeEach(Strings &items, std::span<const std::string> removed)
{
    for (const std::string &item : removed) {
        if (std::ranges::find(items, item) == items.end())
            return fail(ErrorCode::NotFound, "the allowlist does not have " + quote(item));
    }
    std::erase_if(items,
                  [&](const std::string &item) { return std::ranges::find(removed, item) != removed.end(); });
    return {};
}

std::span<const std::string> toolsIn(const Invocation &invocation)
{
    return std::span(invocation.arguments).subspan(1);
}

void addAllowlistEditing(Command allowlist)
{
    Command create = allowlist.add("create", "Create an allowlist",
                                   "toolwarden allowlist create workers web_search read_file");
    const auto &message = create.option("--message", "TEXT", "The deny message; {name} stands for the tool");
    create.handle({"NAME [TOOL...]", 1, Arguments::any}, [&](const Invocation &invocation) -> Result<int> {
        Allowlist list{.name = invocation.arguments.front(),
                       .denyMessage = message.value_or(std::string(defaultDenyMessage))};
        addEach(list.tools, toolsIn(invocation));
        TW_TRY(invocation.editRules(
            [&](const Rules &) { return ChangeSet{.allowlists = {AllowlistChange::adding(list)}}; }));
        return exitDone;
    });

    allowlist.add("add", "Allow more tools", "toolwarden allowlist add workers fs/list_directory")
        .handle({"NAME TOOL...", 2, Arguments::any}, [](const Invocation &invocation) {
            return editAllowlist(invocation, [&](Allowlist &list) {
                addEach(list.tools, toolsIn(invocation));
                return Result<>();
            });
        });

    allowlist.add("remove", "Stop allowing tools", "toolwarden allowlist remove workers web_search")
        .handle({"NAME TOOL...", 2, Arguments::any}, [](const Invocation &invocation) {
            return editAllowlist(
                invocation, [&](Allowlist &list) { return removeEach(list.tools, toolsIn(invocation)); });
        });

    allowlist
        .add("delete", "Delete an allowlist, which frees those it was assigned to",
             "toolwarden allowlist delete workers")
        .handle({"NAME", 1, 1}, [](const Invocation &invocation) -> Result<int> {
            TW_TRY(invocation.editRules([&](const Rules &rules) -> Result<ChangeSet> {
                TW_ASSIGN(const StoredAllowlist stored,
                          requireByName(rules.allowlists, invocation.arguments.front()));
                return ChangeSet{.allowlists = {AllowlistChange::removing(stored)}};
            }));
            return exitDone;
        });
}

void addAllowlistAssignment(Command command, bool assigning)
{
    const Strings &agents =
        command.repeatable("--agent", "A", "An agent, by its exact name; may be repeated");
    const Strings &tags = command.repeatable("--tag", "T", "Every caller with this tag; may be repeated");
    command.handle({"NAME --agent A | --tag T", 1, 1}, [&, assigning](const Invocation &invocation) {
        return editAllowlist(invocation, [&](Allowlist &list) -> Result<> {
            if (agents.empty() && listedIn(tags).empty())
                return invalid("--agent or --tag is required");
            if (!assigning) {
                TW_TRY(removeEach(list.agents, agents));
                return removeEach(list.callerTags, listedIn(tags));
            }
            addEach(list.agents, agents);
            addEach(list.callerTags, listedIn(tags));
            return {};
        });
    });
}

void addAllowlistList(Command allowlist)
{
    Command command = allowlist.add("list", "List the allowlists", "toolwarden allowlist list --json");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const Rules rules, invocation.loadRules());
        Listing listing(asJson, {"NAME", "AGENTS", "TAGS", "TOOLS"}, "There are no allowlists.");
        for (const StoredAllowlist &stored : rules.allowlists) {
            const Allowlist &list = stored.rule;
            listing.add(toJson(list), {list.name, joined(list.agents, ", "), joined(list.callerTags, ", "),
                                       joined(list.tools, ", ")});
        }
        listing.print();
        return exitDone;
    });
}

void addAllowlistDenied(Command allowlist)
{
    Command command = allowlist.add("denied", "List the names that one allowlist, or each, has refused",
                                    "toolwarden allowlist denied workers");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    const bool &reset = command.flag("--reset", "Clear this view instead; the audit trail stays whole");
    command.handle({"[NAME]", 0, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(Rules rules, backend->rules().load());
        if (!invocation.arguments.empty()) {
            TW_ASSIGN(const StoredAllowlist named,
                      requireByName(rules.allowlists, invocation.arguments.front()));
            rules.allowlists = {named};
        }
        Listing listing(asJson, {"ALLOWLIST", "TOOL", "TIMES", "LAST"}, "Nothing has been refused.");
        for (const StoredAllowlist &list : rules.allowlists) {
            if (reset)
                TW_TRY(backend->rules().resetRefusals(list));
            TW_ASSIGN(const std::vector<Refusal> refusals, backend->rules().refusals(list.id));
            for (const auto &[tool, count, lastTime] : refusals) {
                listing.add(json::Object{{"allowlist", list.rule.name},
                                         {"tool", tool},
                                         {"count", count},
                                         {"last_time", formatTimestamp(lastTime)}},
                            {list.rule.name, tool, grouped(count), formatClockTime(lastTime, Zone::Local)});
            }
        }
        if (!reset)
            listing.print();
        return exitDone;
    });
}

void printSuggestion(const SuggestedAllowlist &suggestion, bool asJson)
{
    if (asJson)
        return printJson(toJson(suggestion.allowlist));
    printLine(suggestion.allowlist.agents.front() + " made " + counted(suggestion.calls(), "call") + " with "
              + counted(std::ssize(suggestion.callsByTool), "tool") + ':');
    for (const auto &[tool, count] : suggestion.callsByTool)
        printLine("  " + padded(tool, 32) + ' ' + grouped(count));
}

void addAllowlistSuggest(Command allowlist)
{
    Command command = allowlist.add("suggest", "Propose the smallest allowlist that covers what an agent did",
                                    "toolwarden allowlist suggest --agent claude --since 30d");
    const auto &named = command.option("--agent", "A", "Default: one for each agent that made a call");
    const PeriodOptions period(command);
    const auto &create =
        command.option("--create", "NAME", "Also create it under this name, assigned to the agent");
    const bool &asJson = command.flag("--json", "Print JSON Lines, an allowlist on each");
    command.handle({"[AGENT]", 0, 1}, [&, period](const Invocation &invocation) -> Result<int> {
        const std::optional<std::string> agent =
            invocation.arguments.empty() ? named : invocation.arguments.front();
        if (named && named != agent)
            return invalid("name one agent, with --agent or without");
        if (create && !agent)
            return invalid("--create needs --agent");
        TW_ASSIGN(const TimeSpan times, period.read());
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(std::vector<SuggestedAllowlist> suggestions,
                  backend->insight().suggestAllowlists(agent, times));
        // An empty list would allow nothing, which a misspelt name must not bring about.
        if (suggestions.empty()) {
            printNote("No call by " + (agent ? quote(*agent) : "a named agent")
                      + " ran in that time, so there is nothing to suggest.");
            return exitNo;
        }

        if (create) {
            suggestions.front().allowlist.name = *create;
            TW_TRY(backend->rules().apply(
                {.allowlists = {AllowlistChange::adding(suggestions.front().allowlist)}}));
        }
        for (const SuggestedAllowlist &suggestion : suggestions)
            printSuggestion(suggestion, asJson);
        if (!asJson)
            printNote(create ? "Created " + quote(*create) + ", and assigned it to " + *agent + '.'
                             : "Nothing was changed. --agent A --create NAME holds the agent to its list.");
        return exitDone;
    });
}

} // namespace

void addAllowlistCommands(Command root)
{
    Command allowlist =
        root.add("allowlist", "Hold callers to named sets of tools", "toolwarden allowlist list").withHub();
    addAllowlistEditing(allowlist);
    addAllowlistAssignment(allowlist.add("assign", "Hold agents or tagged callers to an allowlist",
                                         "toolwarden allowlist assign workers --tag worker"),
                           true);
    addAllowlistAssignment(allowlist.add("unassign", "Take an assignment back",
                                         "toolwarden allowlist unassign workers --tag worker"),
                           false);
    addAllowlistList(allowlist);
    addAllowlistDenied(allowlist);
    addAllowlistSuggest(allowlist);
}

} // namespace tw::cli
