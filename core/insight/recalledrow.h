#pragma once

#include "core/rules/localfacts.h"
#include "core/store/trail/callsbefore.h"

#include <set>

namespace tw {

/// The facts for deciding a recorded call again, with the calls that came before it. The decider must outlive
/// it.
class RecalledRow {
public:
    static Result<RecalledRow> of(Store &store, const Decider &decider, const Entry &row)
    {
        TW_ASSIGN(RecentCalls memory, callsBefore(store, decider, row));
        // Unlike the noted marks, these have the buckets of the counters that the call did not count for.
        CountMarks marks = decider.prepare(callOf(row), currentFacts()).marks;
        CountNote::in(row).applyTo(decider.counters(), marks);
        return RecalledRow(std::move(memory), std::move(marks));
    }

    Facts facts() { return {now(), localFileSystem(), &m_memory, &m_marks}; }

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
    RecalledRow(RecentCalls memory, CountMarks marks)
        : m_memory(std::move(memory))
        , m_marks(std::move(marks))
    {
    }

    RecentCalls m_memory;
    CountMarks m_marks;
};

} // namespace tw
