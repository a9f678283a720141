#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/agents/setup/hooksetup.h"
#include "core/mcp/proxy.h"

namespace tw::cli {
namespace {

/// Some agents start their servers without the user's environment, but their hook names the store.
StoreFolder storeFor(const Invocation &invocation, const std::string &caller)
{
    for (const CodingAgent *agent :
         invocation.isFolderChosen ? std::span<const CodingAgent *const>() : codingAgents()) {
        if (findCodingAgent(caller).value_or(agent) != agent)
            continue;
        if (const std::optional<StoreFolder> folder = readHookSetup(*agent).value_or(HookSetup()).store())
            return *folder;
    }
    return invocation.folder;
}

} // namespace

void addMcpCommand(Command root)
{
    Command command =
        root.add("mcp", "Run an MCP server behind a proxy that decides and records its tool calls",
                 "toolwarden mcp --name fs -- npx -y @modelcontextprotocol/server-filesystem ~/work");
    const auto &name =
        command.option("--name", "SERVER", "The server's name in policies and the audit trail (required)");
    const auto &agent = command.option("--agent", "A", "Who is calling");
    addMcpAdminCommands(command);
    command.handle({"-- COMMAND...", 1, Arguments::any, true},
                   [&](const Invocation &invocation) -> Result<int> {
                       if (trimmed(name.value_or("")).empty())
                           return invalid("--name is required");
                       Gate gate(storeFor(invocation, agent.value_or("")));
                       // While a call waits for the store, so do the server's answers to others.
                       const Result<ChildExit> ended =
                           mcp::runProxy(gate, {*name, agent.value_or(""), invocation.arguments,
                                                [](const Error &problem) { printWarning(problem.message); }});
                       if (!ended)
                           printError(ended.error().message);
                       return exitLike(ended ? *ended : ChildExit::ofFailure(ended.error()));
                   });
}

} // namespace tw::cli
