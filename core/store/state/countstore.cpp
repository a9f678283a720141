#include "core/store/state/countstore.h"

#include "core/rules/localfacts.h"
#include "core/store/sql/database.h"
#include "core/store/team/membership.h"
#include "core/store/trail/ledger.h"

namespace tw {
namespace {

constexpr std::int64_t rowsPerCatchUp = 2000;

bool isPerSession(const Counter &counter)
{
    return counter.lookback->per == Per::Session;
}

/// A session that was cleared counts in new buckets.
std::int64_t storedBucket(const Counter &counter, std::int64_t bucket, EntryId clearedBy)
{
    return bucket + (isPerSession(counter) ? number(clearedBy) : 0);
}

/// The earliest time from which the session's counters, or the others, count a row. Nothing if there are
/// none.
std::optional<Timestamp> horizonOf(const Counters &counters, bool isOfSession, Timestamp since)
{
    std::optional<Timestamp> horizon;
    for (const Counter &counter : counters.all()) {
        if (isPerSession(counter) == isOfSession)
            horizon = std::min(horizon.value_or(Timestamp::max()), counter.startFor(since));
    }
    return horizon;
}

constexpr std::string_view countedColumns =
    "SELECT id, last_record, time, kind, status, decision, enforced, answered_by, counted_as FROM ";

Entry countedRowOf(const SqlRow &row)
{
    return {.id = EntryId(row.integer(0)),
            .kind = storedEnum<Kind>(row.text(3)).value_or(Kind::Call),
            .time = fromMilliseconds(row.integer(2)),
            .status = storedEnum<Status>(row.text(4)).value_or(Status::NoResult),
            .decision = storedEnum<Action>(row.text(5)),
            .enforced = row.integer(6) != 0,
            .answeredBy = known(row.text(7)),
            .countedAs = row.json(8)};
}

} // namespace

Result<> CountStore::indexSessions(Store &store)
{
    return databaseOf(store).execute(
        "CREATE INDEX IF NOT EXISTS entries_by_session ON entries (session, last_record)");
}

Result<> CountStore::clear(Store &store, const Actor &actor, const OptionalText &session,
                           const OptionalText &agent)
{
    TW_ASSIGN(const auto baseline, MembershipStore(store).baseline());
    if (baseline
        && std::ranges::any_of(baseline->rules.policies, &Policy::looksBackAtSession, &StoredPolicy::rule))
        return invalid(
            "the team's baseline looks back at sessions, so none can be cleared; start a new session");
    return store.transaction([&]() -> Result<> {
        TW_TRY(Ledger(store).appendAdmin(actor, clearAction, session.value_or(agent.value_or("")),
                                         json::Object{{"session", session}, {"agent", agent}}, session));
        return {};
    });
}

Result<> CountStore::recount(Store &store, const Actor &actor)
{
    TW_ASSIGN(const auto baseline, MembershipStore(store).baseline());
    if (baseline && std::ranges::any_of(baseline->rules.policies, &Policy::looksBack, &StoredPolicy::rule)) {
        TW_ASSIGN(const auto hasPruned,
                  databaseOf(store).integer("SELECT 1 FROM records WHERE pruned_by IS NOT NULL LIMIT 1"));
        if (hasPruned)
            return invalid("the team's baseline counts earlier calls, and a recount would forget those that "
                           "were pruned");
    }
    return store.transaction([&]() -> Result<> {
        for (const char *table : {"counted", "count_totals", "count_cursors"})
            TW_TRY(databaseOf(store).execute(std::string("DELETE FROM ") + table));
        TW_TRY(Ledger(store).appendAdmin(actor, "audit.recount", {}, json::Object()));
        return {};
    });
}

Result<> CountStore::keep(std::span<const EntryId> rows)
{
    std::map<std::string, Entry> sessions;
    TW_TRY(m_database.forEach(
        "SELECT DISTINCT session, caller FROM entries WHERE id IN (SELECT value FROM json_each(?))",
        {idList(rows)}, [&](const SqlRow &row) {
            const Entry call{.time = now(), .caller = known(row.text(1)), .session = known(row.text(0))};
            sessions.emplace(sessionKeyOf(call), call);
        }));
    for (const auto &[key, call] : sessions) {
        for (bool isCurrent = false; !isCurrent;) {
            TW_ASSIGN(isCurrent, catchUpFor(call));
        }
    }
    return save();
}

Result<> CountStore::dropExpired()
{
    const Timestamp longAgo = now() - std::chrono::days(1);
    // A rule's window may have grown since its calls were counted.
    for (const Counter &counter : m_decider.counters().all()) {
        if (counter.isLongest)
            TW_TRY(m_database.execute(
                "UPDATE counted SET expires = time + ? WHERE counter = ? AND expires < ?",
                {counter.window ? SqlValue(counter.window->count()) : SqlValue(), counter.key, longAgo}));
    }
    TW_TRY(m_database.execute(
        "DELETE FROM count_totals WHERE bucket IN (SELECT bucket FROM counted WHERE expires < ?)",
        {longAgo}));
    TW_TRY(m_database.execute("DELETE FROM counted WHERE expires < ?", {longAgo}));
    return m_database.execute("UPDATE count_cursors SET since = max(since, ?)", {longAgo});
}

Result<CountStore::Cursor *> CountStore::cursorOf(const std::string &name, bool isOfSession)
{
    const auto [place, isNew] = m_cursors.try_emplace(name, Cursor{.since = Timestamp::max()});
    Cursor &cursor = place->second;
    if (isNew) {
        TW_TRY(m_database.forEach(
            "SELECT iif(counters = ?, reached, -1), since, cleared_by FROM count_cursors WHERE name = ?",
            {m_decider.counters().signature(), name}, [&](const SqlRow &row) {
                cursor = {row.integer(0),
                          row.integer(0) < 0 ? Timestamp::max() : fromMilliseconds(row.integer(1)),
                          EntryId(row.integer(2))};
            }));
    }
    if (cursor.since <= m_time)
        return &cursor;
    // The rules are new, or the clock has stepped back. Rows that are counted again change nothing.
    constexpr std::chrono::hours clockAllowance(1);
    cursor = {0, m_time - clockAllowance, cursor.clearedBy, !isOfSession};
    if (isOfSession) {
        TW_TRY(indexSessions(m_store));
        return &cursor;
    }
    TW_ASSIGN(const Checkpoint end, Ledger(m_store).end());
    TW_ASSIGN(const auto first,
              m_database.integer("SELECT min(+id) FROM entries INDEXED BY entries_by_time WHERE time >= ?",
                                 {*horizonOf(m_decider.counters(), false, cursor.since)}));
    cursor.reached = first ? *first - 1 : end.number;
    return &cursor;
}

Result<bool> CountStore::follow(const Entry &call, bool isOfSession)
{
    if (!horizonOf(m_decider.counters(), isOfSession, m_time))
        return true;
    TW_ASSIGN(Cursor *const cursor, cursorOf(isOfSession ? sessionKeyOf(call) : "", isOfSession));
    TW_ASSIGN(const Checkpoint end, Ledger(m_store).end());
    const Timestamp horizon = *horizonOf(m_decider.counters(), isOfSession, cursor->since);
    RecordNumber last = isOfSession ? end.number : std::min(end.number, cursor->reached + 5 * rowsPerCatchUp);
    std::int64_t taken = 0;
    const auto takeRow = [&](const SqlRow &row) {
        last = ++taken == rowsPerCatchUp ? row.integer(1) : last;
        const Entry counted = countedRowOf(row);
        return take(counted, CountNote::in(counted), row.integer(0) != row.integer(1), isOfSession, *cursor);
    };
    const auto orNull = [](const OptionalText &text) {
        return text.value_or("").empty() ? SqlValue() : SqlValue(*text);
    };
    if (cursor->reached < last && isOfSession) {
        TW_TRY(m_database.each(std::string(countedColumns)
                                   + "entries WHERE machine IS NULL AND session IS ? AND last_record > ? AND "
                                     "iif(kind = 'admin', "
                                     "function = ? AND source <> "
                                     "'import', kind = 'call' AND time >= ?) AND (session NOT NULL OR "
                                     "iif(kind = 'admin', target, caller) IS ?) "
                                     "ORDER BY last_record LIMIT ?",
                               {orNull(call.session), cursor->reached, clearAction, horizon,
                                orNull(call.caller), rowsPerCatchUp},
                               takeRow));
    } else if (cursor->reached < last) {
        TW_TRY(m_database.each(
            std::string(countedColumns)
                + "records CROSS JOIN entries ON id = entry AND last_record = number WHERE number > ? AND "
                  "number <= ? AND kind = 'call' AND machine IS NULL AND time >= ? ORDER BY number LIMIT ?",
            {cursor->reached, last, horizon, rowsPerCatchUp}, takeRow));
    }
    // A cursor that has only passed a few rows of others is not worth a write.
    cursor->hasMoved |= taken > 0 || (cursor->reached > 0 && last - cursor->reached > rowsPerCatchUp);
    cursor->reached = last;
    m_clearedBy = isOfSession ? cursor->clearedBy : m_clearedBy;
    return last == end.number;
}

/// The order of rows holds even if the clock steps back. But it is not the order of calls that were imported
/// or had to wait.
Result<bool> CountStore::cameBefore(const Entry &call, const CountNote &note, EntryId clearing)
{
    if (call.decision && !note.letThroughAt)
        return call.id < clearing;
    TW_ASSIGN(const auto cleared, m_database.integer("SELECT time FROM entries WHERE id = ?", {clearing}));
    const bool isEarlier = note.letThroughAt.value_or(call.time) <= fromMilliseconds(cleared.value_or(0));
    return note.letThroughAt ? isEarlier && call.id < clearing : isEarlier || call.id < clearing;
}

Result<> CountStore::takeNew(const Entry &row, const CountNote &note)
{
    for (const bool isOfSession : {false, true}) {
        const auto found = m_cursors.find(isOfSession ? sessionKeyOf(row) : "");
        if (found == m_cursors.end() || found->second.reached + 1 != number(row.id))
            continue;
        Cursor &cursor = found->second;
        TW_TRY(take(row, note, false, isOfSession, cursor));
        cursor.reached = number(row.id);
        cursor.hasMoved = true;
    }
    return {};
}

Result<> CountStore::take(const Entry &row, const CountNote &note, bool isAmended, bool isOfSession,
                          Cursor &cursor)
{
    if (row.kind == Kind::Admin)
        cursor.clearedBy = std::max(cursor.clearedBy, row.id);
    const Truth letThrough = wasLetThrough(row, note);
    if (letThrough == Truth::No && !isAmended)
        return {};
    TW_ASSIGN(const bool isCleared,
              cursor.clearedBy == EntryId() ? false : cameBefore(row, note, cursor.clearedBy));
    if (isCleared)
        return {};
    const Counters &counters = m_decider.counters();
    CountMarks marks;
    if (!note.isCompleteFor(counters)) {
        TW_TRY(Ledger(m_store).eachWithoutOutput({&row.id, 1}, [&](StoredEntry stored) {
            marks = m_decider.prepare(callOf(toEntry(std::move(stored))), currentFacts()).marks;
            return Result<>();
        }));
    }
    note.applyTo(counters, marks);
    for (std::size_t i = 0; i < marks.size(); ++i) {
        const Counter &counter = counters.all()[i];
        const CountedCall call{note.letThroughAt.value_or(row.time), row.id,
                               std::min(letThrough, marks[i].counts) == Truth::Yes, marks[i].amount};
        if (!counter.isLongest || isPerSession(counter) != isOfSession || marks[i].counts == Truth::No
            || call.time < counter.startFor(cursor.since))
            continue;
        const std::int64_t bucket = storedBucket(counter, marks[i].bucket, cursor.clearedBy);
        if (letThrough != Truth::No && counter.takesStatus(nameOf(row.status)))
            TW_TRY(m_buckets.put(bucket, call, counter));
        else if (isAmended)
            TW_TRY(m_buckets.remove(bucket, call));
    }
    return {};
}

Result<bool> CountStore::catchUpFor(const Entry &call)
{
    m_time = call.time;
    m_ownRow.reset();
    m_failure.reset();
    TW_ASSIGN(const bool hasOthers, follow(call, false));
    return hasOthers ? follow(call, true) : false;
}

void CountStore::leaveOut(const Entry &ownRow)
{
    m_ownRow = {CountNote::in(ownRow).letThroughAt.value_or(ownRow.time), ownRow.id};
}

Totals CountStore::totals(const Counter &counter, std::int64_t bucket)
{
    Totals totals;
    bucket = storedBucket(counter, bucket, m_clearedBy);
    const Result<> read = [&]() -> Result<> {
        // Most calls have none just like them, which takes one question to find out.
        TW_ASSIGN(const bool isEmpty, counter.lookback->onlySame ? m_buckets.isEmpty(bucket) : false);
        if (isEmpty)
            return {};
        TW_ASSIGN(totals, m_buckets.totals(bucket, counter, m_time));
        if (!m_ownRow || m_ownRow->first < counter.startFor(m_time))
            return {};
        return m_buckets.each(bucket, {m_ownRow->first, m_ownRow->first}, false,
                              [&](const CountedCall &call) {
                                  if (call.row == m_ownRow->second)
                                      totals.add(call, -1);
                                  return true;
                              });
    }();
    if (!read)
        m_failure = read.error();
    return totals;
}

void CountStore::each(const Counter &counter, std::int64_t bucket, bool newestFirst,
                      const std::function<bool(const CountedCall &)> &visit)
{
    const Result<> read = m_buckets.each(
        storedBucket(counter, bucket, m_clearedBy), {.first = counter.startFor(m_time)}, newestFirst,
        [&](const CountedCall &call) { return (m_ownRow && call.row == m_ownRow->second) || visit(call); });
    if (!read)
        m_failure = read.error();
}

Result<> CountStore::save()
{
    for (auto &[name, cursor] : m_cursors) {
        if (std::exchange(cursor.hasMoved, false))
            TW_TRY(m_database.execute(
                "REPLACE INTO count_cursors VALUES (?, ?, ?, ?, ?)",
                {name, m_decider.counters().signature(), cursor.reached, cursor.since, cursor.clearedBy}));
    }
    return m_buckets.save();
}

} // namespace tw
