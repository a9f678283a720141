#include "core/agents/setup/ownprogram.h"

#include "core/agents/codingagent.h"
#include "core/audit/entryformat.h"
#include "core/json/write.h"
#include "core/platform/system.h"

#include <QFileInfo>
#include <QStandardPaths>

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
        return "**/" + (std::filesystem::absolute(file).parent_path().filename() / file.filename()).string();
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
    const bool isOnPath = QFileInfo(QStandardPaths::findExecutable(QStringLiteral("toolwarden")))
                          == QFileInfo(QFile::decodeName(programBeside().c_str()));
    const std::string program = isOnPath ? "toolwarden" : shellQuoted(programBeside());
    return folder.path() == StoreFolder::standard().path()
               ? program
               : program + " --home " + shellQuoted(folder.path());
}

std::string mcpConfigSnippet(const StoreFolder &folder, const std::string &server, const std::string &agent,
                             const Strings &command)
{
    Strings arguments{"--home", folder.path(), "mcp", "--name", server};
    if (!agent.empty())
        arguments.insert(arguments.end(), {"--agent", agent});
    arguments.emplace_back("--");
    arguments.insert(arguments.end(), command.begin(), command.end());
    const json::Object entry{{"command", programBeside()}, {"args", arguments}};
    return json::writeIndented(json::Object{{"mcpServers", json::Object{{server, entry}}}});
}

} // namespace tw
