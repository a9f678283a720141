#pragma once

#include "core/policy/rules.h"

namespace tw {

// Policies for a real AgentField, which drops fields that it does not know without a word.

/// Fails with the name of each policy that AgentField would decide differently, and why.
Result<> checkFitForAgentField(const std::vector<StoredPolicy> &policies);
json::Object toAgentFieldJson(const Policy &policy);
Result<std::string> exportForAgentField(const Rules &rules);

/// What restricts calls here and has no place in AgentField's policies; empty if nothing.
std::string describeLeftBehind(const Rules &rules);

} // namespace tw
