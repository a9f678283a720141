#pragma once

#include "core/audit/countnote.h"
#include "core/insight/replay/replay.h"
#include "core/policy/decider.h"
#include "core/policy/memory/recentcalls.h"

namespace tw {

/// Decides recorded calls under two sets of rules.
class RuleComparison {
public:
    RuleComparison(const Rules &before, const Rules &after);

    /// If so, it must be given every row in order of time, by one thread. If not, threads may share it.
    bool looksBack() const { return !m_before.decider.counters().empty() || !m_after.decider.counters().empty(); }

    /// Nothing if the call fares alike under both. The row may also be the clearing of a session.
    std::optional<Shift> shiftOf(const Entry &row, const Call &call, const Facts &facts);

private:
    struct Side {
        Decider decider;
        RecentCalls memory{decider.counters()};

        Decision decide(PreparedCall &prepared, const Entry &row, CountNote note);
    };

    bool isTouched(const Call &call) const;

    Side m_before;
    Side m_after;
    Decider m_differing;
};

} // namespace tw
