#include "core/agents/cursor/cursor.h"
#include "core/agents/histories/pairingreader.h"
#include "core/agents/toolkind.h"

#include <QDateTime>
#include <QRegularExpression>

#include <filesystem>

using namespace Qt::StringLiterals;

namespace tw {
namespace {

/// From `<timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC-5)</timestamp>`.
std::optional<Timestamp> timeOfPrompt(std::string_view text)
{
    static const QRegularExpression tag(uR"(<timestamp>\w+, (.+?) \(UTC(?:([+-])(\d+)(?::(\d+))?)?\))"_s);
    const QRegularExpressionMatch found =
        tag.match(QString::fromUtf8(QByteArrayView(firstBytes(text, 2000))));
    QDateTime time = QLocale::c().toDateTime(found.captured(1), u"MMM d, yyyy, h:mm AP"_s);
    time.setOffsetFromUtc((found.captured(2) == u"-" ? -60 : 60)
                          * (60 * found.captured(3).toInt() + found.captured(4).toInt()));
    return time.isValid() ? std::optional(fromMilliseconds(time.toMSecsSinceEpoch())) : std::nullopt;
}

/// Its calls have no id, result or time. Each gets its place in the file as an id, and the time of its
/// prompt.
class CursorReader : public PairingReader {
public:
    explicit CursorReader(const HistoryContext &given)
        : PairingReader(given)
        , m_time(given.fileTime)
    {
        const std::filesystem::path path(given.path);
        const bool isSubagent = path.parent_path().filename() == "subagents";
        m_origin.session = isSubagent ? path.parent_path().parent_path().filename() : path.stem();
        m_origin.subagent = isSubagent ? path.stem() : "";
    }

    Result<> read(json::Value record) override
    {
        if (!record.isObject())
            return invalid("is " + std::string(record.typeName()) + ", not a record of a Cursor session");
        const json::Value &content = record["message"]["content"];
        for (const json::Value &block :
             record["role"] == "user" ? content.items() : std::span<const json::Value>())
            m_time = timeOfPrompt(block["text"].text()).value_or(m_time);
        if (record["role"] == "user")
            addPrompt(m_origin, content, nextTime());
        else
            addText(m_origin, content, nextTime(), record["type"] == "turn_ended");
        Result<> outcome;
        for (const json::Value &block : content.items()) {
            if (block["type"] != "tool_use")
                continue;
            Call call = m_origin;
            call.input = block["input"];
            identifyTool(call, block["name"].text());
            if (call.function == "CallMcpTool") {
                identifyMcpTool(call, block["input"]["server"].text(), block["input"]["toolName"].text());
                call.input = block["input"]["arguments"];
            }
            call.callId = (call.subagent.empty() ? call.session : call.subagent) + ImportedCall::madeUpIdMark
                          + std::to_string(++m_count);
            keepFirstFailure(outcome,
                             addUnnumberedCall(std::move(call), nextTime(),
                                               {m_time - std::chrono::days(1), m_time + std::chrono::days(1)},
                                               {Status::NoResult}));
        }
        return outcome;
    }

    json::Value position() const override
    {
        return json::Object{{"time", toMilliseconds(m_time)}, {"calls", m_count}, {"ticks", m_ticks}};
    }

    bool resume(const json::Value &position) override
    {
        if (!position.isObject())
            return false;
        m_time = fromMilliseconds(position["time"].integer().value_or(0));
        m_count = position["calls"].integer().value_or(0);
        m_ticks = position["ticks"].integer().value_or(0);
        return true;
    }

private:
    /// A millisecond each keeps the rows in order.
    CallTime nextTime() { return {m_time + Milliseconds(++m_ticks), true}; }

    Call m_origin{.caller = "cursor"};
    Timestamp m_time;
    std::int64_t m_count = 0;
    std::int64_t m_ticks = 0;
};

} // namespace

std::unique_ptr<HistoryReader> cursorHistoryReader(const json::Value &firstRecord,
                                                   const HistoryContext &context)
{
    const bool fits = firstRecord["role"].isString() && firstRecord["message"]["content"].isArray();
    return fits ? std::make_unique<CursorReader>(context) : nullptr;
}

} // namespace tw
