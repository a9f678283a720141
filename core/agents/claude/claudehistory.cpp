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

private:
    Result<> readCall(const json::Value &block, const json::Value &inner, const json::Value &envelope,
                      std::string_view subagent)
    {
        Call call{.input = block["input"],
                  .caller = "claude",
                  .cwd = std::string(envelope["cwd"].text()),
                  .session = std::string(envelope["sessionId"].text()),
                  .callId = std::string(block["id"].text()),
                  .subagent = std::string(subagent)};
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
