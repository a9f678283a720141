#pragma once

#include "core/policy/policy.h"

namespace tw {

/// A policy that looks at calls from, or to, an agent with certain tags.
struct Impact {
    enum class Side { Caller, Target };

    Side side;
    const Policy *policy;
    Strings throughTags; ///< Empty if the policy is for anyone on that side.
};

/// Of the enabled policies, in the order given: the callers' side first, then the targets'.
std::vector<Impact> impactOfTags(const std::vector<StoredPolicy> &policies, const Strings &tags);

} // namespace tw
