#pragma once

#include "core/policy/policy.h"

namespace tw {

/// The folder in which trial calls for policies on effects run.
constexpr const char *trialProject = "/project";

/// Up to 64 sets of arguments that lie at and around the values which two policies name.
std::vector<json::Value> trialInputs(const Policy &a, const Policy &b);

} // namespace tw
