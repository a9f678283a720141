#pragma once

#include "core/store/search/searchindex.h"

namespace tw {

/// Brings the search index up to date, and rebuilds it if it is damaged or belongs to another chain.
///
/// It works in batches of bounded size and time. Each is committed, so an interruption loses only the last,
/// and each takes the index's lock anew, so a prune gets its turn. For a hub on PostgreSQL, it fills the
/// index there.
class Indexer : public StoreView {
public:
    using StoreView::StoreView;

    using Progress = std::function<void(RecordNumber done, RecordNumber total)>;

    /// Checks the whole index, and returns how many records it added. It waits for any prune, and says so.
    Result<std::int64_t> update(const Progress &progress = {}, const std::function<void()> &onLongWait = {});

    struct Step {
        std::int64_t records = 0;
        RecordNumber watermark = 0;
    };
    /// Adds one batch, for background use. Fails with Conflict while another process is at it.
    Result<Step> step();

private:
    Result<Step> addBatch(const LockWait &wait, bool verifies);
    Result<Step> addBatchTo(SearchIndex &index, const FileLock &lock);
};

} // namespace tw
