#include "core/store/storefolder.h"

#include <QDir>
#include <QStandardPaths>

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>

namespace tw {

StoreFolder::StoreFolder(const std::string &path)
{
    std::error_code unknownDirectory;
    const std::filesystem::path absolute = std::filesystem::absolute(path, unknownDirectory);
    m_path = unknownDirectory ? path : absolute.string();
    while (m_path.size() > 1 && m_path.ends_with('/'))
        m_path.pop_back();
}

StoreFolder StoreFolder::locate(const std::string &chosen)
{
    if (!chosen.empty())
        return StoreFolder(chosen);
    if (!qEnvironmentVariableIsEmpty("TOOLWARDEN_HOME"))
        return StoreFolder(qgetenv("TOOLWARDEN_HOME").toStdString());
    return standard();
}

StoreFolder StoreFolder::standard()
{
    return StoreFolder(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()
                       + "/toolwarden");
}

Result<> StoreFolder::checkExportTarget(const std::string &target) const
{
    std::error_code unresolved;
    const std::filesystem::path real =
        std::filesystem::weakly_canonical(std::filesystem::absolute(target, unresolved), unresolved);
    const std::string own = file(real.filename().string());
    const bool isOurs = own.starts_with(database()) || own.starts_with(searchIndex())
                        || own == enforcementFile() || own == adminTokenFile() || own == reserveFile()
                        || own == fallbackLog() || own.ends_with(".lock");
    if (isOurs && std::filesystem::equivalent(real.parent_path(), m_path, unresolved))
        return invalid(target + " is a file of the store itself");
    return {};
}

Result<> StoreFolder::create() const
{
    std::error_code reportedByMkdir;
    std::filesystem::create_directories(std::filesystem::path(m_path).parent_path(), reportedByMkdir);
    if (::mkdir(m_path.c_str(), S_IRWXU) != 0 && errno != EEXIST)
        return systemFailure("cannot create the folder " + m_path);
    return {};
}

bool StoreFolder::mayEnforce() const
{
    if (const auto enforcing = readEnforcement())
        return *enforcing;
    // Only a store that was plainly never set up is known to have no rules.
    const auto isAbsent = [](const std::string &path, bool orEmpty) {
        struct stat status {};
        return ::stat(path.c_str(), &status) == 0 ? orEmpty && status.st_size == 0
                                                  : errno == ENOENT || errno == ENOTDIR;
    };
    return !(isAbsent(enforcementFile(), false) && isAbsent(database(), true));
}

std::optional<bool> StoreFolder::readEnforcement() const
{
    std::string word;
    std::ifstream(enforcementFile()) >> word;
    return word == "yes" || word == "no" ? std::optional(word == "yes") : std::nullopt;
}

Result<> StoreFolder::writeEnforcement(bool enforcing) const
{
    if (readEnforcement() == enforcing)
        return {};
    // Written in place, which needs no free space. A torn word reads as unknown, which counts as yes.
    const std::string_view word = enforcing ? "yes\n" : "no\n";
    const FileDescriptor file(
        ::open(enforcementFile().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!file.isOpen() || ::write(file.get(), word.data(), word.size()) != std::ssize(word)
        || ::ftruncate(file.get(), std::ssize(word)) != 0 || ::fsync(file.get()) != 0)
        return systemFailure("cannot write " + enforcementFile());
    // A new file must outlast a power cut, as the rules that it mirrors will.
    const FileDescriptor folder(::open(m_path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    ::fsync(folder.get());
    return {};
}

Result<> createPrivateFile(const std::string &path)
{
    // Not open(): closing any descriptor of a file drops the locks that SQLite holds on it in this process.
    if (::mknod(path.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0) == 0 || errno == EEXIST)
        return {};
    // Some file systems and sandboxes have no mknod.
    const FileDescriptor file(
        ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    return file.isOpen() || errno == EEXIST ? Result<>() : systemFailure("cannot create " + path);
}

} // namespace tw
