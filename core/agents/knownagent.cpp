#include "core/agents/knownagent.h"

#include "core/agents/toolreports.h"
#include "core/platform/file.h"
#include "core/platform/system.h"

#include <QByteArray>

namespace tw {

std::string KnownAgent::folder() const
{
    const std::string chosen = about.folderVariable ? environmentVariable(about.folderVariable) : "";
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

std::string KnownAgent::typedPartOf(std::string_view text) const
{
    text = trimmed(text);
    if (const auto typed = about.typedTag.empty() ? std::nullopt : elementIn(text, about.typedTag))
        return std::string(*typed);
    const auto starts = [&](const std::string &start) { return text.starts_with(start); };
    return std::string(std::ranges::any_of(about.notTyped, starts) ? "" : text);
}

const KnownAgent *findKnownAgent(std::string_view id)
{
    const std::span<const KnownAgent *const> all = knownAgents();
    const auto found =
        std::ranges::find_if(all, [&](const KnownAgent *each) { return each->about.id == id; });
    return found == all.end() ? nullptr : *found;
}

Strings allHistoryPaths(std::span<const KnownAgent *const> agents)
{
    Strings paths;
    for (const KnownAgent *agent : agents)
        std::ranges::move(agent->historyPaths(), std::back_inserter(paths));
    return paths;
}

Strings foundHistoryPaths(std::span<const KnownAgent *const> agents)
{
    Strings paths = allHistoryPaths(agents);
    std::erase_if(paths, std::not_fn(fileExists));
    return paths;
}

} // namespace tw
