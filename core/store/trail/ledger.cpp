#include "core/store/trail/ledger.h"

#include "core/base/unicode.h"
#include "core/platform/clock.h"
#include "core/store/sql/database.h"

namespace tw {
namespace {

constexpr std::string_view listedEntries =
    "json_each(?) AS wanted CROSS JOIN entries ON entries.id = wanted.value";

const std::string &entryColumns()
{
    static const std::string columns = joined(fieldNames(), ", ");
    return columns;
}

} // namespace

std::string Checkpoint::toString() const
{
    return std::to_string(number) + ':' + toHex(hash);
}

Result<Checkpoint> Checkpoint::parse(std::string_view text)
{
    text = trimmed(text);
    const std::size_t colon = text.find(':');
    const auto position = parseInteger(text.substr(0, colon));
    const auto digest = digestFromHex(text.substr(colon + 1));
    if (!position || *position < 0 || !digest)
        return invalid(quote(text)
                       + " is not a checkpoint, which is a record number, a colon and 64 hex digits");
    return Checkpoint{*position, *digest};
}

Result<Checkpoint> Ledger::end()
{
    if (const auto *remembered = std::any_cast<Checkpoint>(m_database.writeMemo()))
        return *remembered;
    Checkpoint last;
    TW_TRY(m_database.forEach("SELECT number, hash FROM records ORDER BY number DESC LIMIT 1", {},
                              [&](const SqlRow &row) {
                                  last = {row.integer(0), row.digest(1).value_or(Digest())};
                              }));
    return last;
}

Result<Digest> Ledger::hashAt(RecordNumber record)
{
    Digest hash{};
    TW_TRY(m_database.forEach("SELECT hash FROM records WHERE number = ?", {record},
                              [&](const SqlRow &row) { hash = row.digest(0).value_or(Digest()); }));
    return hash;
}

Result<> Ledger::appendRecord(const Checkpoint &last, const Record &record, const CellViews &cells)
{
    const Checkpoint next{record.number, extendChain(last.hash, digestOf(record, cells))};
    const bool amends = record.previous != 0;
    TW_TRY(m_database.execute(
        "INSERT INTO records (number, entry, previous, replaced, hash) VALUES (?, ?, ?, ?, ?)",
        {record.number, record.entry, amends ? record.previous : SqlValue(),
         amends ? record.replaced : SqlValue(), next.hash}));
    if (std::any *memo = m_database.writeMemo())
        *memo = next;
    return {};
}

Result<EntryId> Ledger::append(const Entry &entry, std::optional<std::int64_t> identity)
{
    static const std::string sql = "INSERT INTO entries (id, last_record, identity, " + entryColumns()
                                   + ") VALUES (" + joined(Strings(3 + entryFieldCount, "?"), ", ") + ")";
    TW_ASSIGN(const Checkpoint last, end());
    // An entry takes the number of its first record as its id.
    const Record record{.number = last.number + 1, .entry = EntryId(last.number + 1)};
    const CellViews cells = viewsOf(entry);

    SqlValues values{record.number, record.number, identity ? *identity : SqlValue()};
    values.insert(values.end(), cells.begin(), cells.end());
    TW_TRY(m_database.execute(sql, values));
    TW_TRY(appendRecord(last, record, cells));
    return record.entry;
}

Result<bool> Ledger::amend(const StoredEntry &current, const Entry &updated)
{
    const CellViews before = viewsOf(current.cells);
    const CellViews after = viewsOf(updated);
    if (after == before)
        return false;
    TW_ASSIGN(const Checkpoint last, end());
    const Record record{last.number + 1, current.id, current.lastRecord, describeReplaced(before, after)};

    std::string sql = "UPDATE entries SET last_record = ?";
    SqlValues values{record.number};
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (after[i] != before[i]) {
            sql.append(", ").append(fieldNames()[i]).append(" = ?");
            values.emplace_back(after[i]);
        }
    }
    values.emplace_back(current.id);
    TW_TRY(m_database.execute(sql + " WHERE id = ?", values));
    TW_TRY(appendRecord(last, record, after));
    return true;
}

Result<EntryId> Ledger::appendAdmin(const Actor &actor, std::string action, std::string_view subject,
                                    const json::Value &details, const OptionalText &session)
{
    Entry entry{.kind = Kind::Admin,
                .time = now(),
                .source = actor.source,
                .status = Status::Ok,
                .caller = actor.name,
                .session = session,
                .target = known(subject),
                .function = std::move(action),
                .input = JsonText::of(details)};
    repairUtf8(*entry.caller);
    if (entry.target)
        repairUtf8(*entry.target);
    return append(entry);
}

Result<> Ledger::select(std::string_view from, const SqlValues &values,
                        const std::function<Result<>(StoredEntry)> &visit, bool wantsOutput)
{
    std::string sql = "SELECT entries.id, last_record";
    for (const std::string_view name : fieldNames()) {
        const std::string column(m_database.columnOrNull(name));
        const bool isLeftOut = !wantsOutput && isOneOf(name, {"result", "error"});
        sql.append(", ").append(isLeftOut ? "iif(status = 'denied', " + column + ", NULL)" : column);
    }
    sql.append(" FROM ").append(from);
    return m_database.each(sql, values, [&](const SqlRow &row) {
        StoredEntry entry{EntryId(row.integer(0)), row.integer(1)};
        for (int i = 0; i < std::ssize(entry.cells); ++i)
            entry.cells[i] = row.cell(2 + i);
        return visit(std::move(entry));
    });
}

Result<StoredEntry> Ledger::load(EntryId id)
{
    Result<StoredEntry> found = fail(ErrorCode::NotFound, "there is no entry " + std::to_string(number(id)));
    TW_TRY(select("entries WHERE id = ?", {id}, [&](StoredEntry entry) {
        found = std::move(entry);
        return Result<>();
    }));
    return found;
}

Result<> Ledger::each(std::span<const EntryId> ids, const std::function<Result<>(StoredEntry)> &visit)
{
    return select(listedEntries, {idList(ids)}, visit);
}

Result<> Ledger::eachWithoutOutput(std::span<const EntryId> ids,
                                   const std::function<Result<>(StoredEntry)> &visit)
{
    return select(listedEntries, {idList(ids)}, visit, false);
}

Result<> Ledger::each(const std::function<Result<>(StoredEntry)> &visit)
{
    return select("entries ORDER BY id", {}, visit);
}

Result<Ledger::History> Ledger::historyOf(StoredEntry entry)
{
    History history;
    RecordNumber at = entry.lastRecord;
    while (at != number(entry.id)) {
        Record record{.number = at, .entry = entry.id};
        TW_TRY(m_database.forEach("SELECT previous, replaced FROM records WHERE number = ? AND entry = ?",
                                  {at, entry.id}, [&](const SqlRow &row) {
                                      record.previous = row.integer(0);
                                      record.replaced = row.text(1);
                                  }));
        const Digest digest = digestOf(record, viewsOf(entry.cells));
        if (record.previous < number(entry.id) || record.previous >= at || !revert(entry.cells, record)) {
            history.unreadable = at;
            return history;
        }
        history.digests.emplace_back(at, digest);
        at = record.previous;
    }
    history.digests.emplace_back(at, digestOf({.number = at, .entry = entry.id}, viewsOf(entry.cells)));
    return history;
}

} // namespace tw
