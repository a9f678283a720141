#pragma once

#include "core/insight/lint/traffic.h"
#include "core/policy/rules.h"

namespace tw {

/// Who can call what, going by tags: each caller against each kind of tool, MCP server and agent that is
/// called.
struct AccessGrid {
    struct Party {
        std::string name;
        Strings tags;
        bool isBarred = false;
    };

    struct Cell {
        Action action = Action::Allow; ///< For the calls that no exception is about.
        std::optional<PolicyId>
            policy; ///< Without one, it is the answer for unmatched calls or a barred agent.
        /// In evaluation order, the policies that give some calls another answer, by function, argument or
        /// earlier calls.
        std::vector<PolicyId> exceptions;
    };

    std::vector<Party> callers;
    std::vector<Strings> allowlists; ///< For each caller, those that it is also held to.
    std::vector<Party> targets;
    std::vector<std::vector<Cell>> cells; ///< By caller, then by target.

    /// Of the agents in the rules, and of those in the recorded calls.
    static AccessGrid of(const Rules &rules, const Traffic &traffic);
};

} // namespace tw
