#include "core/store/state/buckets.h"

#include "core/store/sql/database.h"

#include <sqlite3.h>

namespace tw {
namespace {

CountedCall countedCallOf(const SqlRow &row)
{
    return {fromMilliseconds(row.integer(0)), EntryId(row.integer(1)), row.integer(2) != 0,
            row.isNull(3) ? std::nullopt : std::optional(Decimal::fromText(row.text(3)))};
}

} // namespace

Result<Buckets::RunningTotals *> Buckets::runningTotalsOf(std::int64_t bucket)
{
    const auto [place, isNew] = m_running.try_emplace(bucket);
    RunningTotals &running = place->second;
    if (isNew) {
        TW_TRY(m_database.forEach("SELECT sure, possible, without_amount, sure_sum, possible_sum, start, "
                                  "oldest, period FROM count_totals WHERE bucket = ?",
                                  {bucket}, [&](const SqlRow &row) {
                                      running[row.integer(7)] = {
                                          {row.integer(0), row.integer(1), row.integer(2),
                                           Decimal::fromText(row.text(3)), Decimal::fromText(row.text(4))},
                                          fromMilliseconds(row.integer(5)),
                                          fromMilliseconds(row.integer(6)),
                                          true};
                                  }));
    }
    return &running;
}

Result<> Buckets::adjust(std::int64_t bucket, const CountedCall &call, int sign)
{
    TW_ASSIGN(RunningTotals *const all, runningTotalsOf(bucket));
    for (auto &[period, running] : *all) {
        if (call.time >= running.start) {
            running.totals.add(call, sign);
            running.oldest = std::min(running.oldest, call.time);
            running.hasChanged = true;
        }
    }
    return {};
}

Result<> Buckets::put(std::int64_t bucket, const CountedCall &call, const Counter &counter)
{
    const auto insert = [&] {
        return m_database.execute("INSERT OR IGNORE INTO counted VALUES (?, ?, ?, ?, ?, ?, ?)",
                                  {bucket, call.time, call.row, std::int64_t(call.isSure),
                                   call.amount ? SqlValue(call.amount->text()) : SqlValue(), counter.key,
                                   counter.window ? SqlValue(call.time + *counter.window) : SqlValue()});
    };
    TW_TRY(insert());
    if (sqlite3_changes(m_database.handle()) == 0) {
        TW_ASSIGN(
            const auto wasSure,
            m_database.integer("SELECT is_sure FROM counted WHERE bucket = ? AND time = ? AND entry = ?",
                               {bucket, call.time, call.row}));
        if (wasSure == std::int64_t(call.isSure))
            return {};
        TW_TRY(remove(bucket, call));
        TW_TRY(insert());
    }
    return adjust(bucket, call, 1);
}

Result<> Buckets::remove(std::int64_t bucket, const CountedCall &call)
{
    std::optional<CountedCall> removed;
    TW_TRY(m_database.forEach("DELETE FROM counted WHERE bucket = ? AND time = ? AND entry = ? RETURNING "
                              "time, entry, is_sure, amount",
                              {bucket, call.time, call.row},
                              [&](const SqlRow &row) { removed = countedCallOf(row); }));
    return removed ? adjust(bucket, *removed, -1) : Result<>();
}

Result<> Buckets::each(std::int64_t bucket, const TimeSpan &times, bool newestFirst,
                       const std::function<bool(const CountedCall &)> &visit)
{
    bool goesOn = true;
    Result<> read = m_database.each(std::string("SELECT time, entry, is_sure, amount FROM counted WHERE "
                                                "bucket = ? AND time BETWEEN ? AND ? ORDER BY ")
                                        + (newestFirst ? "time DESC, entry DESC" : "time, entry"),
                                    {bucket, times.first, times.last}, [&](const SqlRow &row) {
                                        goesOn = visit(countedCallOf(row));
                                        return goesOn ? Result<>() : cancelled();
                                    });
    return goesOn ? read : Result<>();
}

Result<bool> Buckets::isEmpty(std::int64_t bucket)
{
    TW_ASSIGN(const auto found,
              m_database.integer("SELECT 1 FROM counted WHERE bucket = ? LIMIT 1", {bucket}));
    return !found;
}

Result<Totals> Buckets::totals(std::int64_t bucket, const Counter &counter, Timestamp time)
{
    TW_ASSIGN(RunningTotals *const all, runningTotalsOf(bucket));
    Running *const running = &all->try_emplace(counter.window.value_or(Milliseconds(0)).count(),
                                               Running{.start = Timestamp::max(), .oldest = Timestamp::max()})
                                  .first->second;
    const Timestamp start = counter.startFor(time);
    const Timestamp before = std::exchange(running->start, start);
    if (start < before) {
        running->hasChanged = true;
        TW_TRY(each(bucket, {start, before - Milliseconds(1)}, false, [&](const CountedCall &call) {
            running->totals.add(call, 1);
            running->oldest = std::min(running->oldest, call.time);
            return true;
        }));
    } else if (start > running->oldest) {
        running->hasChanged = true;
        running->oldest = Timestamp::max();
        TW_TRY(each(bucket, {.first = before}, false, [&](const CountedCall &call) {
            if (call.time < start)
                running->totals.add(call, -1);
            else
                running->oldest = call.time;
            return call.time < start;
        }));
    }
    return running->totals;
}

Result<> Buckets::save()
{
    // A small bucket is added up as quickly as its totals would be read.
    constexpr std::int64_t smallestWithTotals = 16;
    for (const auto &[bucket, all] : m_running) {
        for (const auto &[period, running] : all) {
            const Totals &totals = running.totals;
            if (running.hasChanged && (running.isStored || totals.possible >= smallestWithTotals))
                TW_TRY(m_database.execute("REPLACE INTO count_totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                          {bucket, period, totals.sure, totals.possible, totals.withoutAmount,
                                           totals.sureSum.text(), totals.possibleSum.text(), running.start,
                                           running.oldest}));
        }
    }
    m_running.clear();
    return {};
}

} // namespace tw
