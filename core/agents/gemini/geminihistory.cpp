#include "core/agents/gemini/gemini.h"
#include "core/agents/histories/pairingreader.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"
#include "core/platform/textreader.h"

#include <filesystem>

namespace tw {
namespace {

/// Nothing while the call has not ended.
std::optional<ToolReport> reportOfGeminiCall(const json::Value &toolCall)
{
    const std::string_view status = toolCall["status"].text();
    if (!isOneOf(status, {"success", "error", "cancelled"}))
        return std::nullopt;
    const std::span<const json::Value> parts = toolCall["result"].items();
    const json::Value &response =
        (parts.empty() ? toolCall["result"] : parts.front())["functionResponse"]["response"];
    ToolReport report =
        reportOfGeminiOutput(response.isNull() ? toolCall["resultDisplay"] : response["output"],
                             response["error"], toolCall["name"] == "run_shell_command");
    if (status != "success")
        report.status = status == "cancelled" ? Status::Denied : Status::Error;
    return report;
}

/// A message that is updated is written again, and the store then completes its calls. A rewind is
/// passed over, since the calls that it takes out of the chat did run.
class GeminiReader : public PairingReader {
public:
    explicit GeminiReader(const HistoryContext &given)
        : PairingReader(given)
    {
    }

    Result<> read(json::Value record) override
    {
        if (!record.isObject())
            return invalid("is " + std::string(record.typeName()) + ", not a record of a Gemini session");
        if (record["sessionId"].isString()) {
            // A subagent's hook events carry its parent's session, which names the folder of its file.
            const std::filesystem::path folder = std::filesystem::path(context().path).parent_path();
            const bool isSubagent = record["kind"] == "subagent";
            m_origin.subagent = isSubagent ? record["sessionId"].text() : "";
            m_origin.session = isSubagent && folder.parent_path().filename() == "chats"
                                   ? folder.filename().native()
                                   : record["sessionId"].text();
            // The file does not say where the session ran, but one above its `chats` folder does.
            const std::filesystem::path chats = folder.filename() == "chats" ? folder : folder.parent_path();
            m_origin.cwd = trimmed(readTextFile(chats.parent_path() / ".project_root", 4096).value_or(""));
            addEvent(SessionEvent::Start, m_origin, parseTimestamp(record["startTime"].text()));
        }
        Result<> outcome = readMessage(record);
        for (const json::Value &message : (record.find("$set") ? record["$set"] : record)["messages"].items())
            keepFirstFailure(outcome, readMessage(message));
        return outcome;
    }

    bool canSkip() const override { return true; }

private:
    Result<> readMessage(const json::Value &message)
    {
        const std::optional<Timestamp> written = parseTimestamp(message["timestamp"].text());
        // `content` also holds the files that a prompt mentions.
        if (message["type"] == "user")
            addPrompt(m_origin, message[message.find("displayContent") ? "displayContent" : "content"],
                      written);
        else if (message["type"] == "gemini")
            addText(m_origin, message["content"], written);
        Result<> outcome;
        for (const json::Value &toolCall : message["toolCalls"].items()) {
            Call call = m_origin;
            identifyUnderscoredTool(call, toolCall["name"].text());
            call.input = toolCall["args"];
            call.callId = toolCall["id"].text();
            const auto time =
                parseTimestamp((toolCall.find("timestamp") ? toolCall : message)["timestamp"].text());
            keepFirstFailure(outcome, addCall(std::move(call), time, ImportedCall::Match::ByIdOrHook));
            if (std::optional<ToolReport> report = reportOfGeminiCall(toolCall))
                addReport(std::string(toolCall["id"].text()), std::move(*report));
        }
        return outcome;
    }

    Call m_origin{.caller = "gemini"};
};

} // namespace

std::unique_ptr<HistoryReader> geminiHistoryReader(const json::Value &firstRecord,
                                                   const HistoryContext &context)
{
    const bool fits =
        (firstRecord.find("sessionId") && (firstRecord.find("projectHash") || firstRecord.find("startTime")))
        || firstRecord["type"] == "gemini";
    return fits ? std::make_unique<GeminiReader>(context) : nullptr;
}

} // namespace tw
