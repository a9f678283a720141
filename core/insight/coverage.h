#pragma once

#include "core/agents/codingagent.h"
#include "core/audit/entry.h"
#include "core/store/store.h"

namespace tw {

/// Whether the calls that a coding agent made while it was connected were all decided.
struct Coverage {
    const CodingAgent *agent = nullptr;
    Timestamp since; ///< When it was first connected.
    bool hasHistory = false; ///< Without one, a skipped hook leaves no trace.
    std::int64_t calls = 0;
    std::vector<Position> undecided;
    Strings unread; ///< Lines or files of the history that could hide further calls, each with the cause.

    /// "3 of 120 calls since 2026-03-01 10:00:00 have no decision on record."
    std::string describe(Zone zone) const;
};

/// For each agent that is or was connected. It first imports what their histories have gained since then.
Result<std::vector<Coverage>> measureCoverage(Store &store,
                                              std::span<const CodingAgent *const> wanted = codingAgents(),
                                              const TimeSpan &period = {});

/// Those of all the agents, newest first.
std::vector<EntryId> undecidedCalls(const std::vector<Coverage> &agents);

} // namespace tw
