#pragma once

#include "core/agents/knownagent.h"

namespace tw {

const KnownAgent &piAgent();

} // namespace tw
