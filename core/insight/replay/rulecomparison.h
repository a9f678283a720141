#pragma once

#include "core/audit/countnote.h"
#include "core/insight/replay/replay.h"
#include "core/platform/system.h"
#include "core/policy/decider.h"
#include "core/policy/memory/recentcalls.h"

#include <QtGlobal>

namespace tw {

/// Decides recorded calls under two sets of rules.
class RuleComparison {
public:
    RuleComparison(const Rules &before, const Rules &after, std::vector<AgentTagsChange> agentTags = {},
                   const std::string &home = homeFolder());

    /// A row, made ready for both. It points into itself and the row.
    struct Prepared {
        Prepared(const RuleComparison &comparison, const Entry &entry, const Facts &facts);
        Q_DISABLE_COPY_MOVE(Prepared)

        const Entry &row;
        Call call;
        std::optional<Call> retagged; ///< With the tags that its agents would have had.
        CountNote note;
        PreparedCall before;
        PreparedCall after;
    };

    /// If so, shiftOf() must be given every row in order of time. Otherwise threads may share it.
    bool looksBack() const
    {
        return !m_before.decider.counters().empty() || !m_after.decider.counters().empty();
    }

    /// Nothing if the call fares alike under both. The row may also be the clearing of a session.
    std::optional<Shift> shiftOf(Prepared &prepared);

private:
    struct Side {
        Decider decider;
        RecentCalls memory{decider.counters()};

        Decision decide(PreparedCall &prepared, const Entry &row, CountNote note);
    };

    std::optional<Call> withChangedTags(const Call &call) const;
    bool isTouched(const Call &call, const FileSystem &disk) const;

    Side m_before;
    Side m_after;
    Decider m_differing;
    std::vector<AgentTagsChange> m_agentTags;
};

} // namespace tw
