#pragma once

#include "core/policy/policy.h"

namespace tw {

/// Up to 64 sets of arguments that lie at and around the values which two policies name.
std::vector<json::Value> trialInputs(const Policy &a, const Policy &b);

} // namespace tw
