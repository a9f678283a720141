#include "core/agents/claude/claude.h"
#include "core/agents/histories/pairingreader.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {
namespace {

class ClaudeReader : public PairingReader {
public:
    explicit ClaudeReader(const HistoryContext &given)
        : PairingReader(given)
    {
    }

    Result<> read(json::Value record) override
    {
        if (!record.isObject())
            return invalid("is " + std::string(record.typeName()) + ", not a transcript record");
        // A subagent's records appear again, wrapped, among its parent's progress records.
        const bool wrapped = record["type"].text() == "progress";
        const json::Value &inner = wrapped ? record["data"]["message"] : record;
        const std::string_view subagent = (wrapped ? record["data"] : record)["agentId"].text();

        if (!wrapped && !record["isSidechain"].isTrue())
            readMessage(record);
        Result<> outcome;
        for (const json::Value &block : inner["message"]["content"].items()) {
            // Tools that run at the provider have blocks such as "server_tool_use".
            const std::string_view type = block["type"].text();
            if (type.ends_with("tool_result"))
                readResult(block, inner);
            else if (type.ends_with("tool_use"))
                keepFirstFailure(outcome, readCall(block, inner, record, subagent));
        }
        return outcome;
    }

    bool canSkip() const override { return true; }

private:
    static Call originOf(const json::Value &envelope)
    {
        return {.caller = "claude",
                .cwd = std::string(envelope["cwd"].text()),
                .session = std::string(envelope["sessionId"].text()),
                .callId = std::string(envelope["uuid"].text())};
    }

    void readMessage(const json::Value &record)
    {
        const json::Value &message = record["message"];
        const json::Value &queued = record["attachment"];
        const auto time = [&] { return parseTimestamp(record["timestamp"].text()); };
        const auto isResult = [](const json::Value &block) { return block["type"] == "tool_result"; };
        if (record["isMeta"].isTrue() || record["isCompactSummary"].isTrue()
            || !isOneOf(record["origin"]["kind"].text(), {"", "human"})
            || std::ranges::any_of(message["content"].items(), isResult))
            return;
        if (record["type"] == "user")
            addPrompt(originOf(record), message["content"], time());
        else if (queued["type"] == "queued_command" && isOneOf(queued["commandMode"].text(), {"", "prompt"}))
            addPrompt(originOf(record), queued["prompt"], time());
        // Claude Code writes notices of its own under this model's name.
        else if (record["type"] == "assistant" && message["model"] != "<synthetic>"
                 && !textBlocksOf(message["content"]).empty())
            addText(originOf(record), message["content"], time(), message["stop_reason"] == "end_turn");
    }

    Result<> readCall(const json::Value &block, const json::Value &inner, const json::Value &envelope,
                      std::string_view subagent)
    {
        Call call = originOf(envelope);
        call.input = block["input"];
        call.callId = block["id"].text();
        call.subagent = subagent;
        identifyTool(call, block["name"].text());
        call.skill = call.function == "Skill" ? "" : inner["attributionSkill"].text();
        return addCall(std::move(call),
                       parseTimestamp((inner.find("timestamp") ? inner : envelope)["timestamp"].text()),
                       ImportedCall::Match::ById);
    }

    void readResult(const json::Value &block, const json::Value &record)
    {
        json::Value content = joinedText(block["content"]);
        ToolReport report = block["is_error"].isTrue() ? reportOfClaudeFailure(std::move(content))
                                                       : reportOfOutput(std::move(content));
        if (report.status == Status::Error && record["toolDenialKind"].isString())
            report.status = Status::Denied;
        // The gap between the two timestamps would include any wait for permission, so it is not used.
        const json::Value &details = record["toolUseResult"];
        report.durationMs =
            (details.find("durationMs") ? details["durationMs"] : details["totalDurationMs"]).integer();
        addReport(std::string(block["tool_use_id"].text()), std::move(report));
    }
};

} // namespace

std::unique_ptr<HistoryReader> claudeHistoryReader(const json::Value &firstRecord,
                                                   const HistoryContext &context)
{
    const std::string_view type = firstRecord["type"].text();
    const bool hasEnvelope = firstRecord.find("sessionId") || firstRecord.find("parentUuid")
                             || firstRecord.find("leafUuid") || firstRecord.find("snapshot");
    const bool fits = (!type.empty() && hasEnvelope)
                      || ((type == "user" || type == "assistant") && firstRecord["message"].find("content"));
    return fits ? std::make_unique<ClaudeReader>(context) : nullptr;
}

} // namespace tw
