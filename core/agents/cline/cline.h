#pragma once

#include "core/agents/knownagent.h"

namespace tw {

const KnownAgent &clineAgent();

} // namespace tw
