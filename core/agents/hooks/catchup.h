#pragma once

#include "core/agents/codingagent.h"
#include "core/gate/gate.h"

namespace tw {

/// Completes the calls that are in the trail with what the end of an agent's history says of them: an exit
/// code that its hook does not tell, or a failure or refusal that has no event. It adds no call,
/// but `takesReplies` for an agent whose hook is not told those.
Result<> catchUpWithHistory(Gate &gate, const CodingAgent &agent, const std::string &path, bool takesReplies);

} // namespace tw
