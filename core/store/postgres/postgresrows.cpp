#include "core/store/postgres/postgresrows.h"

#include "core/audit/entryeffects.h"
#include "core/json/write.h"
#include "core/platform/clock.h"
#include "core/store/search/textmatch.h"

#include <set>

namespace tw {
namespace {

using Month = std::chrono::year_month;

Month monthOf(Timestamp time)
{
    const std::chrono::year_month_day day(std::chrono::floor<std::chrono::days>(time));
    return day.year() / day.month();
}

Timestamp startOf(Month month)
{
    return std::chrono::sys_days(month / 1);
}

/// Such as "entries_2026_03", which sorts as the months do.
std::string partitionOf(Month month)
{
    return "entries_" + formatTimestamp(startOf(month)).substr(0, 7).replace(4, 1, "_");
}

/// PostgreSQL's text cannot hold a zero byte. In JSON it is an escape already.
void appendText(std::string &out, std::string_view text)
{
    if (!contains(text, {"\0", 1}))
        return json::appendString(out, text);
    json::appendString(out, QByteArrayView(text).toByteArray().replace('\0', "␀").toStdString());
}

/// The values of the fields that a row may have several of, each after its field's name.
Strings searchKeysOf(const Entry &entry)
{
    Strings keys;
    for (const auto *tags : {&entry.callerTags, &entry.targetTags}) {
        for (const std::string &tag : tagsIn(*tags).value_or(Strings()))
            keys.push_back("tag:" + foldCase(tag));
    }
    const Effects effects = effectsOf(entry);
    for (const std::string member : {"effect", "host", "path"}) {
        for (const std::string &value : valuesIn(effects, member))
            keys.push_back(member + ':' + foldCase(value));
    }
    return keys;
}

void appendNumber(std::string &out, std::string_view name, std::int64_t value)
{
    out.append("\"").append(name).append("\":").append(std::to_string(value)).append(",");
}

/// Each `$` is written as a JSON escape, so that no recorded text can end the dollar-quoted SQL string around
/// it.
std::string jsonMembersOf(const Entry &entry)
{
    std::string out;
    const CellViews cells = viewsOf(entry);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (const auto *integer = std::get_if<std::int64_t>(&cells[i])) {
            appendNumber(out, fieldNames()[i], *integer);
        } else if (const auto *text = std::get_if<std::string_view>(&cells[i])) {
            appendText(out.append("\"").append(fieldNames()[i]).append("\":"), *text);
            out += ',';
        }
    }
    out += R"("is_indexed":false,"search_keys":[)";
    for (std::string_view gap; const std::string &key : searchKeysOf(entry))
        appendText(out.append(std::exchange(gap, ",")), key);
    appendText(
        out.append(R"(],"search_text":)"),
        joined(Strings{searchableText(entry.function, false), searchableText(entry.error.value_or(""), false),
                       searchableText(entry.input.value_or(JsonText()).text, true),
                       searchableText(entry.result.value_or(JsonText()).text, true)},
               "\x1f"));
    return QByteArray::fromStdString(out).replace('$', "\\u0024").toStdString();
}

void appendRow(std::string &out, const PostgresRows::Row &row)
{
    const Entry &entry = row.entry;
    out += '{';
    appendNumber(out, "id", number(entry.id));
    appendNumber(out, "last_record", row.lastRecord);
    appendNumber(out, "origin", row.origin);
    appendNumber(out, "received", entry.kind == Kind::Admin ? 0 : toMilliseconds(row.received));
    if (entry.kind != Kind::Admin || entry.machine || entry.source == importSource)
        appendNumber(out, "identity", row.origin);
    out.append(row.cells).append("}");
}

} // namespace

PostgresRows::Row::Row(ShippedRow shipped)
    : origin(shipped.origin)
    , entry(std::move(shipped.entry))
    , cells(jsonMembersOf(entry))
{
}

Result<> PostgresRows::addPartitionFor(Timestamp time)
{
    const Month month = monthOf(time);
    TW_ASSIGN(const auto isThere,
              m_postgres.integer("SELECT 1 WHERE to_regclass(?) IS NOT NULL", {partitionOf(month)}));
    if (isThere)
        return {};
    // Unlike creating it in place, attaching it does not wait for readers.
    return m_postgres.execute(
        "CREATE TABLE " + partitionOf(month) + " (LIKE entries); ALTER TABLE entries ATTACH PARTITION "
        + partitionOf(month) + " FOR VALUES FROM (" + std::to_string(toMilliseconds(startOf(month)))
        + ") TO (" + std::to_string(toMilliseconds(startOf(month + std::chrono::months(1)))) + ')');
}

