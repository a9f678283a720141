#include "core/agents/knownagent.h"

#include "core/platform/file.h"
#include "core/platform/system.h"

#include <QByteArray>

namespace tw {

std::string KnownAgent::folder() const
{
    const std::string chosen = about.folderVariable ? qgetenv(about.folderVariable).toStdString() : "";
    return chosen.empty() ? homeFolder() + "/." + about.id : chosen;
}

Strings KnownAgent::historyPaths() const
{
    Strings paths;
    for (const std::string &name : about.histories)
        paths.push_back(folder() + '/' + name);
    return paths;
}

bool KnownAgent::isOtherFile(std::string_view path) const
{
    return std::ranges::any_of(about.notHistories,
                               [&](const std::string &each) { return matchesWildcard(each, path); });
}

Strings allHistoryPaths()
{
    Strings paths;
    for (const KnownAgent *agent : knownAgents())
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
