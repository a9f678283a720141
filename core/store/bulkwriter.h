#pragma once

#include "core/store/calllog.h"

#include <future>

namespace tw {

/// Writes a long run of imported calls quickly, while letting other writers in between its batches.
///
/// An import can be run again, so a batch does not wait for the disk; it stays atomic, and checkpoints
/// make it durable. Those run on another thread, since in a large store each call dirties a page of its own.
class BulkWriter {
public:
    explicit BulkWriter(Store &store);
    ~BulkWriter();
    Q_DISABLE_COPY_MOVE(BulkWriter)

    Result<> write(const std::vector<ImportedCall> &batch);
    const MergeCounts &counts() const { return m_counts; }

private:
    void checkpoint();

    Store &m_store;
    MergeCounts m_counts;
    std::int64_t m_batchesSinceReset = 0;
    std::future<void> m_background;
};

} // namespace tw
