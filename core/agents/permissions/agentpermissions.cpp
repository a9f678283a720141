#include "core/agents/permissions/agentpermissions.h"

#include "core/effects/paths.h"
#include "core/platform/file.h"
#include "core/platform/folders.h"
#include "core/platform/system.h"
#include "core/platform/textreader.h"

namespace tw {
namespace {

constexpr std::size_t maxPermissionFileBytes = std::size_t(4) << 20;

Result<const PermissionFormat *> formatOf(const CodingAgent &agent)
{
    if (const PermissionFormat *format = agent.permissionFormat())
        return format;
    Strings ids;
    for (const CodingAgent *other : agentsWithPermissions())
        ids.push_back(other->about.id);
    return invalid("the rules of " + agent.about.title + " cannot be imported; those of " + joined(ids, ", ")
                   + " can");
}

void addFilesIn(Strings &paths, const std::string &folder, const Strings &patterns)
{
    for (const std::string &pattern : patterns) {
        for (const std::string &path : filesMatching(std::filesystem::path(folder) / pattern))
            addOnce(paths, path);
    }
}

std::string projectOfFile(const std::string &path, const Strings &patterns)
{
    for (const std::string &pattern : patterns) {
        std::size_t start = path.rfind('/');
        for (auto depth = std::ranges::count(pattern, '/'); depth > 0 && start > 0; --depth)
            start = path.rfind('/', start - 1);
        if (matchesWildcard(pattern, path.substr(start + 1)))
            return path.substr(0, start);
    }
    return {};
}

} // namespace

Result<AgentPermissions> AgentPermissions::find(const CodingAgent &agent, const std::string &project)
{
    TW_ASSIGN(const PermissionFormat *format, formatOf(agent));
    Strings paths;
    addFilesIn(paths, agent.folder(), format->userFiles);
    if (!project.empty())
        addFilesIn(paths, project, format->projectFiles);
    addFilesIn(paths, systemSettingsFolder(), format->systemFiles);
    if (paths.empty())
        return fail(ErrorCode::NotFound, agent.about.title + " has no file of rules, such as "
                                             + agent.folder() + '/' + format->userFiles.front());
    return read(agent, paths);
}

Result<AgentPermissions> AgentPermissions::read(const CodingAgent &agent, const Strings &paths)
{
    TW_ASSIGN(const PermissionFormat *format, formatOf(agent));
    AgentPermissions permissions{&agent};
    std::vector<PermissionFile> files;
    for (const std::string &given : paths) {
        PermissionFile &file = files.emplace_back(PermissionFile{cleanedPath(absolutePath(given))});
        TW_ASSIGN(file.text, readTextFile(given, maxPermissionFileBytes));
        file.isSystems = isWithin(file.path, systemSettingsFolder());
        const bool isUsers = std::ranges::any_of(format->userFiles, [&](const std::string &pattern) {
            return matchesWildcard(agent.folder() + '/' + pattern, file.path);
        });
        if (!file.isSystems && !isUsers)
            file.project = projectOfFile(file.path, format->projectFiles);
        permissions.files.push_back(file.path);
        if (trimmed(file.text).empty())
            files.pop_back();
    }
    TW_ASSIGN(permissions.rules, format->read(files));
    return permissions;
}

std::vector<const CodingAgent *> agentsWithPermissions()
{
    std::vector<const CodingAgent *> agents;
    std::ranges::copy_if(codingAgents(), std::back_inserter(agents), &CodingAgent::permissionFormat);
    return agents;
}

} // namespace tw
