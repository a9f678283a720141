#include "core/agents/pi/pi.h"

#include "core/agents/histories/pairingreader.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {
namespace {

/// A branch that was abandoned stays in the file, and its calls did run.
class PiReader : public PairingReader {
public:
    explicit PiReader(const HistoryContext &given)
        : PairingReader(given)
    {
    }

    Result<> read(json::Value record) override
    {
        if (!record.isObject())
            return invalid("is " + std::string(record.typeName()) + ", not an entry of a Pi session");
        const std::optional<Timestamp> time = parseTimestamp(record["timestamp"].text());
        if (record["type"] == "session") {
            m_origin.session = record["id"].text();
            m_origin.cwd = record["cwd"].text();
            addEvent(SessionEvent::Start, m_origin, time);
        }
        const json::Value &message = record["message"];
        if (message["role"] == "toolResult")
            addReport(std::string(message["toolCallId"].text()), reportOf(message));
        else if (message["role"] == "user")
            addPrompt(m_origin, message["content"], time);
        else if (message["role"] == "assistant")
            addText(m_origin, message["content"], time, message["stopReason"] == "stop");
        Result<> outcome;
        for (const json::Value &block : message["content"].items()) {
            if (block["type"] != "toolCall")
                continue;
            Call call = m_origin;
            identifyTool(call, block["name"].text());
            call.input = block["arguments"];
            call.callId = block["id"].text();
            const ImportedCall::Match match = matchFor(call);
            keepFirstFailure(outcome, addCall(std::move(call), time, match));
        }
        return outcome;
    }

    bool canSkip() const override { return true; }

private:
    static ToolReport reportOf(const json::Value &message)
    {
        const json::Value content = joinedText(message["content"]);
        if (!message["isError"].isTrue())
            return reportOfOutput(content);
        ToolReport report = reportOfFailure(content);
        report.exitCode = numberAfter("Command exited with code ", content.text());
        return report;
    }

    Call m_origin{.caller = "pi"};
};

class Pi : public KnownAgent {
public:
    using KnownAgent::KnownAgent;

    std::unique_ptr<HistoryReader> historyReader(const json::Value &firstRecord,
                                                 const HistoryContext &context) const override
    {
        const bool fits =
            firstRecord["type"] == "session" && firstRecord.find("id") && firstRecord.find("cwd");
        return fits ? std::make_unique<PiReader>(context) : nullptr;
    }
};

} // namespace

const KnownAgent &piAgent()
{
    static const Pi agent({.id = "pi",
                           .title = "Pi",
                           .histories = {"agent/sessions"},
                           .tools = {{kinds::fileRead, {"ls", "find"}}}});
    return agent;
}

} // namespace tw
