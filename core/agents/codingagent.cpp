#include "core/agents/codingagent.h"

#include "core/json/yaml.h"
#include "core/text/textreader.h"

#include <QDir>

#include <unistd.h>

namespace tw {
namespace {

struct Whereabouts {
    std::string_view title;
    const char *variable;
    const char *config;
    Strings histories;
};

const Whereabouts &whereaboutsOf(CodingAgent agent)
{
    static const std::array<Whereabouts, codingAgents.size()> all{{
        {"Claude Code", "CLAUDE_CONFIG_DIR", "settings.json", {"projects"}},
        {"Codex", "CODEX_HOME", "hooks.json", {"sessions", "archived_sessions"}},
        {"Gemini CLI", "GEMINI_CLI_HOME", "settings.json", {"tmp"}},
        {"Cursor", nullptr, "hooks.json", {}},
        {"Hermes", "HERMES_HOME", "config.yaml", {"state.db", "sessions"}},
    }};
    return all.at(std::size_t(agent));
}

} // namespace

std::string_view titleOf(CodingAgent agent)
{
    return whereaboutsOf(agent).title;
}

std::string folderOf(CodingAgent agent)
{
    const char *variable = whereaboutsOf(agent).variable;
    std::string chosen = variable ? qgetenv(variable).toStdString() : "";
    // Gemini's variable stands for the home folder, and the others' for their own.
    if (!chosen.empty() && agent != CodingAgent::Gemini)
        return chosen;
    return (chosen.empty() ? QDir::homePath().toStdString() : chosen) + "/." + std::string(nameOf(agent));
}

std::string configFileOf(CodingAgent agent)
{
    return folderOf(agent) + '/' + whereaboutsOf(agent).config;
}

Strings historyPathsOf(CodingAgent agent)
{
    Strings paths;
    for (const std::string &name : whereaboutsOf(agent).histories)
        paths.push_back(folderOf(agent) + '/' + name);
    return paths;
}

Strings hermesMcpServers()
{
    const std::string text = readTextFile(configFileOf(CodingAgent::Hermes), 1 << 22).value_or("");
    Strings names;
    if (const json::Value config = json::parseYaml(text).value_or(json::Value());
        config["mcp_servers"].isObject())
        std::ranges::transform(config["mcp_servers"].members(), std::back_inserter(names),
                               &json::Member::key);
    return names;
}

Strings allHistoryPaths()
{
    Strings paths;
    for (const CodingAgent agent : codingAgents)
        std::ranges::move(historyPathsOf(agent), std::back_inserter(paths));
    return paths;
}

Strings foundHistoryPaths()
{
    Strings paths = allHistoryPaths();
    std::erase_if(paths, [](const std::string &path) { return ::access(path.c_str(), F_OK) != 0; });
    return paths;
}

} // namespace tw
