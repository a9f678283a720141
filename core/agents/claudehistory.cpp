#include "core/agents/historyformat.h"
#include "core/agents/toolkind.h"

#include <deque>

namespace tw {
namespace {

/// A result's content is a string or a list of blocks. Text blocks are joined; others stay as they are.
json::Value resultContent(const json::Value &content)
{
    Strings texts;
    for (const json::Value &block : content.items()) {
        if (block["type"].text() != "text")
            return content;
        texts.emplace_back(block["text"].text());
    }
    return content.array() ? json::Value(joined(texts, "\n")) : content;
}

/// Only a failure states the code: success may hide a 1 from grep, or a command still in the background.
std::optional<std::int64_t> exitCodeIn(std::string_view error)
{
    constexpr std::string_view prefix = "Exit code ";
    if (error.starts_with("Error: "))
        error.remove_prefix(7);
    if (!error.starts_with(prefix))
        return std::nullopt;
    return parseInteger(trimmed(error.substr(0, error.find('\n')).substr(prefix.size())));
}

std::string_view withoutErrorTags(std::string_view text)
{
    constexpr std::string_view open = "<tool_use_error>";
    constexpr std::string_view close = "</tool_use_error>";
    return text.starts_with(open) && text.ends_with(close)
               ? text.substr(open.size(), text.size() - open.size() - close.size())
               : text;
}

class ClaudeReader : public HistoryReader {
public:
    ClaudeReader(const Scrubber &scrubber, CallSink sink)
        : m_scrubber(scrubber)
        , m_sink(std::move(sink))
    {
    }

    Result<> read(json::Value record) override
    {
        if (!record.object())
            return invalid("is " + std::string(record.typeName()) + ", not a transcript record");
        // A subagent's records appear again, wrapped, among its parent's progress records.
        const bool wrapped = record["type"].text() == "progress";
        const json::Value &inner = wrapped ? record["data"]["message"] : record;
        const std::string_view subagent = (wrapped ? record["data"] : record)["agentId"].text();

        Result<> outcome;
        for (const json::Value &block : inner["message"]["content"].items()) {
            const std::string_view type = block["type"].text();
            if (type == "tool_result") {
                readResult(block, inner);
            } else if (type == "tool_use") {
                if (Result<> call = readCall(block, inner, record, subagent); !call)
                    outcome = std::move(call);
            }
        }
        return outcome;
    }

    void finish() override
    {
        while (!m_waiting.empty())
            release(m_waiting.begin());
    }

private:
    Result<> readCall(const json::Value &block, const json::Value &inner, const json::Value &envelope,
                      std::string_view subagent)
    {
        if (trimmed(block["name"].text()).empty())
            return invalid("a tool call has no name");
        const auto time = parseTimestamp((inner.find("timestamp") ? inner : envelope)["timestamp"].text());
        if (!time)
            return invalid("a tool call has no readable timestamp");

        ToolIdentity tool = identifyClaudeTool(block["name"].text());
        Entry entry{
            .time = *time,
            .source = "import",
            .caller = "claude",
            .subagent = known(subagent),
            .session = known(envelope["sessionId"].text()),
            .skill = known(
                (tool.function == "Skill" ? block["input"]["skill"] : inner["attributionSkill"]).text()),
            .target = known(tool.target),
            .function = std::move(tool.function),
            .callId = known(block["id"].text()),
            .targetTags = m_scrubber.json(tool.targetTags),
            .cwd = known(envelope["cwd"].text()),
            .input = m_scrubber.json(block["input"])};
        m_scrubber.scrub(entry);
        if (!entry.callId)
            m_sink({std::move(entry), ImportedCall::Match::ByContent});
        else if (findWaiting(*entry.callId) == m_waiting.end())
            m_waiting.push_back(std::move(entry));

        // A result that comes later than this is matched in the store instead.
        constexpr std::size_t maxWaiting = 64;
        if (m_waiting.size() > maxWaiting)
            release(m_waiting.begin());
        return {};
    }

    void readResult(const json::Value &block, const json::Value &record)
    {
        std::string id(block["tool_use_id"].text());
        if (id.empty())
            return;
        m_scrubber.scrub(id);
        const auto waiting = findWaiting(id);
        Entry late{.callId = id};
        Entry &entry = waiting == m_waiting.end() ? late : *waiting;

        json::Value content = resultContent(block["content"]);
        if (block["is_error"].isTrue()) {
            const bool rejected = record["toolDenialKind"].string()
                                  || content.text().starts_with("The user doesn't want to proceed");
            entry.status = rejected ? Status::Denied : Status::Error;
            entry.exitCode = exitCodeIn(content.text());
        } else {
            entry.status = Status::Ok;
        }
        if (entry.status != Status::Ok && content.string()) {
            entry.error = withoutErrorTags(content.text());
            m_scrubber.scrub(*entry.error);
        } else {
            entry.result = m_scrubber.json(std::move(content));
        }
        // The gap between the two timestamps would include any wait for permission, so it is not used.
        const json::Value &details = record["toolUseResult"];
        entry.durationMs =
            (details.find("durationMs") ? details["durationMs"] : details["totalDurationMs"]).integer();

        if (waiting == m_waiting.end())
            m_sink({std::move(late), ImportedCall::Match::OutcomeOnly});
        else
            release(waiting);
    }

    std::deque<Entry>::iterator findWaiting(const std::string &id)
    {
        return std::ranges::find_if(m_waiting, [&](const Entry &entry) { return entry.callId == id; });
    }

    void release(const std::deque<Entry>::iterator &call)
    {
        m_sink({std::move(*call)});
        m_waiting.erase(call);
    }

    const Scrubber &m_scrubber;
    CallSink m_sink;
    std::deque<Entry> m_waiting;
};

bool isClaudeRecord(const json::Value &record)
{
    const std::string_view type = record["type"].text();
    const bool hasEnvelope =
        record.find("sessionId") || record.find("uuid") || record.find("leafUuid") || record.find("snapshot");
    return (!type.empty() && hasEnvelope)
           || ((type == "user" || type == "assistant") && record["message"].find("content"));
}

} // namespace

HistoryFormat claudeHistoryFormat()
{
    return {"Claude Code transcript", isClaudeRecord,
            [](const Scrubber &scrubber, CallSink sink) -> std::unique_ptr<HistoryReader> {
                return std::make_unique<ClaudeReader>(scrubber, std::move(sink));
            }};
}

} // namespace tw
