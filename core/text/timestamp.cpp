#include "core/text/timestamp.h"

#include "core/text/strings.h"

#include <QDateTime>

#include <array>
#include <cstdio>

namespace tw {
namespace {

namespace chrono = std::chrono;

/// Consumes a timestamp from left to right. QDateTime::fromString alone would halve the import rate.
struct TimestampScanner {
    std::string_view rest;
    bool failed = false;

    bool atDigit() const { return !rest.empty() && rest.front() >= '0' && rest.front() <= '9'; }

    bool skip(std::string_view anyOf)
    {
        if (rest.empty() || anyOf.find(rest.front()) == std::string_view::npos)
            return false;
        rest.remove_prefix(1);
        return true;
    }

    void expect(std::string_view anyOf) { failed |= !skip(anyOf); }

    int digits(int count, int largest)
    {
        int value = 0;
        for (; count > 0 && atDigit(); --count, rest.remove_prefix(1))
            value = value * 10 + (rest.front() - '0');
        failed |= count > 0 || value > largest;
        return value;
    }

    Milliseconds timeOfDay()
    {
        Milliseconds time = chrono::hours(digits(2, 23));
        expect(":");
        time += chrono::minutes(digits(2, 59));
        if (skip(":"))
            time += chrono::seconds(std::min(digits(2, 60), 59));
        if (skip(".,")) {
            failed |= !atDigit();
            for (int scale = 100; atDigit(); scale /= 10)
                time += Milliseconds(scale * digits(1, 9));
        }
        return time;
    }

    std::optional<chrono::minutes> offset()
    {
        skip(" ");
        if (rest == "UTC" || rest == "Z" || rest == "z") {
            rest = {};
            return chrono::minutes(0);
        }
        const bool west = rest.starts_with('-');
        if (!skip("+-"))
            return std::nullopt;
        chrono::minutes total = chrono::hours(digits(2, 23));
        if (skip(":") || atDigit())
            total += chrono::minutes(digits(2, 59));
        return west ? -total : total;
    }
};

} // namespace

Timestamp now()
{
    return chrono::floor<Milliseconds>(chrono::system_clock::now());
}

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
    TimestampScanner scanner{trimmed(text)};
    const int year = scanner.digits(4, 9999);
    scanner.expect("-");
    const int month = scanner.digits(2, 12);
    scanner.expect("-");
    const int day = scanner.digits(2, 31);
    const Milliseconds clock = scanner.skip("Tt ") ? scanner.timeOfDay() : Milliseconds(0);
    const auto offset = scanner.offset();

    const auto date = chrono::year(year) / month / day;
    if (scanner.failed || !scanner.rest.empty() || !date.ok() || (!offset && !assumed))
        return std::nullopt;
    const Timestamp asUtc = chrono::sys_days(date) + clock;
    if (offset || assumed == Zone::Utc)
        return asUtc - offset.value_or(chrono::minutes(0));

    // An hour that daylight saving skips does not exist; it then reads with that day's first offset.
    const QDate localDate(year, month, day);
    const QDateTime local(localDate, QTime::fromMSecsSinceStartOfDay(int(clock.count())));
    return asUtc - chrono::seconds((local.isValid() ? local : localDate.startOfDay()).offsetFromUtc());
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

std::string formatAge(Timestamp time, Timestamp reference)
{
    const auto minutes = std::chrono::floor<std::chrono::minutes>(reference - time).count();
    if (minutes < 1)
        return "just now";
    if (minutes < 60)
        return std::to_string(minutes) + " min ago";
    return (minutes / 60 < 48 ? counted(minutes / 60, "hour") : counted(minutes / 60 / 24, "day")) + " ago";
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
