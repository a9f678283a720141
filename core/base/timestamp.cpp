#include "core/base/timestamp.h"

#include "core/base/strings.h"
#include "core/base/unicode.h"

#include <QDateTime>
#include <QRegularExpression>

#include <array>
#include <cstdio>

namespace tw {

namespace chrono = std::chrono;
using namespace Qt::StringLiterals;

std::string formatTimestamp(Timestamp time)
{
    const auto day = chrono::floor<chrono::days>(time);
    const chrono::year_month_day date(day);
    const chrono::hh_mm_ss clock(time - day);
    std::array<char, 96> text{};
    std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02d.%03dZ", int(date.year()),
                  unsigned(date.month()), unsigned(date.day()), int(clock.hours().count()),
                  int(clock.minutes().count()), int(clock.seconds().count()),
                  int(clock.subseconds().count()));
    return text.data();
}

std::string formatClockTime(Timestamp time, Zone zone)
{
    if (zone == Zone::Local)
        time += chrono::seconds(QDateTime::fromMSecsSinceEpoch(toMilliseconds(time)).offsetFromUtc());
    return formatTimestamp(time).substr(0, 19).replace(10, 1, " ");
}

std::optional<Timestamp> parseTimestamp(std::string_view text, std::optional<Zone> assumed)
{
    if (text.empty())
        return std::nullopt;
    // Qt alone would take other separators and 24:00, and round where this cuts.
    static const QRegularExpression form(
        uR"(^(\d{4}-\d\d-\d\d)(?:[T ]((?!24)\d\d:\d\d(?::\d\d)?)(?:([.,]\d{1,3})\d*)?)? ?(?:(Z|UTC)|([+-]\d\d(?::?\d\d)?))?$)"_s,
        QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch parts = form.match(toQString(trimmed(text)));
    const bool hasZone = parts.hasCaptured(4) || parts.hasCaptured(5);
    if (!parts.hasMatch() || (!hasZone && !assumed))
        return std::nullopt;
    const QDateTime time = QDateTime::fromString(
        parts.captured(1) + u'T' + (parts.hasCaptured(2) ? parts.captured(2) : u"00:00"_s) + parts.captured(3)
            + (parts.hasCaptured(5) ? parts.captured(5) : u"Z"_s),
        Qt::ISODateWithMs);
    if (!time.isValid())
        return std::nullopt;
    const Timestamp stated = fromMilliseconds(time.toMSecsSinceEpoch());
    if (hasZone || assumed == Zone::Utc)
        return stated;

    // An hour that daylight saving skips does not exist; it then reads with that day's first offset.
    const QDateTime local(time.date(), time.time());
    return stated - chrono::seconds((local.isValid() ? local : time.date().startOfDay()).offsetFromUtc());
}

std::optional<Milliseconds> parseAge(std::string_view text)
{
    constexpr std::string_view units = "smhdw";
    constexpr std::array<std::int64_t, 5> seconds{1, 60, 3600, 86'400, 604'800};
    const std::size_t unit = text.empty() ? std::string_view::npos : units.find(text.back());
    if (unit == std::string_view::npos)
        return std::nullopt;
    const auto count = parseInteger(text.substr(0, text.size() - 1));
    if (!count || *count < 0 || *count > 1'000'000'000)
        return std::nullopt;
    return chrono::seconds(*count * seconds.at(unit));
}

std::string formatDuration(Milliseconds duration)
{
    const auto ms = duration.count();
    if (ms < 1000)
        return std::to_string(ms) + " ms";
    if (ms < 60'000)
        return std::to_string(ms / 1000) + '.' + std::to_string(ms / 100 % 10) + " s";
    if (ms < 3'600'000)
        return std::to_string(ms / 60'000) + " min " + std::to_string(ms / 1000 % 60) + " s";
    return std::to_string(ms / 3'600'000) + " h " + std::to_string(ms / 60'000 % 60) + " min";
}

} // namespace tw
