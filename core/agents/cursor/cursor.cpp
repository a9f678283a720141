#include "core/agents/cursor/cursor.h"

#include "core/agents/hooks/hookformat.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"
#include "core/json/parse.h"

namespace tw {
namespace {

/// Cursor puts JSON inside strings. What cannot be read strictly stays text.
json::Value unwrapped(const json::Value &value)
{
    return value.text().starts_with('{') ? json::parse(value.text()).value_or(value) : value;
}

class Cursor : public CodingAgent {
public:
    using CodingAgent::CodingAgent;

    Call readCall(const json::Value &event) const override
    {
        Call call = readCommonFields(event);
        call.session = event["conversation_id"].text();
        call.input = unwrapped(call.input);
        if (call.cwd.empty() && event["workspace_roots"].items().size() == 1)
            call.cwd = event["workspace_roots"].items().front().text();
        const std::string_view name = event["tool_name"].text();
        if (event["hook_event_name"] == "beforeShellExecution") {
            call.input = json::Object{{"command", event["command"]}};
            identifyTool(call, "Shell");
        } else if (name.starts_with("MCP:") || event["hook_event_name"] == "beforeMCPExecution") {
            identifyMcpTool(call, event["mcp_server_name"].text(),
                            name.substr(name.starts_with("MCP:") ? 4 : 0));
        } else {
            identifyTool(call, name);
        }
        return call;
    }

    ToolReport readReport(const json::Value &event, const Call &call) const override
    {
        const json::Value output = unwrapped(event["tool_output"]);
        ToolReport report =
            eventNameOf(event) == "posttoolusefailure"
                ? reportOfFailure(event["error_message"], event["failure_type"] == "permission_denied"
                                                              ? Status::Denied
                                                              : Status::Error)
                : reportOfOutput(output,
                                 call.function == "Shell" ? output["exitCode"].integer() : std::nullopt);
        if (output["isError"].isTrue())
            report = reportOfMcpResult(output);
        report.durationMs = wholeMilliseconds(event["duration"]);
        return report;
    }

    /// Under failClosed, saying nothing would block.
    json::Value answer(const Verdict &verdict) const override
    {
        if (verdict.type != Verdict::Type::Deny)
            return json::Object{{"permission", "allow"}};
        return json::Object{
            {"permission", "deny"}, {"user_message", verdict.reason}, {"agent_message", verdict.reason}};
    }

    bool sentThrough(const CodingAgent &other, const json::Value &event) const override
    {
        return other.about.id == "claude" && event["cursor_version"].isString();
    }

    /// Only the later event names an MCP tool's server.
    std::string_view betterEventFor(const json::Value &event, bool) const override
    {
        return eventNameOf(event) == "pretooluse" && event["tool_name"].text().starts_with("MCP:")
                   ? "beforeMCPExecution"
                   : "";
    }

    bool isOtherFile(std::string_view path) const override
    {
        return contains(path, "/.cursor/projects/") && !contains(path, "/agent-transcripts/");
    }

    std::unique_ptr<HistoryReader> historyReader(const json::Value &firstRecord,
                                                 const HistoryContext &context) const override
    {
        return cursorHistoryReader(firstRecord, context);
    }

    const PermissionFormat *permissionFormat() const override { return &cursorPermissions(); }

    std::vector<McpConfig> mcpConfigs() const override
    {
        return {McpConfig{{folder() + "/mcp.json", ConfigSyntax::JsonWithComments}}};
    }

    json::Value configEntry(const std::string &command, HookPhase phase) const override
    {
        json::Object entry{{"command", command}, {"timeout", hookTimeoutSeconds}};
        if (phase == HookPhase::BeforeCall)
            entry.push_back({"failClosed", true});
        return entry;
    }
};

} // namespace

const CodingAgent &cursorAgent()
{
    static const Cursor agent(
        {
            .id = "cursor",
            .title = "Cursor",
            .histories = {"projects"},
            .tools = {{kinds::shell, {"Shell"}}, {kinds::fileWrite, {"StrReplace", "Delete"}}},
            .subagentTools = {"Task"},
            .notTyped = {"<timestamp>", "<attached_files>", "<system_reminder>", "<image_files>"},
            .typedTag = "user_query",
        },
        {
            .config = {"hooks.json", ConfigSyntax::JsonWithComments, {{"version", 1}}},
            .managedConfig = {"cursor/hooks.json", ConfigSyntax::JsonWithComments, {{"version", 1}}},
            .managedCatch = "No way is known for a user to switch that off.",
            .beforeEvents = {"preToolUse", "beforeMCPExecution"},
            .afterEvents = {"postToolUse", "postToolUseFailure"},
            .endOfTurnEvents = {"afterAgentResponse"},
            .sessionEvents = {"sessionStart", "beforeSubmitPrompt", "sessionEnd"},
            .replyField = "text",
            .answerAfterCall = json::Object(),
            .settings = {"**/.cursor/hooks.json", "**/.cursor/mcp.json"},
        });
    return agent;
}

} // namespace tw
