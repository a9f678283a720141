#include "core/agents/codex/codex.h"
#include "core/agents/histories/pairingreader.h"
#include "core/agents/histories/responseitems.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {
namespace {

std::optional<std::int64_t> codexDuration(const json::Value &duration)
{
    const auto seconds = duration["secs"].integer();
    if (!seconds || *seconds < 0 || *seconds > 1'000'000'000)
        return std::nullopt;
    return *seconds * 1000 + duration["nanos"].integer().value_or(0) / 1'000'000;
}

/// Fills in the call, and returns its report; nothing for an event that is about no call.
std::optional<ToolReport> readCodexEvent(const json::Value &event, Call &call)
{
    const std::string_view type = event["type"].text();
    if (isOneOf(type, {"exec_command_end", "CommandExecution"})) {
        identifyTool(call, "shell");
        call.input = json::Object{{"command", event["command"]}};
        if (const std::string_view folder = event["cwd"].text(); folder.starts_with('/'))
            call.cwd = folder;
        return reportOfOutput(event["aggregated_output"], event["exit_code"].integer());
    }
    if (isOneOf(type, {"mcp_tool_call_end", "McpToolCall"})) {
        const json::Value &invocation = event.find("invocation") ? event["invocation"] : event;
        identifyMcpTool(call, invocation["server"].text(), invocation["tool"].text());
        call.input = invocation["arguments"];
        const json::Value &result = event["result"];
        if (result.find("Err") || !event["error"].isNull())
            return reportOfFailure(result.find("Err") ? result["Err"] : event["error"]["message"]);
        return reportOfMcpResult(result.find("Ok") ? result["Ok"] : result);
    }
    if (isOneOf(type, {"patch_apply_end", "FileChange"})) {
        identifyTool(call, "apply_patch");
        call.input = json::Object{{"changes", event["changes"]}};
        return event["success"] == false || event["status"] == "failed" ? reportOfFailure(event["stderr"])
                                                                        : reportOfOutput(event["stdout"]);
    }
    if (type.ends_with("Call") || type.ends_with("Execution") || type == "Extension") {
        identifyTool(call, event["tool"].isString()   ? event["tool"].text()
                           : event["kind"].isString() ? event["kind"].text()
                                                      : type);
        call.input = event.find("arguments") ? event["arguments"]
                     : event.find("action")  ? event["action"]
                                             : event;
        return reportOfOutput(event["results"]);
    }
    return std::nullopt;
}

class CodexReader : public PairingReader {
public:
    explicit CodexReader(const HistoryContext &given)
        : PairingReader(given)
    {
    }

    Result<> read(json::Value record) override
    {
        if (!record.isObject())
            return invalid("is " + std::string(record.typeName()) + ", not a record of a Codex session");
        // The oldest files have no envelope, and a time only in their first line.
        const json::Value &payload = record.find("payload") ? record["payload"] : record;
        const std::string_view type = record["type"].text();
        const std::optional<Timestamp> time =
            record.find("timestamp") ? parseTimestamp(record["timestamp"].text()) : m_start;
        if (type == "session_meta" || (type.empty() && record.find("id")))
            readSession(payload, time);
        else if (type == "turn_context" && payload["cwd"].isString())
            m_origin.cwd = payload["cwd"].text();
        else if (type == "event_msg")
            return readEvent(payload["type"] == "item_completed" ? payload["item"] : payload, time);
        else
            return add(callOfResponseItem(payload, m_origin), idOfResponseItem(payload),
                       reportOfResponseItem(payload), time);
        return {};
    }

private:
    void readSession(const json::Value &meta, std::optional<Timestamp> time)
    {
        // A fork goes on with a copy of its parent's records, the first included.
        if (!m_origin.session.empty())
            return;
        const json::Value &spawn = meta["source"]["subagent"]["thread_spawn"];
        const std::string_view parent =
            (meta["parent_thread_id"].isString() ? meta : spawn)["parent_thread_id"].text();
        m_origin.session = parent.empty() ? meta["id"].text() : parent;
        m_origin.subagent = parent.empty() && !meta["source"].find("subagent") ? "" : meta["id"].text();
        m_origin.cwd = meta["cwd"].text();
        m_start = time;
    }

    /// Such an event repeats a call under its id, or in code mode is the only record of it.
    Result<> readEvent(const json::Value &event, std::optional<Timestamp> time)
    {
        Call call = m_origin;
        call.callId = idOfResponseItem(event);
        std::optional<ToolReport> report = readCodexEvent(event, call);
        if (!report)
            return {};
        report->durationMs = codexDuration(event["duration"]);
        if (event["status"] == "declined")
            report->status = Status::Denied;
        else if (event["status"] == "failed")
            report->status = Status::Error;
        return add(isWaiting(call.callId) ? std::nullopt : std::optional(call), call.callId,
                   std::move(report), time);
    }

    Result<> add(std::optional<Call> call, std::string id, std::optional<ToolReport> report,
                 std::optional<Timestamp> time)
    {
        if (call) {
            const ImportedCall::Match match = matchFor(*call);
            TW_TRY(addCall(std::move(*call), time, match));
        }
        if (report)
            addReport(std::move(id), std::move(*report));
        return {};
    }

    Call m_origin{.caller = "codex"};
    std::optional<Timestamp> m_start;
};

} // namespace

std::unique_ptr<HistoryReader> codexHistoryReader(const json::Value &firstRecord,
                                                  const HistoryContext &context)
{
    const bool fits =
        firstRecord["payload"].isObject()
            ? isOneOf(firstRecord["type"].text(),
                      {"session_meta", "turn_context", "response_item", "event_msg"})
            : firstRecord.find("id") && firstRecord.find("timestamp") && firstRecord.find("instructions");
    return fits ? std::make_unique<CodexReader>(context) : nullptr;
}

} // namespace tw
