#pragma once

#include "core/store/sql/database.h"
#include "core/store/trail/ledger.h"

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

    /// Starts an empty one in place of any other.
    static Result<SearchIndex> create(Store &store, const FileLock &lock);

    /// Reads all of it, and fails with Damaged unless it is as it was written.
    Result<> verify();
    /// Returns whether it was.
    static Result<bool> removeIfDamaged(Store &store);

    struct Row {
        EntryId id{};
        Timestamp time;
        std::string terms;
    };
    /// Adds the entries whose latest record is among those up to `last`, and moves the watermark there.
    /// The old terms of an entry that has changed stay, which at worst proposes it in vain.
    Result<> add(Store &store, std::vector<Row> rows, RecordNumber last, const FileLock &);

private:
    explicit SearchIndex(std::unique_ptr<Database> database)
        : m_database(std::move(database))
    {
    }

    std::unique_ptr<Database> m_database;
    RecordNumber m_watermark = 0;
};

} // namespace tw
