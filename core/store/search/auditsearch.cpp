#include "core/store/search/auditsearch.h"

#include "core/audit/countnote.h"
#include "core/store/search/candidates.h"
#include "core/store/search/querysql.h"
#include "core/store/trail/eventidentity.h"

namespace tw {
namespace {

constexpr std::string_view idInList = "id IN (SELECT value FROM json_each(?))";
constexpr std::string_view recentCalls =
    "(SELECT * FROM entries WHERE kind = 'call' ORDER BY time DESC LIMIT 20000)";

SqlValues withFirst(SqlValue first, SqlValues rest)
{
    rest.insert(rest.begin(), std::move(first));
    return rest;
}

/// Fills one page of ids, in order, from as many statements as it takes.
class PageWalk {
public:
    PageWalk(Database &database, const Query &query, const Range &range,
             const std::function<void(EntryId)> &visit)
        : m_database(database)
        , m_condition(toSql(query, m_database))
        , m_newestFirst(range.order == Order::NewestFirst)
        , m_left(range.limit)
        , m_visit(visit)
        , m_rest(m_condition.times)
    {
        if (!range.after)
            return;
        m_condition.sql += m_newestFirst ? " AND (+time < ? OR +id < ?)" : " AND (+time > ? OR +id > ?)";
        m_condition.values.insert(m_condition.values.end(), {range.after->time, range.after->id});
        m_rest =
            m_rest
            & (m_newestFirst ? TimeSpan{.last = range.after->time} : TimeSpan{.first = range.after->time});
    }

    bool onlyAdmin() const { return m_condition.onlyAdmin; }
    bool isDone() const { return m_left == 0 || m_rest.first > m_rest.last; }

    Result<> walkAdmin() { return select("INDEXED BY admin_entries_by_time WHERE ", {}, m_rest); }

    Result<> sort(std::span<const EntryId> ids)
    {
        return select("NOT INDEXED WHERE " + std::string(idInList) + " AND ", {idList(ids)}, m_rest);
    }

    /// Tests the next entries without asking the index, and leaves the remaining time for later.
    Result<> probe()
    {
        TW_ASSIGN(const TimeSpan stretch, takeStretch());
        return walk(stretch);
    }

    /// Tests all remaining entries. Where they arrived roughly in order of time, reading them as they lie
    /// and sorting the matches is quicker than looking up each.
    Result<> scan()
    {
        while (!isDone()) {
            TW_ASSIGN(const TimeSpan stretch, takeStretch());
            std::int64_t first = 0;
            std::int64_t last = 0;
            TW_TRY(m_database.forEach("SELECT min(id), max(id) FROM entries WHERE time BETWEEN ? AND ?",
                                      {stretch.first, stretch.last}, [&](const SqlRow &row) {
                                          first = row.integer(0);
                                          last = row.integer(1);
                                      }));
            // An outcome takes a number too, so the ids of live calls are two apart.
            TW_TRY(last - first < 3 * stretchRows
                       ? select("NOT INDEXED WHERE id BETWEEN ? AND ? AND ", {first, last}, stretch)
                       : walk(stretch));
        }
        return {};
    }

    /// Walks only the stretches of time that hold candidates, and reads only the candidates in them.
    Result<> walk(const Candidates &candidates, std::vector<TimeSpan> spans)
    {
        const auto scope = m_database.defineScoped("is_candidate", [&](const SqlArguments &row) {
            return candidates.contains(EntryId(row.integer(0)));
        });
        if (m_newestFirst)
            std::ranges::reverse(spans);
        for (const TimeSpan &span : spans)
            TW_TRY(select("INDEXED BY entries_by_time WHERE is_candidate(id) AND ", {}, span & m_rest));
        return {};
    }

private:
    static constexpr std::int64_t stretchRows = 5000;

    /// Takes the time of the next few thousand entries out of what remains.
    Result<TimeSpan> takeStretch()
    {
        TW_ASSIGN(const auto edge,
                  m_database.integer(
                      std::string("SELECT time FROM entries WHERE time BETWEEN ? AND ? ORDER BY time")
                          + (m_newestFirst ? " DESC" : "") + " LIMIT 1 OFFSET ?",
                      {m_rest.first, m_rest.last, stretchRows}));
        if (!edge)
            return std::exchange(m_rest, {.first = Timestamp::max(), .last = Timestamp::min()});
        const Timestamp time = fromMilliseconds(*edge);
        TimeSpan stretch = m_rest;
        (m_newestFirst ? stretch.first : stretch.last) = time;
        (m_newestFirst ? m_rest.last : m_rest.first) = time + Milliseconds(m_newestFirst ? -1 : 1);
        return stretch;
    }

    Result<> walk(const TimeSpan &times) { return select("INDEXED BY entries_by_time WHERE ", {}, times); }

