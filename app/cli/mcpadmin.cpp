#include "app/cli/commands.h"
#include "app/cli/configchanges.h"
#include "app/cli/terminal.h"
#include "core/platform/streams.h"

namespace tw::cli {
namespace {

Result<std::vector<Pin>> loadPins(Backend &backend, const Strings &words)
{
    TW_ASSIGN(std::vector<Pin> pins, backend.pins().all(words.empty() ? OptionalText() : words.front()));
    if (pins.empty() && !words.empty())
        return fail(ErrorCode::NotFound, "nothing of a server " + quote(words.front()) + " is pinned");
    return pins;
}

void printChanges(std::span<const Pin> pins)
{
    for (const Pin &pin : pins) {
        if (!pin.changed.isNull())
            printLines('\n' + pin.server + ' ' + mcp::nameOfPin(pin) + ":\n" + mcp::describePin(pin));
    }
}

void addPins(Command mcp)
{
    Command command = mcp.add("pins", "List the tool definitions as first seen, and what has changed since",
                              "toolwarden mcp pins");
    const bool &asJson = command.flag("--json", "Print JSON Lines, with the definitions");
    command.handle({"[SERVER]", 0, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const std::vector<Pin> pins, loadPins(*backend, invocation.arguments));
        Listing listing(asJson, {"SERVER", "TOOL", "STATE", "SINCE"},
                        "Nothing is pinned. The proxy pins a server's tools when a client lists them.");
        for (const Pin &pin : pins)
            listing.add(mcp::toJson(pin),
                        {pin.server, mcp::nameOfPin(pin), mcp::stateOfPin(pin),
                         formatClockTime(pin.changedAt.value_or(pin.pinnedAt), Zone::Local).substr(0, 16)});
        listing.print();
        if (!asJson)
            printChanges(pins);
        return exitDone;
    });
}

void addAccept(Command mcp)
{
    Command command = mcp.add("accept", "Show a server's changed definitions, and pin them as they now are",
                              "toolwarden mcp accept fs read_file");
    const bool &yes = command.flag("-y,--yes", "Do not ask, even on a terminal");
    command.handle({"SERVER [TOOL]", 1, 2}, [&](const Invocation &invocation) -> Result<int> {
        const Strings &words = invocation.arguments;
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(std::vector<Pin> pins, loadPins(*backend, words));
        std::erase_if(pins,
                      [&](const Pin &pin) { return words.size() > 1 && mcp::nameOfPin(pin) != words[1]; });
        if (pins.empty())
            return fail(ErrorCode::NotFound, quote(words[0]) + " has no pinned tool " + quote(words[1]));
        std::erase_if(pins, std::not_fn(&Pin::awaitsAcceptance));
        printChanges(pins);
        if (!pins.empty() && !yes && isTerminal(standardInput) && !confirm("Accept this?"))
            return exitNo;
        TW_TRY(backend->pins().accept(pins));
        printLine(pins.empty() ? "Nothing has changed."
                               : "Accepted " + counted(std::ssize(pins), "change") + '.');
        return exitDone;
    });
}

void addServers(Command mcp)
{
    Command command = mcp.add("servers", "List the MCP servers in the agents' configs, and which are proxied",
                              "toolwarden mcp servers");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        const McpServers found = invocation.setup()->mcpServers(codingAgents());
        Listing listing(asJson, {"AGENT", "SERVER", "PROXIED", "PROJECT", "RUNS"},
                        "No agent's config has an MCP server.");
        for (const McpServer &each : found.servers)
            listing.add(toJson(each), {each.agent->about.id, each.name, each.proxiedAs ? "yes" : "no",
                                       known(each.config.project).value_or("-"), each.describe()});
        listing.print();
        for (const Error &problem : found.problems)
            printWarning(problem.message);
        return exitDone;
    });
}

/// A server of that name may stand in several of the agent's files, and in several places of one.
Result<McpServer> chooseServer(SetupBackend &setup, const CodingAgent *agent, const std::string &name,
                               const OptionalText &project, bool wraps)
{
    auto [servers, problems] = setup.mcpServers({&agent, 1});
    std::erase_if(servers, [&](const McpServer &each) {
        return each.name != name || (project && each.config.project != *project);
    });
    if (servers.empty() && !problems.empty())
        return fail(problems.front());
    if (servers.empty())
        return fail(ErrorCode::NotFound, agent->about.title + " has no MCP server " + quote(name));
    if (servers.front().config.project != servers.back().config.project
        && !servers.front().config.project.empty())
        return invalid(quote(name) + " is in several projects; choose one with --project");
    const std::string &itsProject = servers.front().config.project;
    const auto due = std::ranges::find_if(servers, [&](const McpServer &each) {
        return each.config.project == itsProject && each.proxiedAs.has_value() != wraps;
    });
    return due == servers.end() ? servers.front() : *due;
}

void addWrapper(Command command, ConfigChange::Aim aim)
{
    const ConfigEditor editor(command);
    const auto &project = command.option("--project", "DIR", "As `mcp servers` shows it, if several have it");
    static const OptionalText unnamed;
    const auto &name = aim == ConfigChange::Aim::Wrap
                           ? command.option("--name", "NAME", "Its name in rules and pins, if not its own")
                           : unnamed;
    command.handle(
        {"AGENT SERVER", 2, 2}, [&project, &name, editor, aim](const Invocation &invocation) -> Result<int> {
            TW_ASSIGN(const CodingAgent *agent, findCodingAgent(invocation.arguments.front()));
            const auto setup = invocation.setup();
            TW_ASSIGN(const McpServer server, chooseServer(*setup, agent, invocation.arguments.back(),
                                                           project, aim == ConfigChange::Aim::Wrap));
            TW_ASSIGN(const auto plan, setup->planProxy(server, aim, name));
            if (!plan.warning.empty())
                printWarning(plan.warning);
            const std::string state = quote(server.name)
                                      + (aim == ConfigChange::Aim::Wrap ? " is" : " is not")
                                      + " behind the proxy.";
            if (!plan.changes.empty())
                return editor.run(invocation, plan.changes, state, "Start " + agent->about.title + " again.");
            printLine(state + " Nothing needs to change.");
            return exitDone;
        });
}

} // namespace

void addMcpAdminCommands(Command mcp)
{
    addServers(mcp);
    addWrapper(mcp.add("wrap", "Put a server in an agent's config behind the proxy",
                       "toolwarden mcp wrap claude fs --dry-run"),
               ConfigChange::Aim::Wrap);
    addWrapper(mcp.add("unwrap", "Take the proxy out again", "toolwarden mcp unwrap claude fs"),
               ConfigChange::Aim::Unwrap);
    addPins(mcp);
    addAccept(mcp);
}

} // namespace tw::cli
