#include "core/store/search/indexer.h"

#include "core/store/postgres/postgresrows.h"
#include "core/store/search/effectsql.h"
#include "core/store/search/indexterms.h"
#include "core/store/search/querysql.h"
#include "core/store/search/textmatch.h"

namespace tw {
namespace {

constexpr std::size_t termBytesPerBatch = std::size_t(16) << 20;
constexpr Milliseconds readingTimePerBatch{500};
/// The store's snapshot lasts only this long, and the limits above are checked this often.
constexpr RecordNumber recordsPerRead = 64;

/// Of the entries whose latest record is in a range: id, time, four texts, the effects' columns, and the
/// other indexed fields.
std::string indexedColumnsSql(const Database &database)
{
    std::string columns =
        "id, time, function, CAST(error AS BLOB), CAST(input AS BLOB), CAST(result AS BLOB), "
        + effectColumns(database);
    for (const QueryField field : indexedFields()) {
        if (infoOf(field).column != SearchField::inEffects)
            columns.append(", ").append(infoOf(field).column);
    }
    return "SELECT " + columns
           + " FROM records CROSS JOIN entries ON id = entry AND last_record = number "
             "WHERE number > ? AND number <= ?";
}

SearchIndex::Row indexRowOf(const SqlRow &entry, TermCollector &terms)
{
    constexpr int firstText = 2;
    constexpr int firstJson = 4;
    constexpr int firstOfEffects = 6;
    constexpr int firstField = 11;
    for (int column = firstText; column < firstOfEffects; ++column)
        terms.addText(searchableText(entry.text(column), column >= firstJson));
    const Effects effects = effectsOfColumns([&](int column) { return entry.text(firstOfEffects + column); });
    for (int column = firstField; const QueryField field : indexedFields()) {
        const bool isInEffects = infoOf(field).column == SearchField::inEffects;
        for (const std::string &value :
             isInEffects ? valuesIn(effects, nameOf(field)) : Strings{entry.text(column++)}) {
            for (const std::string &key : value.empty() ? Strings() : indexKeysOf(field, foldCase(value)))
                terms.addField(field, key);
        }
    }
    return {EntryId(entry.integer(0)), fromMilliseconds(entry.integer(1)), terms.take()};
}

} // namespace

Result<std::int64_t> Indexer::update(const Progress &progress, const std::function<void()> &onLongWait)
{
    if (Postgres *postgres = postgresOf(m_store))
        return PostgresRows(*postgres).indexAll();
    TW_ASSIGN(const Checkpoint end, Ledger(m_store).end());
    const LockWait wait{.stop = m_store.stopToken(), .onLongWait = onLongWait};
    std::int64_t added = 0;
    for (bool isFirst = true;; isFirst = false) {
        TW_ASSIGN(const Step done, addBatch(wait, isFirst));
        added += done.records;
        if (done.watermark >= end.number)
            return added;
        if (progress)
            progress(done.watermark, end.number);
    }
}

Result<Indexer::Step> Indexer::step()
{
    Postgres *postgres = postgresOf(m_store);
    TW_ASSIGN(const std::int64_t added, postgres ? PostgresRows(*postgres).indexSome() : 0);
    return added > 0 ? Step{added} : addBatch({.deadline = LockWait::Clock::now()}, false);
}

Result<Indexer::Step> Indexer::addBatch(const LockWait &wait, bool verifies)
{
    TW_ASSIGN(const FileLock lock, FileLock::acquire(SearchIndex::lockFile(m_store.folder()), wait));
    Result<Step> done = [&]() -> Result<Step> {
        TW_ASSIGN(SearchIndex index, SearchIndex::open(m_store));
        if (verifies)
            TW_TRY(index.verify());
        return addBatchTo(index, lock);
    }();
    if (done || (done.error().code != ErrorCode::NotFound && done.error().code != ErrorCode::Damaged))
        return done;
    TW_ASSIGN(SearchIndex index, SearchIndex::create(m_store, lock));
    return addBatchTo(index, lock);
}

Result<Indexer::Step> Indexer::addBatchTo(SearchIndex &index, const FileLock &lock)
{
    TW_ASSIGN(const Checkpoint end, Ledger(m_store).end());
    const auto deadline = std::chrono::steady_clock::now() + readingTimePerBatch;
    std::vector<SearchIndex::Row> rows;
    const std::string sql = indexedColumnsSql(m_database);
    TermCollector terms;
    std::size_t bytes = 0;
    RecordNumber last = index.watermark();
    while (last < end.number && bytes < termBytesPerBatch
           && (rows.empty() || std::chrono::steady_clock::now() < deadline)) {
        const RecordNumber first = std::exchange(last, std::min(end.number, last + recordsPerRead));
        TW_TRY(m_database.forEach(sql, {first, last}, [&](const SqlRow &entry) {
            bytes += rows.emplace_back(indexRowOf(entry, terms)).terms.size();
        }));
    }
    const Step done{last - index.watermark(), last};
    if (done.records > 0)
        TW_TRY(index.add(m_store, std::move(rows), last, lock));
    return done;
}

} // namespace tw
