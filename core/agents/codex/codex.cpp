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
        identifyTool(call, event["tool_name"].text());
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

    json::Value configEntry(const std::string &command, bool) const override
    {
        return handlerGroup(command, {{"timeout", hookTimeoutSeconds}});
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
    static const Codex agent({
        .id = "codex",
        .title = "Codex",
        .folderVariable = "CODEX_HOME",
        .configName = "hooks.json",
        .histories = {"sessions", "archived_sessions"},
        .tools = {{kinds::shell, {"shell", "shell_command", "exec_command", "local_shell", "container.exec"}},
                  {kinds::fileRead, {"read_file", "list_dir", "grep_files", "view_image"}},
                  {kinds::fileWrite, {"apply_patch"}},
                  {kinds::web, {"web_search"}}},
        .beforeEvent = "PreToolUse",
        .afterEvents = {"PostToolUse"},
        .stepLeftToUser =
            "Codex skips a hook until you trust it: start codex, run /hooks, and trust both of Toolwarden's.",
        .hookSettings = {"**/.codex/hooks.json", "**/.codex/config.toml"},
    });
    return agent;
}

} // namespace tw
