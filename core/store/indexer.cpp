#include "core/store/indexer.h"

#include "core/store/indexterms.h"
#include "core/store/querysql.h"
#include "core/text/casefold.h"

namespace tw {
namespace {

constexpr std::size_t termBytesPerBatch = std::size_t(16) << 20;
constexpr Milliseconds readingTimePerBatch{500};
/// The store's snapshot lasts only this long, and the limits above are checked this often.
constexpr RecordNumber recordsPerRead = 64;

/// Of the entries whose latest record is in a range: id, time, four texts, and the indexed fields.
const std::string &indexedColumnsSql()
{
    static const std::string sql = [] {
        std::string columns = "id, time, function, error, input, result";
        for (const QueryField field : indexedFields())
            columns.append(", ").append(columnOf(field));
        return "SELECT " + columns
               + " FROM records CROSS JOIN entries ON id = entry AND last_record = number "
                 "WHERE number > ? AND number <= ?";
    }();
    return sql;
}

SearchIndex::Row indexRowOf(const SqlArguments &entry, TermCollector &terms, std::string &folded)
{
    constexpr std::size_t firstText = 2;
    constexpr std::size_t firstJson = 4;
    constexpr std::size_t firstField = 6;
    for (std::size_t column = firstText; column < firstField; ++column) {
        searchableTextInto(folded, entry.text(column), column >= firstJson);
        terms.addText(folded);
    }
    for (std::size_t column = firstField; const QueryField field : indexedFields()) {
        foldCaseInto(folded, entry.text(column++));
        if (!folded.empty())
            terms.addField(field, folded);
    }
    return {EntryId(entry.integer(0)), fromMilliseconds(entry.integer(1)), terms.take()};
}

} // namespace

Result<std::int64_t> Indexer::update(const Progress &progress, const std::function<void()> &onLongWait)
{
    TW_ASSIGN(const Checkpoint end, Ledger(m_store.database()).end());
    const LockWait wait{.stop = m_store.database().stopToken(), .onLongWait = onLongWait};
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
    return addBatch({.deadline = LockWait::Clock::now()}, false);
}

Result<Indexer::Step> Indexer::addBatch(const LockWait &wait, bool checksPages)
{
    TW_ASSIGN(const FileLock lock, FileLock::acquire(SearchIndex::lockFile(m_store.folder()), wait));
    Result<Step> done = [&]() -> Result<Step> {
        TW_ASSIGN(SearchIndex index, SearchIndex::open(m_store));
        if (checksPages)
            TW_TRY(index.checkPages());
        return addBatchTo(index, lock);
    }();
    if (done || (done.error().code != ErrorCode::NotFound && done.error().code != ErrorCode::Damaged))
        return done;
    TW_ASSIGN(SearchIndex index, SearchIndex::create(m_store, lock));
    return addBatchTo(index, lock);
}

Result<Indexer::Step> Indexer::addBatchTo(SearchIndex &index, const FileLock &lock)
{
    TW_ASSIGN(const Checkpoint end, Ledger(m_store.database()).end());
    const auto deadline = std::chrono::steady_clock::now() + readingTimePerBatch;
    std::vector<SearchIndex::Row> rows;
    TermCollector terms;
    std::string folded;
    std::size_t bytes = 0;
    RecordNumber last = index.watermark();
    while (last < end.number && bytes < termBytesPerBatch
           && (rows.empty() || std::chrono::steady_clock::now() < deadline)) {
        const RecordNumber first = std::exchange(last, std::min(end.number, last + recordsPerRead));
        const std::array<DirectValue, 2> range{first, last};
        TW_TRY(m_store.database().direct(indexedColumnsSql(), range, [&](const SqlArguments &entry) {
            bytes += rows.emplace_back(indexRowOf(entry, terms, folded)).terms.size();
        }));
    }
    const Step done{last - index.watermark(), last};
    if (done.records > 0)
        TW_TRY(index.add(m_store, std::move(rows), last, lock));
    return done;
}

} // namespace tw
