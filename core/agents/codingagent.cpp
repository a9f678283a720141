#include "core/agents/codingagent.h"

#include "core/platform/system.h"

namespace tw {

std::vector<ConfigPlace> CodingAgent::configPlaces() const
{
    ConfigPlace place = hook.config;
    place.path = configFile();
    return {place};
}

std::optional<ConfigPlace> CodingAgent::managedPlace() const
{
    ConfigPlace place = hook.managedConfig;
    place.path = systemSettingsFolder() + '/' + place.path;
    place.isManaged = true;
    return hook.managedConfig.path.empty() ? std::nullopt : std::optional(place);
}

std::span<const CodingAgent *const> codingAgents()
{
    static const std::vector<const CodingAgent *> all = [] {
        std::vector<const CodingAgent *> hooked;
        for (const KnownAgent *known : knownAgents()) {
            if (const auto *agent = dynamic_cast<const CodingAgent *>(known))
                hooked.push_back(agent);
        }
        return hooked;
    }();
    return all;
}

Result<const CodingAgent *> findCodingAgent(std::string_view id)
{
    for (const CodingAgent *agent : codingAgents()) {
        if (agent->about.id == lowered(trimmed(id)))
            return agent;
    }
    return invalid(quote(id) + " is not one of " + codingAgentIds(", "));
}

std::string codingAgentIds(std::string_view separator)
{
    Strings ids;
    for (const CodingAgent *agent : codingAgents())
        ids.push_back(agent->about.id);
    return joined(ids, separator);
}

} // namespace tw
