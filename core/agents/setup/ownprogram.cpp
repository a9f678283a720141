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

OwnFiles ownFilesFor(const StoreFolder &folder)
{
    OwnFiles own{folder.path(),
                 {programBeside(), programBeside("toolwarden-gui"), programBeside("toolwarden-serve")}};
    for (const CodingAgent *agent : codingAgents()) {
        own.programsAndConfigs.push_back(
            QFileInfo(QFile::decodeName(agent->configFile().c_str())).absoluteFilePath().toStdString());
        std::ranges::copy(agent->about.hookSettings, std::back_inserter(own.hookSettings));
        std::ranges::copy(agent->about.credentialFiles, std::back_inserter(own.agentCredentials));
        own.agentFolders.push_back("**/." + agent->about.id);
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
