#include "core/agents/hooks/hookformat.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {

HookFormat claudeHookFormat()
{
    return {
        .readCall =
            [](const json::Value &event) {
                Call call = readCommonFields(event);
                identifyTool(call, event["tool_name"].text());
                call.skill = call.function == "Skill" ? call.input["skill"].text() : "";
                return call;
            },
        .readReport =
            [](const json::Value &event, const Call &) {
                ToolReport report = lowered(event["hook_event_name"].text()) == "posttoolusefailure"
                                        ? reportOfClaudeFailure(event["error"])
                                        : reportOfOutput(joinedText(event["tool_response"]));
                report.durationMs = event["duration_ms"].integer();
                return report;
            },
        .answer =
            [](const Verdict &verdict) {
                // "allow" would skip the user's own prompt.
                if (verdict.type == Verdict::Type::NoObjection)
                    return json::Value();
                constexpr std::array words{"", "allow", "deny", "ask"};
                return permissionAnswer(words.at(std::size_t(verdict.type)), verdict.reason);
            },
        // In bypassPermissions mode it has approved an "ask" by itself.
        .canAsk =
            [](const json::Value &event) {
                return isOneOf(event["permission_mode"].text(), {"", "default", "plan", "acceptEdits"});
            },
        .beforeEvent = "PreToolUse",
        .afterEvents = {"PostToolUse", "PostToolUseFailure"},
        .configEntry =
            [](const std::string &command, bool isBefore) {
                json::Object options{{"timeout", hookTimeoutSeconds}};
                if (isBefore)
                    options.push_back({"onFailure", "block"});
                return handlerGroup(command, std::move(options));
            },
    };
}

} // namespace tw
