#pragma once

#include "core/base/timestamp.h"
#include "core/policy/conditions/condition.h"

namespace tw {

/// Whose earlier calls count.
enum class Per { Session, Agent, Project, All };

template<>
struct EnumNames<Per> {
    static constexpr std::array<std::string_view, 4> names{"session", "agent", "project", "all"};
};

/// A policy's `after` or `unless_after`: what the calls before this one must add up to.
struct Lookback {
    // Which calls count. All of these must hold.
    bool onlySame = false; ///< This function, with these arguments.
    Strings functions;
    Strings targetTags;
    std::vector<Condition> when;
    Strings statuses;

    Per per = Per::Session;
    std::string within; ///< An age such as "24h"; empty for all of a session.
    std::int64_t count = 1;
    std::string sum; ///< An argument. With it, `over` takes the place of `count`.
    json::Value over;

    /// Errors name the member at fault.
    static Result<Lookback> fromJson(const json::Value &object);

    /// Each command of a line is a call to it. A command has no status, amount or arguments of its own.
    bool countsCommands() const { return statuses.empty() && sum.empty() && !onlySame; }
    std::optional<Milliseconds> window() const { return parseAge(within); }
    /// "there were at least 30 calls to targets tagged mcp:fs by this agent within 1m"
    std::string describe() const;

    bool operator==(const Lookback &) const = default;
};

/// Its regular expressions are left to the policy's own checks.
Result<> checkLookback(const Lookback &lookback);
json::Object toJson(const Lookback &lookback);

} // namespace tw
