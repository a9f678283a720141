#pragma once

#include "core/audit/actor.h"
#include "core/audit/countnote.h"
#include "core/store/state/buckets.h"

#include <map>

namespace tw {

/// The memory of the gate: it follows the trail, and counts each call that was let through for the counters
/// of today's rules. It lives for one write transaction, which ends with save().
class CountStore final : public StoreView, public CallMemory {
public:
    CountStore(Store &store, const Decider &decider)
        : StoreView(store)
        , m_decider(decider)
        , m_buckets(store)
    {
    }

    /// Makes ready for deciding this call, which has not been recorded yet. It takes in one batch of rows,
    /// and returns false if more are left.
    Result<bool> catchUpFor(const Entry &call);
    /// Counts the call that was just decided, which spares reading its row back.
    Result<> takeNew(const Entry &row, const CountNote &note);
    /// A call that already has a row does not come before itself.
    void leaveOut(const Entry &ownRow);
    /// A failure to read the counts. A decision that has used them is then void.
    const std::optional<Error> &failure() const { return m_failure; }
    Result<> save();
    /// Counts rows that are about to be pruned, so that they go on counting, and saves.
    Result<> keep(std::span<const EntryId> rows);

    Timestamp time() const override { return m_time; }
    Totals totals(const Counter &counter, std::int64_t bucket) override;
    void each(const Counter &counter, std::int64_t bucket, bool newestFirst,
              const std::function<bool(const CountedCall &)> &visit) override;

    /// Makes it quick to find a session's rows. Only a store with a rule that needs that pays for it.
    static Result<> indexSessions(Store &store);
    /// Records that a session starts afresh, or with no session, the calls of an agent that have none.
    static Result<> clear(Store &store, const Actor &actor, const OptionalText &session,
                          const OptionalText &agent);
    /// Drops all counts, so that the next call works them out from the trail.
    static Result<> recount(Store &store, const Actor &actor);
    /// Drops the counts that have long left their windows.
    Result<> dropExpired();

private:
    /// How far the trail has been followed: for one session's counters, or for all the others.
    struct Cursor {
        RecordNumber reached = 0;
        Timestamp since; ///< The counts are whole for calls from this time on.
        EntryId clearedBy{};
        bool hasMoved = false;
    };

    Result<Cursor *> cursorOf(const std::string &name, bool isOfSession);
    Result<bool> follow(const Entry &call, bool isOfSession);
    Result<> take(const Entry &row, const CountNote &note, bool isAmended, bool isOfSession, Cursor &cursor);
    Result<bool> cameBefore(const Entry &call, const CountNote &note, EntryId clearing);

    const Decider &m_decider;
    Buckets m_buckets;
    std::map<std::string, Cursor> m_cursors;
    Timestamp m_time;
    EntryId m_clearedBy{}; ///< Of the session of the call that is being decided.
    std::optional<std::pair<Timestamp, EntryId>> m_ownRow;
    std::optional<Error> m_failure;
};

} // namespace tw
