#pragma once

#include "core/base/ids.h"
#include "core/policy/conditions/compiledcondition.h"
#include "core/policy/memory/decimal.h"
#include "core/policy/memory/lookback.h"

#include <functional>

namespace tw {

/// What one lookback counts, made ready for calls. Lookbacks that differ only in their limit share one.
struct Counter {
    std::int64_t key = 0; ///< A hash of what it counts but for how long, and so the same under later rules.
    std::int64_t windowKey = 0; ///< Joined to a bucket, it keeps counters with one key and two windows apart.
    const Lookback *lookback = nullptr;
    std::optional<Milliseconds> window;
    /// Counting a call leads to a stricter answer, so it looks as deep into a call as a deny policy does.
    bool restricts = false;
    Strings functions;
    Strings targetTags;
    std::vector<std::unique_ptr<const CompiledCondition>> conditions;
    PartsWanted wanted{.commands = false};
    bool isAboutParts = false;
    bool isLongest = true; ///< No other counter with its key has a longer window.

    /// The earliest time that counts for a call at this one.
    Timestamp startFor(Timestamp time) const
    {
        return window ? time - *window + Milliseconds(1) : Timestamp::min();
    }
    bool takesStatus(std::string_view status) const
    {
        return lookback->statuses.empty() || std::ranges::count(lookback->statuses, status) > 0;
    }
};

/// What a call is to one counter.
struct CountMark {
    std::int64_t bucket = 0; ///< The calls that are added up together: those of one session, say.
    Truth counts = Truth::No; ///< If it is let through.
    std::optional<Decimal> amount; ///< For a count, how many more of its commands count besides the first.
};

/// One mark for each of the rules' counters.
using CountMarks = std::vector<CountMark>;

struct CountedCall {
    Timestamp time;
    EntryId row{};
    bool isSure = true;
    std::optional<Decimal> amount;
};

/// Of the calls that surely count, and of those that may.
struct Totals {
    std::int64_t sure = 0;
    std::int64_t possible = 0;
    std::int64_t withoutAmount = 0;
    Decimal sureSum;
    Decimal possibleSum;

    /// `sign` is 1, or -1 to take the call out again.
    void add(const CountedCall &call, int sign)
    {
        sure += call.isSure ? sign : 0;
        possible += sign;
        withoutAmount += call.amount ? 0 : sign;
        if (!call.amount)
            return;
        const bool areEqual = sureSum.text() == possibleSum.text();
        possibleSum = sign > 0 ? possibleSum + *call.amount : possibleSum - *call.amount;
        if (call.isSure)
            sureSum = areEqual ? possibleSum : sign > 0 ? sureSum + *call.amount : sureSum - *call.amount;
    }
};

/// The calls that were let through before the one that is being decided.
class CallMemory {
public:
    virtual ~CallMemory() = default;

    /// The time of the call that is being decided.
    virtual Timestamp time() const = 0;
    /// Of those within the counter's window.
    virtual Totals totals(const Counter &counter, std::int64_t bucket) = 0;
    /// Visits the same calls until `visit` returns false.
    virtual void each(const Counter &counter, std::int64_t bucket, bool newestFirst,
                      const std::function<bool(const CountedCall &)> &visit) = 0;
};

} // namespace tw
