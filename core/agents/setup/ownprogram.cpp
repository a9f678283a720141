#include "core/agents/setup/ownprogram.h"

#include "core/agents/codingagent.h"
#include "core/audit/entryformat.h"
#include "core/json/write.h"
#include "core/platform/file.h"
#include "core/platform/system.h"

#include <filesystem>

namespace tw {

std::string programBeside(const char *name)
{
    return std::filesystem::path(pathOfThisProgram()).replace_filename(name);
}

Strings argumentsFor(const StoreFolder &folder)
{
    return {programBeside(), "--home", folder.path()};
}

OwnFiles ownFiles()
{
    // Its folder's name and its own are enough to tell a file, and give nothing of this machine away.
    const auto anywhere = [](const std::filesystem::path &file) {
        return "**/"
               + (std::filesystem::path(absolutePath(file)).parent_path().filename() / file.filename())
                     .string();
    };
    OwnFiles own{{"**/bin/toolwarden", "**/bin/toolwarden-gui", "**/bin/toolwarden-serve"}};
    for (const CodingAgent *agent : codingAgents()) {
        for (const std::string &pattern : agent->hook.settings)
            addOnce(own.settings, pattern);
        addOnce(own.settings, anywhere(agent->configFile()));
        own.folders.push_back("**/." + agent->about.id);
    }
    return own;
}

std::string commandLineFor(const StoreFolder &folder)
{
    const bool isOnPath = isSameFile(findProgram("toolwarden"), programBeside());
    const std::string program = isOnPath ? "toolwarden" : shellQuoted(programBeside());
    return folder.path() == StoreFolder::standard().path()
               ? program
               : program + " --home " + shellQuoted(folder.path());
}

Strings proxyWordsFor(const StoreFolder &folder, const std::string &server, const std::string &agent)
{
    Strings words = argumentsFor(folder);
    words.insert(words.end(), {"mcp", "--name", server});
    if (!agent.empty())
        words.insert(words.end(), {"--agent", agent});
    words.emplace_back("--");
    return words;
}

std::string mcpConfigSnippet(const StoreFolder &folder, const std::string &server, const std::string &agent,
                             const Strings &command)
{
    Strings words = proxyWordsFor(folder, server, agent);
    words.insert(words.end(), command.begin(), command.end());
    const json::Object entry{{"command", words.front()}, {"args", Strings(words.begin() + 1, words.end())}};
    return json::writeIndented(json::Object{{"mcpServers", json::Object{{server, entry}}}});
}

} // namespace tw
