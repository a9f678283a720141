#include "core/agents/setup/ownprogram.h"

#include "core/audit/entryformat.h"
#include "core/json/write.h"

#include <QFileInfo>
#include <QStandardPaths>

#include <filesystem>

namespace tw {

std::string programBeside(const char *name)
{
    std::error_code unknownPath;
    return std::filesystem::read_symlink("/proc/self/exe", unknownPath).replace_filename(name);
}

Strings argumentsFor(const StoreFolder &folder)
{
    return {programBeside(), "--home", folder.path()};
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
    return "{\"mcpServers\": {" + json::write(server) + ": {\n  \"command\": " + json::write(programBeside())
           + ",\n  \"args\": " + json::write(arguments) + "\n}}}";
}

} // namespace tw
