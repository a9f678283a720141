#pragma once

#include "core/agents/codingagent.h"

namespace tw {

const CodingAgent &cursorAgent();

} // namespace tw
