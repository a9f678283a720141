#include "core/store/trail/fallbacklog.h"

#include "core/audit/entryformat.h"
#include "core/json/parse.h"
#include "core/platform/clock.h"
#include "core/platform/textreader.h"

#include <QRandomGenerator>

namespace tw {
namespace {

constexpr std::int64_t maxFallbackLogBytes = 16 << 20;
constexpr std::int64_t preallocatedBytes = 256 << 10;
constexpr std::size_t maxFallbackFieldBytes = 4096;

} // namespace

std::string FallbackSummary::describe() const
{
    return (isFull ? "At least " : "") + counted(calls, "call") + " could not be recorded"
           + (calls == 1 ? ", " : ", the last ") + formatAge(lastTime) + ": " + lastCause;
}

void FallbackLog::preallocate() const
{
    tw::preallocate(m_path, preallocatedBytes);
}

std::string FallbackLog::lineOf(Entry entry)
{
    // Import tells equal calls in the same millisecond apart by their ids.
    entry.id = EntryId(QRandomGenerator::system()->generate());
    visitFields(entry, []<class T>(std::string_view, T &field) {
        if constexpr (std::same_as<T, std::string>) {
            field = shortened(field, maxFallbackFieldBytes);
        } else if constexpr (std::same_as<T, OptionalText>) {
            if (field)
                field = shortened(*field, maxFallbackFieldBytes);
        } else if constexpr (std::same_as<T, std::optional<JsonText>>) {
            if (field && field->text.size() > maxFallbackFieldBytes)
                field.reset();
        }
    });
    // The line feed in front ends a line that a full disk has cut off.
    return '\n' + toJsonLine(entry) + '\n';
}

void FallbackLog::append(std::string_view line) const
{
    appendDurably(m_path, line, maxFallbackLogBytes);
}

std::int64_t FallbackLog::size() const
{
    return statusOfFile(m_path).size;
}

std::optional<FallbackSummary> FallbackLog::summary() const
{
    const std::string text = readTextFile(m_path, 2 * maxFallbackLogBytes).value_or("");
    FallbackSummary summary{.isFull = std::ssize(text) >= maxFallbackLogBytes};
    std::string_view last;
    for (const std::string_view line : splitLines(text)) {
        summary.calls += line.empty() ? 0 : 1;
        last = line.ends_with('}') ? line : last;
    }
    const json::Value call = json::parseStored(last).value_or(json::Value());
    summary.lastTime = parseTimestamp(call["time"].text()).value_or(now());
    summary.lastCause = call["reason"].text();
    return summary.calls > 0 ? std::optional(summary) : std::nullopt;
}

Result<bool> FallbackLog::clearIfSizeIs(std::int64_t bytes) const
{
    Result<bool> isCleared = truncateIfSizeIs(m_path, bytes);
    preallocate();
    return isCleared;
}

} // namespace tw
