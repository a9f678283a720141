#include "core/agents/qwen/qwen.h"

#include "core/agents/gemini/gemini.h"
#include "core/agents/histories/pairingreader.h"
#include "core/agents/toolkind.h"

namespace tw {
namespace {

/// Its records have Claude Code's envelope around Gemini's parts.
class QwenReader : public PairingReader {
public:
    explicit QwenReader(const HistoryContext &given)
        : PairingReader(given)
    {
    }

    Result<> read(json::Value record) override
    {
        if (!record.isObject())
            return invalid("is " + std::string(record.typeName()) + ", not a record of a Qwen Code session");
        const std::optional<Timestamp> time = parseTimestamp(record["timestamp"].text());
        if (record["type"] == "user" && isOneOf(record["subtype"].text(), {"", "mid_turn_user_message"}))
            addPrompt(originOf(record), record["message"]["parts"], time);
        else if (record["type"] == "assistant")
            addText(originOf(record), record["message"]["parts"], time);
        Result<> outcome;
        for (const json::Value &part : record["message"]["parts"].items()) {
            if (const json::Value *request = part.find("functionCall"))
                keepFirstFailure(outcome, readCall(*request, record));
            if (const json::Value *response = part.find("functionResponse"))
                readResult(*response, record["toolCallResult"]);
        }
        return outcome;
    }

    bool canSkip() const override { return true; }

private:
    static Call originOf(const json::Value &record)
    {
        return {.caller = "qwen",
                .cwd = std::string(record["cwd"].text()),
                .session = std::string(record["sessionId"].text()),
                .subagent = std::string(record["agentId"].text())};
    }

    Result<> readCall(const json::Value &request, const json::Value &record)
    {
        Call call = originOf(record);
        call.input = request["args"];
        call.callId = request["id"].text();
        identifyTool(call, request["name"].text());
        const ImportedCall::Match match = matchFor(call);
        return addCall(std::move(call), parseTimestamp(record["timestamp"].text()), match);
    }

    void readResult(const json::Value &response, const json::Value &ending)
    {
        ToolReport report =
            reportOfGeminiOutput(response["response"]["output"], response["response"]["error"],
                                 response["name"] == "run_shell_command");
        if (isOneOf(ending["status"].text(), {"error", "cancelled"}))
            report.status = ending["status"] == "error" ? Status::Error : Status::Denied;
        addReport(std::string((response.find("id") ? response["id"] : ending["callId"]).text()),
                  std::move(report));
    }
};

class QwenCode : public KnownAgent {
public:
    using KnownAgent::KnownAgent;

    /// A session may start with a record of the system's, which has a payload in place of a message.
    std::unique_ptr<HistoryReader> historyReader(const json::Value &firstRecord,
                                                 const HistoryContext &context) const override
    {
        const bool fits = firstRecord.find("sessionId")
                          && (firstRecord["message"].find("parts") || firstRecord.find("systemPayload"));
        return fits ? std::make_unique<QwenReader>(context) : nullptr;
    }
};

} // namespace

const KnownAgent &qwenAgent()
{
    static const QwenCode agent({.id = "qwen",
                                 .title = "Qwen Code",
                                 .histories = {"projects"},
                                 .notHistories = {"*/.qwen/projects/*.json"},
                                 .subagentTools = {"task", "agent"},
                                 .notTyped = {"<system-reminder>"}});
    return agent;
}

} // namespace tw
