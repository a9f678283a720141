#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/rules/agentedit.h"

namespace tw::cli {
namespace {

const Arguments agentId{"ID", 1, 1};

/// Gives the command a handler that applies one edit to the agent that it names.
void handleEdit(Command command, std::function<AgentEdit(const std::string &id)> makeEdit)
{
    command.handle(agentId, [makeEdit = std::move(makeEdit)](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_TRY(backend->rules().editAgent(makeEdit(invocation.arguments.front())));
        return exitDone;
    });
}

std::optional<Strings> tagsIfGiven(const Strings &occurrences)
{
    return occurrences.empty() ? std::nullopt : std::optional(listedIn(occurrences));
}

void addAgentAdd(Command agent)
{
    Command command = agent.add("add", "Name an agent, or replace its tags or its URL",
                                "toolwarden agent add treasury --tags finance --url http://localhost:8001");
    const Strings &tags = command.repeatable("--tags", "A,B", "The tags that policies and allowlists see");
    const auto &url = command.option("--url", "URL", "Where the gateway sends calls to it");
    handleEdit(command, [&](const std::string &id) { return AgentEdit::saving(id, tagsIfGiven(tags), url); });
}

void addAgentList(Command agent)
{
    Command command = agent.add("list", "List the agents and their tags", "toolwarden agent list --json");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const Rules rules, backend->rules().load());
        TW_ASSIGN(const LastSeen::Times lastSeen, backend->rules().lastSeen());
        Listing listing(asJson, {"AGENT", "STATUS", "TAGS", "REQUESTED", "URL", "LAST SEEN"},
                        "There are no agents.");
        for (const Agent &each : rules.agents) {
            const auto seen = lastSeen.find(each.id);
            const bool wasSeen = seen != lastSeen.end();
            json::Object object = toJson(each);
            object.push_back({"last_seen", wasSeen ? formatTimestamp(seen->second) : json::Value()});
            listing.add(object, {each.id, std::string(nameOf(each.status())), joined(each.approvedTags, ", "),
                                 joined(each.proposedTags, ", "), each.url,
                                 wasSeen ? formatClockTime(seen->second, Zone::Local) : "never"});
        }
        listing.print();
        return exitDone;
    });
}

void addAgentAnswers(Command agent)
{
    Command approve = agent.add("approve", "Grant the tags that an agent proposed, or lift a revocation",
                                "toolwarden agent approve billing-bot --tags finance-ops");
    const Strings &tags = approve.repeatable("--tags", "A,B", "Grant exactly these instead");
    handleEdit(approve, [&](const std::string &id) { return AgentEdit::approving(id, tagsIfGiven(tags)); });

    Command reject = agent.add("reject", "Refuse a pending agent; calls from and to it are then denied",
                               "toolwarden agent reject billing-bot");
    const auto &whyRejected = reject.option("--reason", "TEXT", "For the audit trail");
    handleEdit(reject, [&](const std::string &id) {
        return AgentEdit::rejecting(id, whyRejected.value_or("")).onlyIfPending();
    });

    Command revoke = agent.add("revoke", "Take an agent's tags away; calls from and to it are then denied",
                               "toolwarden agent revoke billing-bot --reason 'key leaked'");
    const auto &whyRevoked = revoke.option("--reason", "TEXT", "For the audit trail");
    handleEdit(revoke,
               [&](const std::string &id) { return AgentEdit::revoking(id, whyRevoked.value_or("")); });
}

Result<int> makeAgentKey(const Invocation &invocation)
{
    const std::string key = makeKey();
    TW_ASSIGN(const auto backend, invocation.openBackend());
    TW_TRY(backend->rules().editAgent(AgentEdit::rekeying(invocation.arguments.front(), key)));
    printLine(key);
    return exitDone;
}

} // namespace

void addAgentCommands(Command root)
{
    Command agent = root.add("agent", "Manage named callers and targets: their tags, URLs and keys",
                             "toolwarden agent list")
                        .withHub();
    addAgentAdd(agent);
    addAgentList(agent);
    addAgentAnswers(agent);
    agent
        .add("key", "Make a new key for the HTTP service and print it, once; the old one stops working",
             "toolwarden agent key billing-bot")
        .handle(agentId, makeAgentKey);
    handleEdit(agent.add("remove", "Forget an agent, its tags and its key; its calls stay in the audit trail",
                         "toolwarden agent remove billing-bot"),
               AgentEdit::removing);
}

} // namespace tw::cli
