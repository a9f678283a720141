#pragma once

#include "core/policy/memory/counters.h"

#include <map>
#include <queue>

namespace tw {

/// When it became known that a call has a status.
struct StatusChange {
    Timestamp time;
    std::string_view status;
};

/// A memory that is held in memory, for going through calls in order of time: a replay, or a test.
class RecentCalls final : public CallMemory {
public:
    /// The counters must outlive it.
    explicit RecentCalls(const Counters &counters)
        : m_counters(counters)
    {
    }

    /// For the next call to be decided. Time only goes forward.
    void advanceTo(Timestamp time);

    struct LetThrough {
        EntryId row{};
        Timestamp time;
        std::span<const StatusChange> statuses; ///< In order. Before the first, it is running.
        bool isSure = true;
        std::string session; ///< As clear() will name it.
    };
    void add(const LetThrough &call, const CountMarks &marks);
    /// Forgets a session's calls, for the counters that go by session.
    void clear(const std::string &session, Timestamp time);

    Timestamp time() const override { return m_time; }
    Totals totals(const Counter &counter, std::int64_t bucket) override;
    void each(const Counter &counter, std::int64_t bucket, bool newestFirst,
              const std::function<bool(const CountedCall &)> &visit) override;

private:
    struct Bucket {
        std::map<std::pair<Timestamp, EntryId>, CountedCall> calls;
        Totals totals;
    };

    struct Session {
        std::int64_t clears = 0;
        Timestamp clearedAt;
        std::vector<std::int64_t> buckets;
    };

    struct Change {
        Timestamp due;
        bool removes = false;
        std::int64_t bucket = 0;
        CountedCall call;
        Session *session = nullptr; ///< If its counter goes by session.
        std::int64_t clearsBefore = 0;

        bool operator<(const Change &other) const
        {
            return std::pair(due, !removes) > std::pair(other.due, !other.removes);
        }
    };

    void apply(const Change &change);
    void schedule(const LetThrough &call, const Counter &counter, const CountMark &mark, Timestamp first,
                  Timestamp last);

    const Counters &m_counters;
    Timestamp m_time = Timestamp::min();
    std::unordered_map<std::int64_t, Bucket> m_buckets;
    std::unordered_map<std::string, Session> m_sessions;
    std::priority_queue<Change> m_changes; ///< The soonest on top.
};

} // namespace tw
