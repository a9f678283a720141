#include "core/agents/hooks/hookformat.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {

HookFormat codexHookFormat()
{
    return {
        .readCall =
            [](const json::Value &event) {
                Call call = readCommonFields(event);
                identifyTool(call, event["tool_name"].text());
                return call;
            },
        .readReport =
            [](const json::Value &event, const Call &call) {
                const json::Value &response = event["tool_response"];
                return call.target.empty() || !response.isObject() ? reportOfCodexOutput(response)
                                                                   : reportOfMcpResult(response);
            },
        // Codex takes "allow", "ask" or any further key for a failed hook, and runs the tool.
        .answer =
            [](const Verdict &verdict) {
                return verdict.type == Verdict::Type::Deny ? permissionAnswer("deny", verdict.reason)
                                                           : json::Value();
            },
        .beforeEvent = "PreToolUse",
        .afterEvents = {"PostToolUse"},
        .configEntry =
            [](const std::string &command, bool) {
                return handlerGroup(command, {{"timeout", hookTimeoutSeconds}});
            },
    };
}

} // namespace tw
