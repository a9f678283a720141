#include "core/agents/histories/pairingreader.h"
#include "core/agents/histories/responseitems.h"
#include "core/agents/knownagent.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

#include <filesystem>

namespace tw {
namespace {

/// RFC 3339, a local time without a zone, or seconds or milliseconds since 1970.
std::optional<Timestamp> loggedTime(const json::Value &record)
{
    for (const std::string_view key : {"timestamp", "created_at", "created", "session_start"}) {
        if (const double since = record[key].isNumber() ? record[key].number()->toDouble() : 0;
            since > 0 && since < 1e14)
            return fromMilliseconds(std::int64_t(since * (since < 1e11 ? 1000 : 1)));
        if (const auto time = parseTimestamp(record[key].text(), Zone::Local))
            return time;
    }
    return std::nullopt;
}

/// Messages as OpenAI's and Anthropic's APIs have them, alone or in requests and responses.
class MessageLogReader : public PairingReader {
public:
    explicit MessageLogReader(const HistoryContext &given)
        : PairingReader(given)
        , m_origin{.session = std::filesystem::path(given.path).stem()}
        , m_time(given.fileTime, true)
    {
    }

    Result<> read(json::Value record) override
    {
        if (!record.isObject())
            return invalid("is " + std::string(record.typeName()) + ", not a message");
        return readRecord(record);
    }

    json::Value position() const override
    {
        return json::Object{{"agent", m_origin.caller},
                            {"session", m_origin.session},
                            {"subagent", m_origin.subagent},
                            {"cwd", m_origin.cwd},
                            {"calls", m_callsWithoutId},
                            {"time", m_time.isApproximate
                                         ? json::Value()
                                         : toMilliseconds(m_time.time.value_or(Timestamp()))}};
    }

    /// It reads on until it has met the record that shows whose log this is.
    bool resume(const json::Value &position) override
    {
        if (position["agent"] != m_origin.caller)
            return false;
        m_origin.session = position["session"].text();
        m_origin.subagent = position["subagent"].text();
        m_origin.cwd = position["cwd"].text();
        m_callsWithoutId = position["calls"].integer().value_or(0);
        if (const std::optional<std::int64_t> time = position["time"].integer())
            m_time = std::optional(fromMilliseconds(*time));
        return true;
    }

private:
    Result<> readRecord(const json::Value &record)
    {
        if (const std::optional<Timestamp> stated = loggedTime(record))
            m_time = stated;
        if (record["session_id"].isString()) {
            m_origin.session = record["session_id"].text();
            m_origin.subagent = record["subagent"].text();
        }
        for (const KnownAgent *agent : knownAgents()) {
            if (auto dialect = m_origin.caller.empty() ? agent->messageDialectOf(record) : std::nullopt) {
                m_origin.caller = agent->about.id;
                m_dialect = std::move(*dialect);
            }
        }
        if (record["model_config"]["cwd"].isString())
            m_origin.cwd = record["model_config"]["cwd"].text();

        // In a log that no agent is known to have written, nothing tells what a person typed from what a
        // program sent.
        if (!m_origin.caller.empty() && record["role"] == "user")
            addPrompt(m_origin, record["content"], timeOfMessage(record));
        else if (!m_origin.caller.empty() && record["role"] == "assistant")
            addText(m_origin, record["content"], timeOfMessage(record));
        Result<> outcome = readItem(record);
        for (const std::string_view key : {"messages", "input", "output", "choices"}) {
            for (const json::Value &inner : record[key].items())
                keepFirstFailure(outcome, readRecord(key == "choices" ? inner["message"] : inner));
        }
        for (const json::Value &block : record["content"].items())
            keepFirstFailure(outcome, readBlock(block));
        for (const json::Value &toolCall : record["tool_calls"].items()) {
            const json::Value &body = toolCall.find("custom")     ? toolCall["custom"]
                                      : toolCall.find("function") ? toolCall["function"]
                                                                  : toolCall;
            keepFirstFailure(outcome,
                             add(body["name"].text(), toolCall["id"].text(),
                                 decodedArguments(body.find("input") ? body["input"] : body["arguments"])));
        }
        if (const json::Value &legacy = record["function_call"]; legacy.isObject())
            keepFirstFailure(outcome, add(legacy["name"].text(), {}, decodedArguments(legacy["arguments"])));
        if (record["role"] == "function")
            addReport(std::to_string(m_callsWithoutId), reportOfOutput(record["content"]));
        if (record["role"] == "tool")
            addReport(std::string(record["tool_call_id"].text()), m_dialect.readResult(record["content"]));
        return outcome;
    }

    CallTime timeOfMessage(const json::Value &message) const { return {m_time.time, !loggedTime(message)}; }

    Result<> readItem(const json::Value &item)
    {
        if (const std::optional<Call> call = callOfResponseItem(item, m_origin))
            TW_TRY(addCall(*call, m_time, matchFor(*call)));
        if (std::optional<ToolReport> report = reportOfResponseItem(item))
            addReport(idOfResponseItem(item), std::move(*report));
        return {};
    }

    Result<> readBlock(const json::Value &block)
    {
        const std::string_view type = block["type"].text();
        if (type.ends_with("tool_result")) {
            const json::Value content = joinedText(block["content"]);
            addReport(std::string(block["tool_use_id"].text()),
                      block["is_error"].isTrue() ? reportOfFailure(content) : reportOfOutput(content));
        }
        return type.ends_with("tool_use") ? add(block["name"].text(), block["id"].text(), block["input"])
                                          : Result<>();
    }

    Result<> add(std::string_view name, std::string_view id, json::Value input)
    {
        Call call = m_origin;
        m_dialect.identify(call, name);
        // Its place in the log is the only thing that stays the same as the log grows.
        call.callId = id.empty() ? std::to_string(++m_callsWithoutId) : id;
        call.input = std::move(input);
        const ImportedCall::Match match = matchFor(call);
        return addCall(std::move(call), m_time, match);
    }

    Call m_origin;
    CallTime m_time;
    MessageDialect m_dialect{[](Call &call, std::string_view name) { identifyUnderscoredTool(call, name); },
                             [](const json::Value &content) { return reportOfOutput(joinedText(content)); }};
    std::int64_t m_callsWithoutId = 0;
};

bool isLoggedMessage(const json::Value &record)
{
    if (isOneOf(record["role"].text(), {"system", "developer", "user", "assistant", "tool", "session_meta"}))
        return record.find("content") || record.find("tool_calls") || record.find("function_call");
    return isOneOf(record["type"].text(),
                   {"function_call", "custom_tool_call", "shell_call", "apply_patch_call"});
}

} // namespace

std::unique_ptr<HistoryReader> messageLogReader(const json::Value &firstRecord, const HistoryContext &context)
{
    bool fits = isLoggedMessage(firstRecord);
    for (const std::string_view key : {"messages", "input", "output", "choices"})
        fits |= std::ranges::any_of(firstRecord[key].items(), [](const json::Value &inner) {
            return isLoggedMessage(inner) || isLoggedMessage(inner["message"]);
        });
    return fits ? std::make_unique<MessageLogReader>(context) : nullptr;
}

} // namespace tw
