#include "core/agents/codex/codecells.h"
#include "core/agents/codex/codex.h"
#include "core/agents/histories/pairingreader.h"
#include "core/agents/histories/responseitems.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"
#include "core/audit/entryformat.h"
#include "core/effects/namedfiles.h"
#include "core/effects/paths.h"

#include <map>

namespace tw {
namespace {

std::optional<std::int64_t> codexDuration(const json::Value &duration)
{
    const auto seconds = duration["secs"].integer();
    if (!seconds || *seconds < 0 || *seconds > 1'000'000'000)
        return std::nullopt;
    return *seconds * 1000 + duration["nanos"].integer().value_or(0) / 1'000'000;
}

/// Gives a call the name and the arguments that its hook is told, so that a policy decides both alike.
void makeAsHooked(Call &call)
{
    if (call.function == "apply_patch" && (call.input.isString() || call.input["input"].isString()))
        call.input = json::Object{{"command", call.input.isString() ? call.input : call.input["input"]}};
    if (!call.target.empty()
        || !isOneOf(call.function,
                    {"shell", "shell_command", "exec_command", "local_shell", "container.exec"}))
        return;
    const std::span<const json::Value> argv = call.input["command"].items();
    const bool isScript =
        argv.size() == 3 && isOneOf(argv[1].text(), {"-c", "-lc"}) && argv[0].text().ends_with("sh");
    const std::optional<std::string> line =
        isScript ? std::string(argv[2].text()) : commandLineOf(call.input);
    if (!line)
        return;
    for (const std::string_view key : {"workdir", "working_directory"}) {
        if (const std::string folder(call.input[key].text()); !folder.empty())
            call.cwd = pathFrom(call.cwd, folder);
    }
    identifyTool(call, "Bash");
    call.input = json::Object{{"command", *line}};
}

/// Fills in the call, and returns its report; nothing for an event that is about no call.
std::optional<ToolReport> readCodexEvent(const json::Value &event, Call &call)
{
    const std::string_view type = event["type"].text();
    if (isOneOf(type, {"exec_command_end", "CommandExecution"})) {
        identifyTool(call, "shell");
        call.input = json::Object{{"command", event["command"]}};
        if (const std::string_view folder = event["cwd"].text(); !folder.empty())
            call.cwd = pathOfFileUrl(folder).value_or(std::string(folder));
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
        else if (type == "event_msg" || (type == "message" && !record.find("payload")))
            return readEvent(payload, time);
        else if (payload["type"] == "custom_tool_call" && payload["name"] == "exec" && time)
            return openCell(payload, *time);
        else if (const auto cell = m_cells.find(idOfResponseItem(payload)); cell != m_cells.end())
            return closeCell(cell, payload["output"], time.value_or(cell->second.start));
        else if (payload["name"] == "wait" && contains(payload["arguments"].text(), "cell_id"))
            return {};
        else
            return add(callOfResponseItem(payload, m_origin), idOfResponseItem(payload),
                       reportOfResponseItem(payload), time);
        return {};
    }

    void flush(bool isLive) override
    {
        for (auto &[id, cell] : isLive ? Cells() : std::exchange(m_cells, {}))
            std::ignore = addCallsOf(cell, {Status::NoResult}, cell.start);
        PairingReader::flush(isLive);
    }

    bool canSkip() const override { return true; }

private:
    /// In code mode the model writes JavaScript, and the calls are those that this makes.
    struct Cell {
        Timestamp start;
        std::deque<Call> calls; ///< Those with literal arguments that no event has told of yet.
    };
    using Cells = std::map<std::string, Cell>;

    Result<> openCell(const json::Value &item, Timestamp time)
    {
        const std::string id = idOfResponseItem(item);
        Cell cell{time};
        bool hasComputedCall = false;
        for (int number = 0; auto &[tool, input] : callsInCell(item["input"].text())) {
            Call call = m_origin;
            identifyTool(call, tool);
            call.input = std::move(input);
            call.callId = id + ImportedCall::madeUpIdMark + std::to_string(++number);
            makeAsHooked(call);
            if (call.input["command"].isString() || !call.target.empty()
                || !call.input["chars"].text().empty())
                cell.calls.push_back(std::move(call));
            else
                hasComputedCall |= isOneOf(tool, {"exec_command", "shell_command", "apply_patch"});
        }
        // Where nothing else tells of such a call, the cell itself is the record of it.
        if (hasComputedCall && !m_hasItems)
            cell.calls.push_back(*callOfResponseItem(item, m_origin));
        m_cells[id] = std::move(cell);
        return {};
    }

    Result<> closeCell(Cells::iterator cell, const json::Value &output, Timestamp end)
    {
        const json::Value whole = joinedText(output);
        constexpr std::string_view lead = "Output:\n";
        const std::string_view all = whole.text();
        std::string_view text = trimmed(all.substr(contains(all, lead) ? all.find(lead) + lead.size() : 0));
        text.remove_prefix(text.starts_with("Script error:\n") ? text.find('\n') + 1 : 0);
        const json::Value result = objectIn(text);
        ToolReport report = result.find("exit_code")
                                ? reportOfOutput(result["output"], result["exit_code"].integer())
                                : reportOfResponseOutput(text);
        const bool hasFailed = all.starts_with("Script failed");
        if (hasFailed && report.status == Status::Ok)
            report = reportOfFailure(text);

        std::deque<Call> &calls = cell->second.calls;
        if (m_hasItems) {
            // What has run has an event, but for typed text. Of the rest, the first is what made the script
            // fail.
            bool isFirst = hasFailed;
            const bool goesOn =
                !hasFailed && (all.starts_with("Script running") || contains(text, "session_id"));
            Cell told{cell->second.start};
            for (Call &call : std::exchange(calls, {})) {
                if (call.function == "write_stdin" || std::exchange(isFirst, false))
                    told.calls.push_back(std::move(call));
                else if (goesOn)
                    calls.push_back(std::move(call));
            }
            if (calls.empty())
                m_cells.erase(cell);
            return addCallsOf(told, report, end);
        }
        Result<> outcome = addCallsOf(
            cell->second, all.starts_with("Script running") ? ToolReport{Status::NoResult} : report, end);
        m_cells.erase(cell);
        return outcome;
    }

    /// The output of a cell is that of a call only if it has just one.
    Result<> addCallsOf(Cell &cell, const ToolReport &report, Timestamp end)
    {
        const ToolReport shared{report.status == Status::Ok ? Status::Ok : Status::NoResult};
        // A cell that has no result yet may reach its calls much later.
        const TimeSpan span{
            cell.start - std::chrono::seconds(1),
            end + (report.status == Status::NoResult ? std::chrono::days(1) : std::chrono::seconds(1))};
        for (Call &call : cell.calls)
            TW_TRY(addUnnumberedCall(std::move(call), {cell.start}, span,
                                     cell.calls.size() == 1 ? report : shared));
        return {};
    }

    /// The event's call is one in an open cell, which has a patch as it was written.
    void takeFromCell(Call &call)
    {
        for (auto &[id, cell] : m_cells) {
            const auto same = std::ranges::find_if(cell.calls, [&](const Call &each) {
                return each.function == call.function
                       && (call.function != "Bash" || each.input == call.input);
            });
            if (same == cell.calls.end())
                continue;
            if (call.function == "apply_patch")
                call.input = same->input;
            cell.calls.erase(same);
            return;
        }
    }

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
        m_hasItems = meta["history_mode"] == "paginated";
        addEvent(SessionEvent::Start, m_origin, time);
    }

    /// Only the oldest files have no events for these, and so are read by their messages' roles.
    void readMessage(const json::Value &event, std::optional<Timestamp> time)
    {
        const std::string_view type = event["type"].text();
        const json::Value &content = event[event.find("content") ? "content" : "message"];
        const CallTime stated(time, type == "message");
        if (isOneOf(type, {"user_message", "UserMessage"}) || event["role"] == "user")
            addPrompt(m_origin, content, stated);
        else if (isOneOf(type, {"agent_message", "AgentMessage"}) || event["role"] == "assistant")
            addText(m_origin, content, stated);
        else if (type == "task_complete")
            addText(m_origin, event["last_agent_message"], stated, true);
    }

    /// Such an event repeats a call under its id, or in code mode is the only record of it.
    Result<> readEvent(const json::Value &message, std::optional<Timestamp> time)
    {
        const json::Value &event = message["type"] == "item_completed" ? message["item"] : message;
        m_hasItems |= isOneOf(event["type"].text(), {"UserMessage", "CommandExecution"});
        readMessage(event, time);
        Call call = m_origin;
        call.callId = idOfResponseItem(event);
        std::optional<ToolReport> report = readCodexEvent(event, call);
        if (!report)
            return {};
        makeAsHooked(call);
        takeFromCell(call);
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
            makeAsHooked(*call);
            const ImportedCall::Match match = matchFor(*call);
            TW_TRY(addCall(std::move(*call), time, match));
        }
        if (report)
            addReport(std::move(id), std::move(*report));
        return {};
    }

    Call m_origin{.caller = "codex"};
    std::optional<Timestamp> m_start;
    Cells m_cells;
    bool m_hasItems = false; ///< This version of Codex writes an event for each command that a cell runs.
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
