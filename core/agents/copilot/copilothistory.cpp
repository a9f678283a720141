#include "core/agents/copilot/copilot.h"
#include "core/agents/histories/pairingreader.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {
namespace {

class CopilotReader : public PairingReader {
public:
    explicit CopilotReader(const HistoryContext &given)
        : PairingReader(given)
    {
    }

    Result<> read(json::Value record) override
    {
        if (!record.isObject())
            return invalid("is " + std::string(record.typeName()) + ", not an event of a Copilot session");
        const std::string_view type = record["type"].text();
        const json::Value &data = record["data"];
        if (type == "session.start")
            m_origin.session = data["sessionId"].text();
        if (type.starts_with("session.") && data["context"]["cwd"].isString())
            m_origin.cwd = data["context"]["cwd"].text();
        if (!record.find("agentId") && !data.find("parentToolCallId"))
            readEvent(type, data, parseTimestamp(record["timestamp"].text()));
        if (type == "tool.execution_complete")
            addReport(std::string(data["toolCallId"].text()), reportOf(data));
        if (type != "tool.execution_start")
            return {};
        Call call = m_origin;
        call.input = decodedArguments(data["arguments"]);
        call.callId = data["toolCallId"].text();
        call.subagent = record["agentId"].text();
        if (data["mcpToolName"].isString())
            identifyMcpTool(call, data["mcpServerName"].text(), data["mcpToolName"].text());
        else
            identifyTool(call, data["toolName"].text());
        return addCall(std::move(call), parseTimestamp(record["timestamp"].text()),
                       ImportedCall::Match::ByIdOrHook);
    }

    bool canSkip() const override { return true; }

private:
    void readEvent(std::string_view type, const json::Value &data, std::optional<Timestamp> time)
    {
        if (type == "session.start" || type == "session.shutdown")
            addEvent(type == "session.start" ? SessionEvent::Start : SessionEvent::End, m_origin, time);
        // A skill or another agent names itself as the source.
        else if (type == "user.message" && isOneOf(data["source"].text(), {"", "user"}))
            addPrompt(m_origin, data["content"], time);
        else if (type == "assistant.message" && data["toolRequests"].items().empty())
            addText(m_origin, data["content"], time, true);
    }

    static ToolReport reportOf(const json::Value &data)
    {
        if (data["success"] == false)
            return reportOfFailure(data["error"]["message"],
                                   isOneOf(data["error"]["code"].text(), {"denied", "rejected"})
                                       ? Status::Denied
                                       : Status::Error);
        return reportOfCopilotOutput(data["result"]["content"]);
    }

    Call m_origin{.caller = "copilot"};
};

} // namespace

std::unique_ptr<HistoryReader> copilotHistoryReader(const json::Value &firstRecord,
                                                    const HistoryContext &context)
{
    const bool fits = firstRecord["type"] == "session.start" && firstRecord["data"].find("sessionId");
    return fits ? std::make_unique<CopilotReader>(context) : nullptr;
}

} // namespace tw
