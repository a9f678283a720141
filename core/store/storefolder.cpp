#include "core/store/storefolder.h"

#include "core/platform/system.h"
#include "core/store/team/membership.h"

#include <filesystem>

namespace tw {

StoreFolder::StoreFolder(const std::string &path)
    : m_path(absolutePath(path))
{
    while (m_path.size() > 1 && m_path.ends_with('/'))
        m_path.pop_back();
}

StoreFolder StoreFolder::locate(const std::string &chosen)
{
    const std::string path = chosen.empty() ? environmentVariable("TOOLWARDEN_HOME") : chosen;
    return path.empty() ? standard() : StoreFolder(path);
}

StoreFolder StoreFolder::standard()
{
    // A user's environment must not move the store that a whole machine's team relies on.
    if (const auto system = SystemMembership::read().value_or(std::nullopt))
        return StoreFolder(system->stores.empty() ? accountHomeFolder() + "/.local/share/toolwarden"
                                                  : system->stores + '/' + userName());
    return StoreFolder(userDataFolder() + "/toolwarden");
}

Result<> StoreFolder::checkExportTarget(const std::string &target) const
{
    const std::filesystem::path real = resolvedPath(target);
    const std::string own = file(real.filename().string());
    const bool isOurs = own.starts_with(database()) || own.starts_with(searchIndex())
                        || own.starts_with(sessionIndex()) || own == enforcementFile()
                        || own == adminTokenFile() || own == reserveFile() || own == fallbackLog()
                        || own.starts_with(file("hub-")) || own.ends_with(".lock");
    if (isOurs && isSameFile(real.parent_path(), m_path))
        return invalid(target + " is a file of the store itself");
    return {};
}

Result<> StoreFolder::create() const
{
    return createPrivateFolder(m_path);
}

bool StoreFolder::mayEnforce() const
{
    if (!isKnownAbsent(SystemMembership::file()))
        return true;
    if (const auto enforcing = readEnforcement())
        return *enforcing;
    // Only a store that was plainly never set up is known to have no rules.
    const bool hasNoDatabase =
        fileExists(database()) ? statusOfFile(database()).size == 0 : isKnownAbsent(database());
    return !(isKnownAbsent(enforcementFile()) && hasNoDatabase);
}

std::optional<bool> StoreFolder::readEnforcement() const
{
    const std::string word(trimmed(readFileBytes(enforcementFile(), 0, 16).value_or("")));
    return word == "yes" || word == "no" ? std::optional(word == "yes") : std::nullopt;
}

Result<> StoreFolder::writeEnforcement(bool enforcing) const
{
    // A torn word reads as unknown, which counts as yes.
    return readEnforcement() == enforcing ? Result<>()
                                          : overwriteDurably(enforcementFile(), enforcing ? "yes\n" : "no\n");
}

} // namespace tw
