#pragma once

#include "core/policy/memory/counters.h"

#include <map>

namespace tw {

struct Subject;

/// Answers for one call whether what came before meets a policy's `after` and `unless_after`.
class EarlierCalls {
public:
    /// Without a memory, only the call's own earlier parts count. The arguments must outlive it.
    EarlierCalls(const Counters &counters, const CountMarks &marks, CallMemory *memory,
                 std::vector<std::vector<PartHit>> hits)
        : m_counters(counters)
        , m_marks(marks)
        , m_memory(memory)
        , m_hits(std::move(hits))
    {
    }

    Truth truthFor(const Policy &policy, const Subject &subject) const;
    /// Adds to the reason what came before, and when the call may be tried again.
    void explain(const Policy &policy, const Subject &subject, Decision &decision) const;

private:
    Totals totalsFor(const Lookback &lookback, const Policy &policy, const Subject &subject) const;
    Truth truthFor(const Lookback &lookback, const Policy &policy, const Subject &subject) const;
    std::string listRows(const Lookback &lookback, Decision &decision) const;
    std::string describeLifting(const Lookback &lookback, Totals totals, Decision &decision) const;

    const Counters &m_counters;
    const CountMarks &m_marks;
    CallMemory *m_memory;
    std::vector<std::vector<PartHit>> m_hits; ///< By counter.
    mutable std::map<std::size_t, Totals> m_recalled;
};

} // namespace tw
