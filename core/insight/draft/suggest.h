#pragma once

#include "core/policy/rules.h"
#include "core/store/store.h"

#include <map>

namespace tw {

/// The smallest allowlist that admits all that one agent did.
struct SuggestedAllowlist {
    Allowlist allowlist; ///< Assigned to that agent, under a name that is free.
    std::map<std::string, std::int64_t> callsByTool;

    std::int64_t calls() const;
};

/// One for each agent that made a call in that time, by name; with `agent`, for that one alone.
/// Calls that were denied did nothing, and are left out.
Result<std::vector<SuggestedAllowlist>>
suggestAllowlists(Store &store, const std::optional<std::string> &agent, const TimeSpan &period);

} // namespace tw