    Result<> select(const std::string &source, SqlValues values, const TimeSpan &times)
    {
        if (m_left == 0 || times.first > times.last)
            return {};
        values.insert(values.end(), {times.first, times.last});
        values.insert(values.end(), m_condition.values.begin(), m_condition.values.end());
        values.emplace_back(m_left);
        const char *order =
            m_newestFirst ? " ORDER BY time DESC, id DESC LIMIT ?" : " ORDER BY time, id LIMIT ?";
        return m_database.forEach("SELECT id FROM entries " + source + "time BETWEEN ? AND ? AND "
                                      + m_condition.sql + order,
                                  values, [&](const SqlRow &row) {
                                      m_left -= m_left == Range::unlimited ? 0 : 1;
                                      m_visit(EntryId(row.integer(0)));
                                  });
    }

    Database &m_database;
    SqlCondition m_condition;
    bool m_newestFirst;
    std::int64_t m_left;
    const std::function<void(EntryId)> &m_visit;
    TimeSpan m_rest; ///< The time that has not been covered yet.
};

/// Few candidates are looked up and sorted. Otherwise the trail is walked in time order until the page is
/// full: a common term fills it from the first rows, and only if it does not is the index asked for more.
Result<> eachId(Store &store, const Query &query, const Range &range,
                const std::function<void(EntryId)> &visit)
{
    PageWalk page(databaseOf(store), query, range, visit);
    if (page.onlyAdmin())
        return page.walkAdmin();
    TW_ASSIGN(Candidates candidates, Candidates::find(store, query));
    if (const auto ids = candidates.few())
        return page.sort(*ids);

    TW_TRY(page.probe());
    if (page.isDone())
        return {};
    if (candidates.isEverything())
        return page.scan();
    candidates.complete();
    TW_ASSIGN(std::vector<TimeSpan> spans, candidates.timeSpans(databaseOf(store)));
    return page.walk(candidates, std::move(spans));
}

constexpr const char *scannedColumns = "id, time, source, status, decision, caller, target, function, "
                                       "caller_tags, target_tags, cwd, CAST(input AS BLOB)";

Entry scannedCall(const SqlRow &row)
{
    return {.id = EntryId(row.integer(0)),
            .time = fromMilliseconds(row.integer(1)),
            .source = row.text(2),
            .status = storedEnum<Status>(row.text(3)).value_or(Status::NoResult),
            .decision = storedEnum<Action>(row.text(4)),
            .caller = known(row.text(5)),
            .target = known(row.text(6)),
            .function = row.text(7),
            .callerTags = row.json(8),
            .targetTags = row.json(9),
            .cwd = known(row.text(10)),
            .input = row.json(11)};
}

Query onlyCalls(const Query &query)
{
    return query.mentionsKind() ? Query(query).require(queryField("kind"), nameOf(Kind::Call)) : query;
}

} // namespace

Result<Changes> AuditSearch::find(const Query &query, const Range &range)
{
    Changes found;
    TW_TRY(m_database.read([&]() -> Result<> {
        TW_TRY(eachId(m_store, query, range, [&](EntryId id) { found.matching.push_back(id); }));
        TW_ASSIGN(found.upTo, lastRecord());
        return {};
    }));
    return found;
}

Result<> AuditSearch::eachWithoutOutput(std::span<const EntryId> ids, const EntryVisitor &visit)
{
    return Ledger(m_store).eachWithoutOutput(
        ids, [&](StoredEntry stored) { return visit(toEntry(std::move(stored))); });
}

/// `visit` may wait for a pager, and the write-ahead log cannot be reused while a statement is open.
Result<> AuditSearch::each(std::span<const EntryId> ids, const EntryVisitor &visit)
{
    constexpr std::size_t rowsAtOnce = 32;
    std::vector<Entry> entries;
    for (std::size_t at = 0; at < ids.size(); at += rowsAtOnce) {
        entries.clear();
        TW_TRY(Ledger(m_store).each(ids.subspan(at, std::min(rowsAtOnce, ids.size() - at)),
                                    [&](StoredEntry stored) {
                                        entries.push_back(toEntry(std::move(stored)));
                                        return Result<>();
                                    }));
        for (Entry &entry : entries)
            TW_TRY(visit(std::move(entry)));
    }
    return {};
}

Result<Entry> AuditSearch::entry(EntryId id)
{
    TW_ASSIGN(StoredEntry stored, Ledger(m_store).load(id));
    return toEntry(std::move(stored));
}

Result<Changes> AuditSearch::slowest(const Query &query, std::size_t limit)
{
    std::set<std::pair<std::int64_t, EntryId>, std::greater<>> kept;
    Changes found;
    TW_TRY(m_database.read([&]() -> Result<> {
        TW_ASSIGN(found.upTo, lastRecord());
        return select(query, "coalesce(duration_ms, -1), id", [&](const SqlRow &row) {
            kept.emplace(row.integer(0), EntryId(row.integer(1)));
            if (kept.size() > limit)
                kept.erase(std::prev(kept.end()));
        });
    }));
    for (const auto &[duration, id] : kept)
        found.matching.push_back(id);
    return found;
}

Result<> AuditSearch::select(const Query &query, const std::string &columns,
                             const std::function<void(const SqlRow &)> &visit)
{
    const SqlCondition condition = toSql(query, m_database);
    const auto add = [&](const std::string &scope, const SqlValues &values) {
        return m_database.forEach("SELECT " + columns + " FROM entries " + scope + condition.sql, values,
                                  visit);
    };
    return m_database.read([&]() -> Result<> {
        if (condition.onlyAdmin)
            return add("INDEXED BY admin_entries_by_time WHERE ", condition.values);
        TW_ASSIGN(Candidates candidates, Candidates::find(m_store, query));
        candidates.complete();
        // A narrow time is quicker to walk than the table; the whole of time is not.
        if (candidates.isEverything() && condition.times != TimeSpan())
            return add("WHERE time BETWEEN ? AND ? AND ",
                       withFirst(condition.times.first, withFirst(condition.times.last, condition.values)));
        if (candidates.isEverything())
            return add("NOT INDEXED WHERE ", condition.values);
        const std::vector<EntryId> ids = candidates.list();
        constexpr std::size_t chunk = 10'000;
        for (std::size_t at = 0; at < ids.size(); at += chunk) {
            const auto some = std::span(ids).subspan(at, std::min(chunk, ids.size() - at));
            TW_TRY(add("NOT INDEXED WHERE " + std::string(idInList) + " AND ",
                       withFirst(idList(some), condition.values)));
        }
        return add("NOT INDEXED WHERE id > ? AND ", withFirst(candidates.watermark(), condition.values));
    });
}

Result<std::int64_t> AuditSearch::count(const Query &query)
{
    if (std::int64_t matches = 0; !query.clauses.empty()) {
        TW_TRY(select(query, "count(*)", [&](const SqlRow &row) { matches += row.integer(0); }));
        return matches;
    }
    TW_ASSIGN(
        const auto calls,
        m_database.integer(
            "SELECT (SELECT count(*) FROM entries) - (SELECT count(*) FROM entries WHERE kind = 'admin') "
            "- (SELECT count(*) FROM entries WHERE identity >= ? AND kind NOT IN ('call', 'admin'))",
            {firstEventIdentity}));
    return calls.value_or(0);
}

Result<std::set<std::string>> AuditSearch::sessionsWith(const Query &query)
{
    std::set<std::string> sessions;
    TW_TRY(select(query,
                  "DISTINCT session || ifnull('@' || " + std::string(m_database.columnOrNull("machine"))
                      + ", '')",
                  [&](const SqlRow &row) { sessions.insert(row.text(0)); }));
    return sessions;
}

Result<std::vector<EntryId>> AuditSearch::matchesAmong(std::span<const EntryId> ids, const Query &query)
{
    const SqlCondition condition = toSql(query, m_database);
    return m_database.ids("SELECT id FROM entries NOT INDEXED WHERE " + std::string(idInList) + " AND "
                              + condition.sql + " ORDER BY id",
                          withFirst(idList(ids), condition.values));
}

Result<> AuditSearch::tally(const Query &query, Tally &tally, const std::function<void()> &progress)
{
    return select(query, "time, status, caller, function, session", [&](const SqlRow &row) {
        tally.add({fromMilliseconds(row.integer(0)), row.text(1), row.text(2), row.text(3), row.text(4)});
        if (progress && tally.total() % 16'384 == 0)
            progress();
    });
}

Result<> AuditSearch::scan(const Query &query, const std::function<void(Entry)> &visit)
{
    return select(onlyCalls(query), scannedColumns, [&](const SqlRow &row) { visit(scannedCall(row)); });
}

Result<> AuditSearch::scanInOrder(const Query &query, const std::function<void(Entry, bool matches)> &visit)
{
    SqlCondition condition = toSql(onlyCalls(query), m_database);
    condition.values.insert(condition.values.end(), {condition.times.last, clearAction});
    return m_database.forEach(std::string("SELECT ") + scannedColumns
                                  + ", kind = 'admin', session, duration_ms, enforced, answered_by, "
                                  + std::string(m_database.columnOrNull("counted_as")) + ", "
                                  + std::string(m_database.columnOrNull("machine")) + ", "
                                  + std::string(m_database.columnOrNull("user")) + ", (" + condition.sql
                                  + ") FROM entries INDEXED BY entries_by_time WHERE time <= ? AND (kind = "
                                    "'call' OR kind = 'admin' AND "
                                    "function = ? AND source <> 'import') ORDER BY time, id",
                              condition.values, [&](const SqlRow &row) {
                                  Entry entry = scannedCall(row);
                                  entry.kind = row.integer(12) != 0 ? Kind::Admin : Kind::Call;
                                  entry.session = known(row.text(13));
                                  entry.durationMs = row.integer(14);
                                  entry.enforced = row.integer(15) != 0;
                                  entry.answeredBy = known(row.text(16));
                                  entry.countedAs = row.json(17);
                                  entry.machine = known(row.text(18));
                                  entry.user = known(row.text(19));
                                  visit(std::move(entry), row.integer(20) != 0);
                              });
}

Result<std::optional<Timestamp>> AuditSearch::startOfNewest(std::int64_t rows)
{
    TW_ASSIGN(const auto time,
              m_database.integer("SELECT time FROM entries ORDER BY time DESC LIMIT 1 OFFSET ?", {rows - 1}));
    return time ? std::optional(fromMilliseconds(*time)) : std::nullopt;
}

Result<RecordNumber> AuditSearch::lastRecord()
{
    TW_ASSIGN(const Checkpoint end, Ledger(m_store).end());
    return end.number;
}

Result<Digest> AuditSearch::hashAt(RecordNumber record)
{
    return Ledger(m_store).hashAt(record);
}

Result<Changes> AuditSearch::changesAfter(RecordNumber last, const Query &query, std::int64_t maxRecords)
{
    Changes changes;
    TW_ASSIGN(const RecordNumber end, lastRecord());
    changes.upTo = std::min(end, last + maxRecords);
    if (changes.upTo <= last)
        return changes;

    SqlCondition condition = toSql(query, m_database);
    condition.values.insert(condition.values.end(), {last, changes.upTo});
    TW_TRY(m_database.forEach(
        "SELECT id, kind = 'admin' AND function = 'audit.prune', (" + condition.sql
            + ") IS TRUE FROM entries WHERE id IN (SELECT entry FROM records WHERE number > ? AND number <= "
              "?) ORDER BY id",
        condition.values, [&](const SqlRow &row) {
            changes.pruned |= row.integer(1) != 0;
            (row.integer(2) != 0 ? changes.matching : changes.others).push_back(EntryId(row.integer(0)));
        }));
    return changes;
}

Result<RecordNumber> AuditSearch::eachChange(RecordNumber last, const Query &query, std::int64_t maxRecords,
                                             const std::function<bool(RecordNumber, const Entry &)> &visit)
{
    RecordNumber upTo = last;
    TW_TRY(m_database.read([&]() -> Result<> {
        TW_ASSIGN(const RecordNumber end, lastRecord());
        upTo = std::min(end, last + maxRecords);
        const SqlCondition condition = toSql(query, m_database);
        return m_database.each(
            "SELECT id, number FROM records CROSS JOIN entries ON id = entry AND last_record = number "
            "WHERE number > ? AND number <= ? AND "
                + condition.sql + " ORDER BY number",
            withFirst(last, withFirst(upTo, condition.values)), [&](const SqlRow &row) -> Result<> {
                if (row.integer(1) > upTo)
                    return {};
                TW_ASSIGN(const Entry changed, entry(EntryId(row.integer(0))));
                if (!visit(row.integer(1), changed))
                    upTo = row.integer(1);
                return {};
            });
    }));
    return upTo;
}

Result<Strings> AuditSearch::texts(const std::string &sql)
{
    Strings values;
    TW_TRY(m_database.forEach(
        "SELECT text FROM (" + sql
            + ") WHERE length(text) BETWEEN 1 AND 300 GROUP BY text ORDER BY count(*) DESC, text LIMIT 1000",
        {}, [&](const SqlRow &row) { values.push_back(row.text(0)); }));
    return values;
}

Result<Strings> AuditSearch::recentValues(QueryField field)
{
    if (infoOf(field).column == SearchField::inTags)
        return recentTags();
    if (const std::string effects(m_database.columnOrNull("effects"));
        infoOf(field).column == SearchField::inEffects)
        return texts("SELECT value ->> '" + std::string(nameOf(field)) + "' AS text FROM "
                     + std::string(recentCalls) + ", json_each(iif(json_valid(" + effects + "), " + effects
                     + ", NULL))");
    return texts("SELECT " + std::string(m_database.columnOrNull(infoOf(field).column)) + " AS text FROM "
                 + std::string(recentCalls));
}

Result<Strings> AuditSearch::recentTools()
{
    return texts("SELECT ifnull(target || '/', '') || function AS text FROM " + std::string(recentCalls));
}

Result<Strings> AuditSearch::recentTags()
{
    const std::string from = " FROM " + std::string(recentCalls);
    return texts("SELECT tag.value AS text FROM (SELECT caller_tags AS tags" + from
                 + " UNION SELECT target_tags" + from + "), json_each(tags) AS tag");
}

} // namespace tw
