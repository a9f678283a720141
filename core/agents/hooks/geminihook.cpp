#include "core/agents/hooks/hookformat.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {

HookFormat geminiHookFormat()
{
    return {
        .readCall =
            [](const json::Value &event) {
                Call call = readCommonFields(event);
                if (const json::Value &mcp = event["mcp_context"]; !mcp["tool_name"].text().empty())
                    identifyMcpTool(call, mcp["server_name"].text(), mcp["tool_name"].text());
                else
                    identifyUnderscoredTool(call, event["tool_name"].text());
                call.skill = call.function == "activate_skill" ? call.input["name"].text() : "";
                return call;
            },
        .readReport =
            [](const json::Value &event, const Call &call) {
                const json::Value &response = event["tool_response"];
                return reportOfGeminiOutput(response["llmContent"], response["error"],
                                            call.function == "run_shell_command");
            },
        // Never nothing: Gemini would then read a warning on standard error as the answer.
        .answer = [](const Verdict &verdict) -> json::Value {
            if (verdict.type != Verdict::Type::Deny)
                return json::Object();
            return json::Object{{"decision", "deny"}, {"reason", verdict.reason}};
        },
        .answerAfterCall = json::Object(),
        .beforeEvent = "BeforeTool",
        .afterEvents = {"AfterTool"},
        .configEntry =
            [](const std::string &command, bool) {
                return handlerGroup(command,
                                    {{"name", "toolwarden"}, {"timeout", hookTimeoutSeconds * 1000}});
            },
    };
}

} // namespace tw
