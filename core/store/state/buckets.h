#pragma once

#include "core/policy/memory/callmemory.h"
#include "core/store/storeview.h"

#include <map>

namespace tw {

/// The calls that count, by bucket and time. A large bucket has running totals, so that asking costs the same
/// however many calls it holds. It lives for one write transaction, which ends with save().
class Buckets : public StoreView {
public:
    using StoreView::StoreView;

    /// A call that is there already is counted once.
    Result<> put(std::int64_t bucket, const CountedCall &call, const Counter &counter);
    Result<> remove(std::int64_t bucket, const CountedCall &call);

    Result<bool> isEmpty(std::int64_t bucket);
    /// Of the calls in the counter's window at that time. Those with a time still to come count too, as after
    /// a clock steps back.
    Result<Totals> totals(std::int64_t bucket, const Counter &counter, Timestamp time);
    Result<> each(std::int64_t bucket, const TimeSpan &times, bool newestFirst,
                  const std::function<bool(const CountedCall &)> &visit);

    Result<> save();

private:
    struct Running {
        Totals totals;
        Timestamp start;
        Timestamp oldest; ///< No call of the totals is older, so the start can move up to here for nothing.
        bool isStored = false;
        bool hasChanged = false;
    };

    /// By the length of the window, with 0 for none.
    using RunningTotals = std::map<std::int64_t, Running>;

    Result<RunningTotals *> runningTotalsOf(std::int64_t bucket);
    Result<> adjust(std::int64_t bucket, const CountedCall &call, int sign);

    std::unordered_map<std::int64_t, RunningTotals> m_running;
};

} // namespace tw
