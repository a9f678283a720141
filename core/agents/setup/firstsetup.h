#pragma once

#include "core/agents/setup/connection.h"

namespace tw {

/// Connecting an agent that is on this machine.
struct AgentSetup {
    const CodingAgent *agent = nullptr;
    Result<std::vector<ConfigChange>> changes; ///< None if it is connected.
};

std::vector<AgentSetup> planFirstSetup(const StoreFolder &folder);

} // namespace tw
