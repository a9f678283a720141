#include "core/store/trail/callsbefore.h"

#include "core/platform/clock.h"
#include "core/store/search/trail.h"
#include "core/store/sql/database.h"

namespace tw {

void remember(RecentCalls &memory, const Entry &row, const CountNote &note, const CountMarks &marks,
              Truth letThrough)
{
    if (row.kind == Kind::Admin)
        return memory.clear(sessionKeyOf(row), row.time);
    if (letThrough == Truth::No)
        return;
    // How a call would have ended that did not run is not known.
    const Status status = row.status == Status::Denied ? Status::NoResult : row.status;
    const StatusChange end{endOf(row, note), nameOf(status)};
    memory.add({row.id, note.letThroughAt.value_or(row.time),
                note.statuses.empty() || row.status == Status::Denied ? std::span(&end, 1)
                                                                      : std::span(note.statuses),
                letThrough == Truth::Yes, sessionKeyOf(row)},
               marks);
}

Result<RecentCalls> callsBefore(Store &store, const Decider &decider, const Entry &call,
                                const FileSystem &disk)
{
    const Counters &counters = decider.counters();
    RecentCalls memory(counters);
    Timestamp ofSession = Timestamp::max();
    Timestamp ofOthers = Timestamp::max();
    for (const Counter &counter : counters.all()) {
        Timestamp &start = counter.lookback->per == Per::Session ? ofSession : ofOthers;
        start = std::min(start, counter.startFor(call.time));
    }
    const bool isOwn = !call.machine;
    Sql &sql = isOwn ? databaseOf(store) : sqlOfTrail(store);
    const std::string rows =
        "SELECT id, time FROM entries WHERE (time, id) < (?, ?) AND time >= ? AND coalesce("
        + std::string(databaseOf(store).columnOrNull("machine")) + ", '') = ? AND "
        + (isOwn ? "? = ''" : "coalesce(\"user\", '') = ?") + " AND ";
    const SqlValue id = call.id == EntryId() ? SqlValue(std::numeric_limits<std::int64_t>::max()) : call.id;
    const std::string machine = call.machine.value_or("");
    const std::string user = isOwn ? "" : call.user.value_or("");
    TW_ASSIGN(
        const std::vector<EntryId> ids,
        counters.empty()
            ? std::vector<EntryId>()
            : sql.ids(rows + "kind = 'call' UNION " + rows
                          + (call.session ? "session = ?" : "session IS NULL AND ? = ''")
                          + " AND (kind = 'call' OR function = ? AND source <> 'import') ORDER BY time, id",
                      {call.time, id, ofOthers, machine, user, call.time, id, ofSession, machine, user,
                       call.session.value_or(""), clearAction}));
    TW_TRY((isOwn ? ownTrailOf(store) : trailOf(store))->eachWithoutOutput(ids, [&](const Entry &row) {
        const CountNote note = CountNote::in(row);
        memory.advanceTo(row.time);
        remember(memory, row, note, marksOfRow(decider, row, note, {now(), disk}), wasLetThrough(row, note));
        return Result<>();
    }));
    memory.advanceTo(call.time);
    return memory;
}

} // namespace tw
