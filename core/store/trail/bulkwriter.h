#pragma once

#include "core/store/trail/calllog.h"

namespace tw {

/// Writes a long run of imported calls quickly, while letting other writers go before each of its batches.
///
/// An import can be run again, so a batch does not wait for the disk; it stays atomic, and checkpoints
/// make it durable.
class BulkWriter {
public:
    explicit BulkWriter(Store &store);
    ~BulkWriter();
    Q_DISABLE_COPY_MOVE(BulkWriter)

    Result<> write(const std::vector<ImportedCall> &batch) { return CallLog(m_store).merge(batch, m_counts); }
    const MergeCounts &counts() const { return m_counts; }

private:
    Store &m_store;
    MergeCounts m_counts;
};

} // namespace tw
