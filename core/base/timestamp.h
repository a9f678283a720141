#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace tw {

using Milliseconds = std::chrono::milliseconds;
using Timestamp = std::chrono::sys_time<Milliseconds>;

constexpr std::int64_t toMilliseconds(Timestamp time)
{
    return time.time_since_epoch().count();
}

constexpr Timestamp fromMilliseconds(std::int64_t sinceEpoch)
{
    return Timestamp(Milliseconds(sinceEpoch));
}

/// Both ends are included. By default it is all of time.
struct TimeSpan {
    Timestamp first = Timestamp::min();
    Timestamp last = Timestamp::max();

    /// What both have; `first` is after `last` if that is nothing.
    TimeSpan operator&(const TimeSpan &other) const
    {
        return {std::max(first, other.first), std::min(last, other.last)};
    }
    bool operator==(const TimeSpan &) const = default;
};

/// RFC 3339 in UTC with milliseconds: "2026-02-10T21:54:58.190Z".
std::string formatTimestamp(Timestamp time);

enum class Zone { Local, Utc };

/// "2026-02-10 22:54:58", for people.
std::string formatClockTime(Timestamp time, Zone zone);

/// Reads RFC 3339 and its usual relatives: a space for the T, no seconds, a date alone.
/// A time without an offset is taken to be in `assumed`; with no zone to assume it is not read.
std::optional<Timestamp> parseTimestamp(std::string_view text, std::optional<Zone> assumed = std::nullopt);

/// Reads "90s", "15m", "3h", "2d" or "4w".
std::optional<Milliseconds> parseAge(std::string_view text);

/// "850 ms", "1.2 s", "3 min 5 s"
std::string formatDuration(Milliseconds duration);

} // namespace tw
