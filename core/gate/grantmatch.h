#pragma once

#include "core/policy/decider.h"
#include "core/store/state/grantstore.h"

namespace tw {

/// The policy that decided to ask, and those that ask about any part of the call, as Grant::askedBy has them.
Strings askingPolicies(const Decider &decider, const Call &call, const Facts &facts,
                       const OptionalText &decidedBy);

/// One of the grants for like calls, if together they leave nothing in the call to ask about.
std::optional<Grant> grantAllowing(const Decider &decider, const Call &call, const Facts &facts,
                                   const std::vector<Grant> &grants);

} // namespace tw
