#include "core/agents/codingagent.h"

#include "core/platform/file.h"
#include "core/platform/system.h"

#include <QByteArray>

namespace tw {

std::string CodingAgent::folder() const
{
    const std::string chosen = about.folderVariable ? qgetenv(about.folderVariable).toStdString() : "";
    return chosen.empty() ? homeFolder() + "/." + about.id : chosen;
}

Strings CodingAgent::historyPaths() const
{
    Strings paths;
    for (const std::string &name : about.histories)
        paths.push_back(folder() + '/' + name);
    return paths;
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

Strings allHistoryPaths()
{
    Strings paths;
    for (const CodingAgent *agent : codingAgents())
        std::ranges::move(agent->historyPaths(), std::back_inserter(paths));
    return paths;
}

Strings foundHistoryPaths()
{
    Strings paths = allHistoryPaths();
    std::erase_if(paths, std::not_fn(fileExists));
    return paths;
}

} // namespace tw
