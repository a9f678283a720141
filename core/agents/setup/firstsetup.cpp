#include "core/agents/setup/firstsetup.h"

#include "core/agents/setup/hooksetup.h"

namespace tw {

std::vector<AgentSetup> planFirstSetup(const StoreFolder &folder)
{
    std::vector<AgentSetup> agents;
    for (const CodingAgent *agent : codingAgents()) {
        if (!fileExists(agent->folder()) && std::ranges::none_of(agent->historyPaths(), fileExists))
            continue;
        const bool isManaged = readHookSetup(*agent).value_or(HookSetup()).isManaged;
        agents.push_back({agent, isManaged ? std::vector<ConfigChange>()
                                           : ConfigChange::plan(*agent, ConfigChange::Aim::Connect, folder)});
    }
    return agents;
}

} // namespace tw
