#include "core/agents/codex/codex.h"

#include "core/agents/histories/responseitems.h"
#include "core/agents/hooks/hookformat.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {
namespace {

class Codex : public CodingAgent {
public:
    using CodingAgent::CodingAgent;

    Call readCall(const json::Value &event) const override
    {
        Call call = readCommonFields(event);
        // Its hooks get these namespaces glued to the name, and its history has them apart.
        std::string_view name = event["tool_name"].text();
        for (const std::string_view space : {"collaboration", "multi_agent_v1"})
            name.remove_prefix(name.starts_with(space) && name != space ? space.size() : 0);
        identifyTool(call, name);
        return call;
    }

    ToolReport readReport(const json::Value &event, const Call &call) const override
    {
        const json::Value &response = event["tool_response"];
        return call.target.empty() || !response.isObject() ? reportOfResponseOutput(response)
                                                           : reportOfMcpResult(response);
    }

    /// Codex takes "allow", "ask" or any further key for a failed hook, and runs the tool.
    json::Value answer(const Verdict &verdict) const override
    {
        return verdict.type == Verdict::Type::Deny ? permissionAnswer("deny", verdict.reason) : json::Value();
    }

    const PermissionFormat *permissionFormat() const override { return &codexPermissions(); }

    std::vector<McpConfig> mcpConfigs() const override
    {
        return {{{folder() + "/config.toml", ConfigSyntax::Toml}, {"mcp_servers"}}};
    }

    json::Value configEntry(const std::string &command, HookPhase phase) const override
    {
        constexpr std::int64_t mostSecondsAtEnd = 3;
        json::Object options{
            {"timeout", phase == HookPhase::SessionEnd ? mostSecondsAtEnd : hookTimeoutSeconds}};
        if (phase == HookPhase::BeforeCall)
            options.push_back({"onFailure", "block"});
        return handlerGroup(command, phase, std::move(options));
    }

    std::string whyHookIsOff(const InstalledHook &installed) const override
    {
        return whyCodexSkipsHook(*this, installed);
    }

    /// These only wait for output or look a tool up. Text that is typed into a shell is a true gap.
    bool needsNoHook(const Entry &call) const override
    {
        return isOneOf(call.function, {"tool_search", "wait"})
               || (call.function == "write_stdin" && valueOf(call.input)["chars"].text().empty());
    }

    std::unique_ptr<HistoryReader> historyReader(const json::Value &firstRecord,
                                                 const HistoryContext &context) const override
    {
        return codexHistoryReader(firstRecord, context);
    }
};

} // namespace

const CodingAgent &codexAgent()
{
    static const Codex agent(
        {
            .id = "codex",
            .title = "Codex",
            .folderVariable = "CODEX_HOME",
            .histories = {"sessions", "archived_sessions"},
            .tools = {{kinds::shell,
                       {"shell", "shell_command", "exec_command", "local_shell", "container.exec"}},
                      {kinds::fileRead, {"read_file", "list_dir", "grep_files", "view_image"}},
                      {kinds::fileWrite, {"apply_patch"}},
                      {kinds::web, {"web_search"}}},
            .subagentTools = {"spawn_agent"},
            .notTyped = {"# AGENTS.md", "<environment_context>", "<user_instructions>", "<turn_aborted>",
                         "<subagent_notification>", "<user_shell_command>", "<skill>"},
        },
        {
            .config = {"hooks.json"},
            .managedConfig = {"codex/requirements.toml",
                              ConfigSyntax::Toml,
                              {{"features", json::Object{{"hooks", true}}}}},
            .managedCatch =
                "Unless hooks = true stands under [features] in that file, a user can switch all hooks off.",
            .beforeEvents = {"PreToolUse"},
            .afterEvents = {"PostToolUse"},
            .endOfTurnEvents = {"Stop", "SubagentStop"},
            .sessionEvents = {"SessionStart", "UserPromptSubmit", "SessionEnd"},
            .stepLeftToUser = "Codex skips a hook until you trust it: start codex, run /hooks, and trust "
                              "each of Toolwarden's.",
            .settings = {"**/.codex/hooks.json", "**/.codex/config.toml"},
        });
    return agent;
}

} // namespace tw
