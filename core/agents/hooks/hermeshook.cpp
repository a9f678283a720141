#include "core/agents/hooks/hookformat.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {
namespace {

Call readHermesCall(const json::Value &event)
{
    Call call = readCommonFields(event);
    call.callId = event["extra"]["tool_call_id"].text();
    const std::string_view name = event["tool_name"].text();
    identifyUnderscoredTool(call, name, name.starts_with("mcp_") ? hermesMcpServers() : Strings());
    call.skill = call.function == "skill_view" ? call.input["name"].text() : "";
    return call;
}

ToolReport readHermesReport(const json::Value &event, const Call &)
{
    const json::Value &extra = event["extra"];
    ToolReport report = reportOfHermesResult(extra["result"]);
    if (extra["status"] == "blocked")
        report.status = Status::Denied;
    else if (extra["status"] == "error" || extra["status"] == "cancelled")
        report.status = Status::Error;
    if (!report.error)
        report.error = known(extra["error_message"].text());
    report.durationMs = wholeMilliseconds(extra["duration_ms"]);
    return report;
}

} // namespace

HookFormat hermesHookFormat()
{
    return {
        .readCall = readHermesCall,
        .readReport = readHermesReport,
        // Hermes ignores the word "deny".
        .answer = [](const Verdict &verdict) -> json::Value {
            if (verdict.type != Verdict::Type::Deny)
                return {};
            return json::Object{{"action", "block"}, {"message", verdict.reason}};
        },
        .beforeEvent = "pre_tool_call",
        .afterEvents = {"post_tool_call"},
        .configEntry = [](const std::string &command, bool isBefore) -> json::Value {
            json::Object entry{{"command", command}, {"timeout", hookTimeoutSeconds}};
            if (isBefore)
                entry.push_back({"fail_closed", true});
            return entry;
        },
    };
}

} // namespace tw
