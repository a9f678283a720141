#pragma once

#include "core/platform/clock.h"
#include "core/platform/system.h"
#include "core/store/trail/callsbefore.h"

#include <set>

namespace tw {

/// The facts for deciding a recorded call again, with the calls that came before it. The decider and the disk
/// must outlive it.
class RecalledRow {
public:
    static Result<RecalledRow> of(Store &store, const Decider &decider, const Entry &row,
                                  const FileSystem &disk = localFileSystem())
    {
        TW_ASSIGN(RecentCalls memory, callsBefore(store, decider, row, disk));
        // Unlike the noted marks, these have the buckets of the counters that the call did not count for.
        CountMarks marks = decider.prepare(callOf(row), {now(), disk}).marks;
        CountNote::in(row).applyTo(decider.counters(), marks);
        return RecalledRow(disk, std::move(memory), std::move(marks));
    }

    Facts facts() { return {now(), *m_disk, &m_memory, &m_marks}; }

    /// The rows that any of these counters has for it, in order of arrival, and of each counter at most that
    /// many.
    std::vector<EntryId> earlierRows(const Counters &counters, std::size_t most)
    {
        std::set<EntryId> rows;
        for (std::size_t i = 0; i < m_marks.size(); ++i) {
            std::size_t taken = 0;
            m_memory.each(counters.all()[i], m_marks[i].bucket, true, [&](const CountedCall &call) {
                rows.insert(call.row);
                return ++taken < most;
            });
        }
        return {rows.begin(), rows.end()};
    }

private:
    RecalledRow(const FileSystem &disk, RecentCalls memory, CountMarks marks)
        : m_disk(&disk)
        , m_memory(std::move(memory))
        , m_marks(std::move(marks))
    {
    }

    const FileSystem *m_disk;
    RecentCalls m_memory;
    CountMarks m_marks;
};

} // namespace tw
