#pragma once

#include "core/store/ledger.h"
#include "core/store/store.h"

namespace tw {

/// A trigram index of the entries, in a file of its own so that filling it never delays a decision.
///
/// It only ever proposes rows, which are then confirmed on the store, and it covers the chain up to a
/// watermark. So it may be behind, and can be thrown away at any time.
class SearchIndex {
public:
    /// Fails with NotFound when there is no index, and with Damaged when it cannot be trusted.
    static Result<SearchIndex> open(Store &store);

    RecordNumber watermark() const { return m_watermark; }

    /// Visits up to `limit` ids above `after` that satisfy an FTS5 expression, in ascending order.
    Result<> match(const std::string &expression, EntryId after, std::int64_t limit,
                   const std::function<void(EntryId)> &visit);

    /// Visits each block of consecutive ids with the times of its entries. Ids follow arrival, not time, so
    /// this is what lets a search in time order pass over the years that hold no candidate.
    Result<>
    eachBlock(const std::function<void(RecordNumber first, RecordNumber last, const TimeSpan &)> &visit);

    /// Whoever writes or removes the index holds this lock.
    static std::string lockFile(const StoreFolder &folder) { return folder.file("search-index.lock"); }
    static Result<> remove(const StoreFolder &folder, const FileLock &);

private:
    friend class Indexer;

    explicit SearchIndex(std::unique_ptr<Database> database)
        : m_database(std::move(database))
    {
    }
    static Result<SearchIndex> create(Store &store, const FileLock &lock);

    std::unique_ptr<Database> m_database;
    RecordNumber m_watermark = 0;
};

/// Brings the search index up to date, and rebuilds it if it is damaged or belongs to another chain.
class Indexer {
public:
    explicit Indexer(Store &store)
        : m_store(store)
    {
    }

    static constexpr RecordNumber recordsPerBatch = 20'000;

    using Progress = std::function<void(RecordNumber done, RecordNumber total)>;

    /// Waits for any other indexer, checks every page, and returns how many records it added.
    Result<std::int64_t> update(const Progress &progress = {});
    /// Adds one batch, and returns how many records that was. Fails with Conflict while another process
    /// is at it. For background use, where the lock must not be kept from a prune for long.
    Result<std::int64_t> step();

private:
    enum class Extent { OneBatch, Everything };

    Result<std::int64_t> run(const FileLock &lock, Extent extent, const Progress &progress);
    Result<> fill(SearchIndex &index, Extent extent, const Progress &progress);
    Result<> addBatch(SearchIndex &index, RecordNumber last);

    Store &m_store;
};

} // namespace tw
