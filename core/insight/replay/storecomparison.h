#pragma once

#include "core/insight/replay/rulecomparison.h"
#include "core/platform/clock.h"

namespace tw {

/// Compares rules on what one user of one machine has sent a hub. Each has a home folder of their own, and is
/// held only to their own earlier calls.
class StoreComparison {
public:
    StoreComparison(const Rules &before, const Rules &after, std::unique_ptr<const FileSystem> disk,
                    std::vector<AgentTagsChange> agentTags = {})
        : m_disk(std::move(disk))
        , m_comparison(before, after, std::move(agentTags), m_disk->homeOf({}).value_or(""))
    {
    }

    /// It must be given every row, in order of time.
    std::optional<Shift> shiftOf(const Entry &row)
    {
        RuleComparison::Prepared prepared(m_comparison, row, {now(), *m_disk});
        const std::optional<Shift> shift = m_comparison.shiftOf(prepared);
        // The machine may have withheld the arguments.
        return shift && row.machine && !row.input ? Shift::Undecidable : shift;
    }

private:
    const std::unique_ptr<const FileSystem> m_disk;
    RuleComparison m_comparison;
};

} // namespace tw