Result<> PostgresRows::insert(std::span<const Row> rows)
{
    // A statement is copied many times on its way, which is a tenth faster while it fits the cache.
    constexpr std::size_t bytesPerStatement = 256 << 10;
    std::set<Month> months;
    std::string list;
    for (const Row &row : rows) {
        if (months.insert(monthOf(row.received)).second)
            TW_TRY(addPartitionFor(row.received));
        appendRow(list.append(list.empty() ? "[" : ","), row);
        // It is not bound, since Qt's driver takes a quarter of the time under the lock to quote a value this
        // long.
        if (list.size() >= bytesPerStatement || &row == &rows.back())
            TW_TRY(m_postgres.execute(
                "INSERT INTO entries SELECT * FROM json_populate_recordset(CAST(NULL AS entries), $$"
                + std::exchange(list, {}) + "]$$)"));
    }
    return {};
}

Result<> PostgresRows::take(std::vector<Row> rows)
{
    if (rows.empty())
        return {};
    Strings origins;
    for (const Row &row : rows)
        origins.push_back(std::to_string(row.origin));
    std::map<std::pair<std::int64_t, std::string>, std::pair<EntryId, RecordNumber>> stored;
    // A partition that is new or growing fast has no useful statistics, and would be scanned for each batch.
    TW_TRY(m_postgres.execute("SET LOCAL enable_seqscan = off"));
    TW_TRY(m_postgres.forEach(
        "SELECT origin, machine, id, machine_record FROM entries WHERE origin = ANY(?)",
        {'{' + joined(origins, ",") + '}'}, [&](const SqlRow &row) {
            stored[{row.integer(0), row.text(1)}] = {EntryId(row.integer(2)), row.integer(3)};
        }));
    TW_ASSIGN(const auto last, m_postgres.integer("SELECT last_record FROM hub"));

    RecordNumber record = last.value_or(0);
    std::vector<Row> newer;
    Strings replaced;
    for (Row &row : rows) {
        Entry &entry = row.entry;
        const auto earlier = stored.find({row.origin, entry.machine.value_or("")});
        if (earlier != stored.end() && entry.machineRecord && *entry.machineRecord <= earlier->second.second)
            continue;
        row.lastRecord = ++record;
        row.received = now();
        entry.id = earlier == stored.end() ? EntryId(record) : earlier->second.first;
        if (earlier != stored.end())
            replaced.push_back(std::to_string(number(entry.id)));
        newer.push_back(std::move(row));
    }
    if (!replaced.empty())
        TW_TRY(m_postgres.execute(
            "WITH earlier AS (DELETE FROM entries WHERE id = ANY(?) RETURNING *) INSERT INTO "
            "superseded SELECT * FROM earlier",
            {'{' + joined(replaced, ",") + '}'}));
    TW_TRY(insert(newer));
    return m_postgres.execute("UPDATE hub SET last_record = ?", {record});
}

Result<std::int64_t> PostgresRows::indexSome()
{
    TW_ASSIGN(const auto added,
              m_postgres.integer("WITH added AS (UPDATE entries SET is_indexed = TRUE WHERE id = "
                                 "ANY(ARRAY(SELECT id FROM entries WHERE NOT is_indexed ORDER BY id LIMIT "
                                 "1000 FOR UPDATE SKIP LOCKED)) RETURNING 1) SELECT count(*) FROM added"));
    return added.value_or(0);
}

Result<std::int64_t> PostgresRows::indexAll()
{
    std::int64_t total = 0;
    for (std::int64_t added = 1; added > 0; total += added) {
        TW_ASSIGN(added, indexSome());
    }
    TW_TRY(m_postgres.execute("VACUUM (ANALYZE) entries"));
    return total;
}

Result<std::int64_t> PostgresRows::dropBefore(Timestamp time)
{
    const Month firstKept = monthOf(std::clamp(time, Timestamp(), now()));
    Strings partitions;
    TW_TRY(m_postgres.forEach(
        "SELECT relname FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = "
        "to_regclass('entries') AND relname ~ '^entries_[0-9_]+$' AND relname < CAST(? AS name)",
        {partitionOf(firstKept)}, [&](const SqlRow &row) { partitions.push_back(row.text(0)); }));
    std::int64_t calls = 0;
    for (const std::string &partition : partitions) {
        TW_ASSIGN(const auto count,
                  m_postgres.integer("SELECT count(*) FROM " + partition + " WHERE kind = 'call'"));
        calls += count.value_or(0);
        TW_TRY(m_postgres.execute("DROP TABLE " + partition + "; UPDATE hub SET prunes = prunes + 1"));
    }
    TW_TRY(m_postgres.execute("DELETE FROM superseded WHERE received > 0 AND received < ?",
                              {startOf(firstKept)}));
    return calls;
}

Result<std::int64_t> PostgresRows::bytesInUse()
{
    TW_ASSIGN(const auto bytes,
              m_postgres.integer("SELECT CAST(sum(pg_total_relation_size(relid)) AS bigint) FROM "
                                 "pg_partition_tree('entries')"));
    return bytes.value_or(0);
}

} // namespace tw
