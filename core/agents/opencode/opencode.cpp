#include "core/agents/opencode/opencode.h"

#include "core/agents/hooks/hookformat.h"
#include "core/agents/setup/configfile.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"
#include "core/base/resources.h"
#include "core/json/write.h"
#include "core/platform/system.h"

namespace tw {
namespace {

/// It has no command hooks, so plugin.js turns its events into those of one.
class OpenCode : public CodingAgent {
public:
    using CodingAgent::CodingAgent;

    std::string folder() const override { return userConfigFolder() + "/opencode"; }
    Strings historyPaths() const override
    {
        return {userDataFolder() + "/opencode/" + about.histories.front()};
    }

    Call readCall(const json::Value &event) const override
    {
        Call call = readCommonFields(event);
        Strings servers;
        std::ranges::transform(event["mcp_servers"].items(), std::back_inserter(servers), json::plainText);
        identifyOpenCodeTool(call, event["tool_name"].text(), servers);
        return call;
    }

    ToolReport readReport(const json::Value &event, const Call &call) const override
    {
        const json::Value &state = event["tool_response"];
        return state.find("content")
                   ? reportOfMcpResult(state)
                   : reportOfOpenCodeState(call.function, state).value_or(ToolReport{Status::NoResult});
    }

    json::Value answer(const Verdict &verdict) const override
    {
        return json::Object{{"decision", verdict.type == Verdict::Type::Deny ? "deny" : "allow"},
                            {"reason", verdict.reason}};
    }

    const PermissionFormat *permissionFormat() const override { return &openCodePermissions(); }

    std::vector<McpConfig> mcpConfigs() const override
    {
        std::vector<McpConfig> configs;
        for (const char *name : {"/opencode.jsonc", "/opencode.json", "/config.json"})
            configs.push_back({{folder() + name, ConfigSyntax::JsonWithComments}, {"mcp"}});
        return configs;
    }

    json::Value configEntry(const std::string &command, HookPhase) const override
    {
        std::string text(resourceText("agents/opencode/plugin.js"));
        return text.replace(text.find(pluginCommandLead) + pluginCommandLead.size(), 2, json::write(command));
    }

    /// It stands for a call that OpenCode could not read, and so did not make.
    bool needsNoHook(const Entry &call) const override { return call.function == "invalid"; }

    std::unique_ptr<HistoryReader> historyReader(const json::Value &firstRecord,
                                                 const HistoryContext &context) const override
    {
        return openCodeHistoryReader(firstRecord, context);
    }

    std::optional<Result<>> readDatabase(const std::string &path, std::int64_t &last,
                                         const RecordVisitor &visit) const override
    {
        return readOpenCodeParts(path, last, visit);
    }
};

} // namespace

const CodingAgent &opencodeAgent()
{
    static const OpenCode agent(
        {
            .id = "opencode",
            .title = "OpenCode",
            .histories = {"opencode.db"},
            .tools = {{kinds::fileRead, {"read", "list"}},
                      {kinds::fileWrite, {"write", "multiedit"}},
                      {kinds::web, {"webfetch", "websearch"}}},
            .skillTool = {"skill", "name"},
            .subagentTools = {"task"},
        },
        {
            .config = {.path = "plugins/toolwarden.js", .syntax = ConfigSyntax::Plugin, .isOurs = true},
            .beforeEvents = {"tool.execute.before"},
            .afterEvents = {"tool.execute.after"},
            .endOfTurnEvents = {"session.idle"},
            .sessionEvents = {"session.created", "chat.message", "session.deleted"},
            .stepLeftToUser = "Start OpenCode again to load the plugin.",
            .settings = {"**/.config/opencode", "**/opencode/plugins", "**/opencode/plugins/*"},
        });
    return agent;
}

void identifyOpenCodeTool(Call &call, std::string_view name, const Strings &servers)
{
    if (!identifyPrefixedTool(call, name, '_', servers))
        identifyTool(call, name);
}

std::optional<ToolReport> reportOfOpenCodeState(std::string_view tool, const json::Value &state)
{
    if (!isOneOf(state["status"].text(), {"completed", "error"}))
        return std::nullopt;
    const bool isRejected = state["error"].text().starts_with("The user rejected permission")
                            || state["error"].text().starts_with("Toolwarden: ");
    ToolReport report = state["status"] == "error"
                            ? reportOfFailure(state["error"], isRejected ? Status::Denied : Status::Error)
                        : tool == "invalid"
                            ? reportOfFailure(state["output"])
                            : reportOfOutput(state["output"], state["metadata"]["exit"].integer());
    const std::optional<std::int64_t> start = state["time"]["start"].integer();
    if (const std::optional<std::int64_t> end = state["time"]["end"].integer(); start > 0 && end >= start)
        report.durationMs = *end - *start;
    return report;
}

} // namespace tw
