#include "app/cli/commands.h"
#include "app/cli/terminal.h"

namespace tw::cli {
namespace {

void addAgentAdd(Command agent)
{
    Command command = agent.add("add", "Name an agent and give it tags, or replace its tags",
                                "toolwarden agent add billing-bot --tags finance-ops,internal");
    const Strings &tags = command.repeatable("--tags", "A,B", "The tags that policies and allowlists see");
    command.handle({"ID", 1, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(Store store, invocation.openStore());
        TW_TRY(
            RuleStore(store).saveAgent({invocation.arguments.front(), listedIn(tags)}, Invocation::actor()));
        return exitDone;
    });
}

void addAgentList(Command agent)
{
    Command command = agent.add("list", "List the agents and their tags", "toolwarden agent list --json");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const Rules rules, invocation.loadRules());
        Listing listing(asJson, {"AGENT", "TAGS"}, "There are no agents.");
        for (const Agent &each : rules.agents)
            listing.add(toJson(each), {each.id, joined(each.approvedTags, ", ")});
        listing.print();
        return exitDone;
    });
}

Result<int> removeAgent(const Invocation &invocation)
{
    TW_ASSIGN(Store store, invocation.openStore());
    TW_TRY(RuleStore(store).removeAgent(invocation.arguments.front(), Invocation::actor()));
    return exitDone;
}

} // namespace

void addAgentCommands(Command root)
{
    Command agent = root.add("agent", "Give tags to named callers and targets", "toolwarden agent list");
    addAgentAdd(agent);
    addAgentList(agent);
    agent
        .add("remove", "Forget an agent's tags; its calls stay in the audit trail",
             "toolwarden agent remove billing-bot")
        .handle({"ID", 1, 1}, removeAgent);
}

} // namespace tw::cli
