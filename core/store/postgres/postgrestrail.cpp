#include "core/store/postgres/postgrestrail.h"

#include "core/audit/countnote.h"
#include "core/store/postgres/postgresquery.h"

namespace tw {
namespace {

constexpr std::string_view outputIfDenied = "CASE WHEN status = 'denied' THEN ";

/// The id and then the cells, with `output` before the result and the error unless those are wanted as they
/// are.
std::string columnsOfEntry(std::string_view output = {})
{
    Strings columns{"id"};
    for (const std::string_view name : fieldNames()) {
        const std::string column = '"' + std::string(name) + '"';
        columns.push_back(!output.empty() && isOneOf(name, {"result", "error"})
                              ? std::string(output).append(column).append(" END")
                              : column);
    }
    return joined(columns, ", ");
}

Entry entryIn(const SqlRow &row)
{
    Cells cells;
    for (int i = 0; i < std::ssize(cells); ++i)
        cells[i] = row.cell(1 + i);
    return fromCells(EntryId(row.integer(0)), std::move(cells));
}

constexpr int columnAfterEntry = 1 + entryFieldCount;

std::string arrayOf(std::span<const EntryId> ids)
{
    const std::string list = idList(ids);
    return '{' + list.substr(1, list.size() - 2) + '}';
}

} // namespace

Result<> PostgresTrail::select(const std::string &columns, const Query &query, const std::string &rest,
                               const SqlValues &values, const std::function<void(const SqlRow &)> &visit)
{
    SqlValues all;
    const std::string condition = postgresConditionOf(query, all);
    all.insert(all.end(), values.begin(), values.end());
    return m_postgres.forEach("SELECT " + columns + " FROM entries WHERE " + condition + ' ' + rest, all,
                              visit);
}

Result<Changes> PostgresTrail::selectIds(const Query &query, const std::string &rest, const SqlValues &values)
{
    Changes found;
    TW_TRY(m_postgres.read([&]() -> Result<> {
        TW_ASSIGN(found.upTo, lastRecord());
        return select("id", query, rest, values,
                      [&](const SqlRow &row) { found.matching.push_back(EntryId(row.integer(0))); });
    }));
    return found;
}

Result<Changes> PostgresTrail::find(const Query &query, const Range &range)
{
    const bool isNewestFirst = range.order == Order::NewestFirst;
    std::string rest = !range.after    ? ""
                       : isNewestFirst ? "AND (time, id) < (?, ?) "
                                       : "AND (time, id) > (?, ?) ";
    rest += isNewestFirst ? "ORDER BY time DESC, id DESC" : "ORDER BY time, id";
    if (range.limit >= 0)
        rest += " LIMIT " + std::to_string(range.limit);
    return selectIds(query, rest, range.after ? SqlValues{range.after->time, range.after->id} : SqlValues());
}

Result<Changes> PostgresTrail::slowest(const Query &query, std::size_t limit)
{
    return selectIds(query, "ORDER BY duration_ms DESC NULLS LAST, id DESC LIMIT ?", {std::int64_t(limit)});
}

Result<> PostgresTrail::load(std::span<const EntryId> ids, const std::string &columns,
                             const EntryVisitor &visit)
{
    constexpr std::size_t rowsAtOnce = 200;
    for (std::size_t at = 0; at < ids.size(); at += rowsAtOnce) {
        const auto some = ids.subspan(at, std::min(rowsAtOnce, ids.size() - at));
        std::map<EntryId, Entry> found;
        TW_TRY(m_postgres.forEach(
            "SELECT " + columns + " FROM entries WHERE id = ANY(?)", {arrayOf(some)},
            [&](const SqlRow &row) { found.emplace(EntryId(row.integer(0)), entryIn(row)); }));
        for (const EntryId id : some) {
            if (const auto entry = found.find(id); entry != found.end())
                TW_TRY(visit(entry->second));
        }
    }
    return {};
}

Result<> PostgresTrail::each(std::span<const EntryId> ids, const EntryVisitor &visit)
{
    return load(ids, columnsOfEntry(), visit);
}

Result<> PostgresTrail::eachWithoutOutput(std::span<const EntryId> ids, const EntryVisitor &visit)
{
    return load(ids, columnsOfEntry(outputIfDenied), visit);
}

Result<Entry> PostgresTrail::entry(EntryId id)
{
    Result<Entry> found = fail(ErrorCode::NotFound, "there is no entry " + std::to_string(number(id)));
    TW_TRY(each({&id, 1}, [&](Entry row) {
        found = std::move(row);
        return Result<>();
    }));
    return found;
}

Result<std::int64_t> PostgresTrail::count(const Query &query)
{
    std::int64_t matches = 0;
    TW_TRY(select("count(*)", query, "", {}, [&](const SqlRow &row) { matches = row.integer(0); }));
    return matches;
}

Result<std::set<std::string>> PostgresTrail::sessionsWith(const Query &query)
{
    std::set<std::string> sessions;
    TW_TRY(select("DISTINCT session || coalesce('@' || machine, '')", query, "", {},
                  [&](const SqlRow &row) { sessions.insert(row.text(0)); }));
    return sessions;
}

Result<std::vector<EntryId>> PostgresTrail::matchesAmong(std::span<const EntryId> ids, const Query &query)
{
    TW_ASSIGN(Changes found, selectIds(query, "AND id = ANY(?) ORDER BY id", {arrayOf(ids)}));
    return std::move(found.matching);
}

Result<> PostgresTrail::tally(const Query &query, Tally &tally, const std::function<void()> &progress)
{
    return select("time, status, caller, function, session", query, "", {}, [&](const SqlRow &row) {
        tally.add({fromMilliseconds(row.integer(0)), row.text(1), row.text(2), row.text(3), row.text(4)});
        if (progress && tally.total() % 16'384 == 0)
            progress();
    });
}

Result<> PostgresTrail::scan(const Query &query, const std::function<void(Entry)> &visit)
{
    return select(columnsOfEntry(outputIfDenied), query, "AND kind = 'call'", {},
                  [&](const SqlRow &row) { visit(entryIn(row)); });
}

Result<> PostgresTrail::scanInOrder(const Query &query, const std::function<void(Entry, bool matches)> &visit)
{
    SqlValues values;
    const std::string condition = postgresConditionOf(query, values);
    values.emplace_back(clearAction);
    return m_postgres.forEach(
        "SELECT " + columnsOfEntry(outputIfDenied) + ", kind = 'call' AND " + condition
            + " FROM entries WHERE kind = 'call' OR kind = 'admin' AND function = ? AND "
              "source <> 'import' ORDER BY time, id",
        values, [&](const SqlRow &row) { visit(entryIn(row), row.integer(columnAfterEntry) != 0); });
}

Result<std::optional<Timestamp>> PostgresTrail::startOfNewest(std::int64_t rows)
{
    TW_ASSIGN(const auto time,
              m_postgres.integer("SELECT time FROM entries ORDER BY time DESC LIMIT 1 OFFSET ?", {rows - 1}));
    return time ? std::optional(fromMilliseconds(*time)) : std::nullopt;
}

Result<RecordNumber> PostgresTrail::lastRecord()
{
    TW_ASSIGN(const auto last, m_postgres.integer("SELECT last_record FROM hub"));
    return last.value_or(0);
}

/// There is no chain here. The trail up to a record is the same until a prune, or a restore from a backup.
Result<Digest> PostgresTrail::hashAt(RecordNumber record)
{
    Digest hash{};
    TW_TRY(m_postgres.forEach(
        "SELECT public_key, prunes FROM hub WHERE ? BETWEEN CAST(1 AS bigint) AND last_record", {record},
        [&](const SqlRow &row) { hash = Sha256().add(row.text(0)).add(row.integer(1)).digest(); }));
    return hash;
}

Result<Changes> PostgresTrail::changesAfter(RecordNumber last, const Query &query, std::int64_t maxRecords)
{
    TW_ASSIGN(const RecordNumber end, lastRecord());
    Changes changes{.upTo = std::min(end, last + maxRecords)};
    SqlValues values;
    const std::string condition = postgresConditionOf(query, values);
    values.insert(values.end(), {last, changes.upTo});
    TW_TRY(m_postgres.forEach(
        "SELECT id, kind = 'admin' AND function = 'audit.prune' AND machine IS NULL, (" + condition
            + ") IS TRUE FROM entries WHERE last_record > ? AND last_record <= ? ORDER BY id",
        values, [&](const SqlRow &row) {
            changes.pruned |= row.integer(1) != 0;
            (row.integer(2) != 0 ? changes.matching : changes.others).push_back(EntryId(row.integer(0)));
        }));
    return changes;
}

Result<RecordNumber> PostgresTrail::eachChange(RecordNumber last, const Query &query, std::int64_t maxRecords,
                                               const std::function<bool(RecordNumber, const Entry &)> &visit)
{
    TW_ASSIGN(const RecordNumber end, lastRecord());
    RecordNumber upTo = std::min(end, last + maxRecords);
    TW_TRY(select(columnsOfEntry() + ", last_record", query,
                  "AND last_record > ? AND last_record <= ? ORDER BY last_record", {last, upTo},
                  [&](const SqlRow &row) {
                      if (const RecordNumber record = row.integer(columnAfterEntry);
                          record <= upTo && !visit(record, entryIn(row)))
                          upTo = record;
                  }));
    return upTo;
}

Result<Strings> PostgresTrail::commonest(const std::string &value, const std::string &join)
{
    Strings values;
    TW_TRY(m_postgres.forEach(
        "SELECT text FROM (SELECT CAST(" + value
            + " AS text) AS text FROM (SELECT * FROM entries WHERE kind = 'call' ORDER BY time "
              "DESC LIMIT 20000) AS recent "
            + join
            + ") AS found WHERE length(text) BETWEEN 1 AND 300 GROUP BY text ORDER BY count(*) "
              "DESC, text LIMIT 1000",
        {}, [&](const SqlRow &row) { values.push_back(row.text(0)); }));
    return values;
}

Result<Strings> PostgresTrail::recentValues(QueryField field)
{
    const std::string column(infoOf(field).column);
    if (column != SearchField::inTags && column != SearchField::inEffects)
        return commonest('"' + column + '"');
    const std::string lead = std::string(nameOf(field)) + ':';
    return commonest("substr(key, " + std::to_string(lead.size() + 1) + ')',
                     ", unnest(search_keys) AS key WHERE starts_with(key, '" + lead + "')");
}

Result<Strings> PostgresTrail::recentTools()
{
    return commonest("coalesce(target || '/', '') || function");
}

Result<Strings> PostgresTrail::recentTags()
{
    return recentValues(queryField("tag"));
}

} // namespace tw
