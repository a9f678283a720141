#include "core/platform/system.h"

#include <QDir>
#include <QStandardPaths>
#include <QSysInfo>

#include <fcntl.h>
#include <fnmatch.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <filesystem>

namespace tw {
namespace {

class LocalFileSystem : public FileSystem {
public:
    std::optional<std::string> homeOf(const std::string &user) const override
    {
        if (user.empty())
            return homeFolder();
        passwd account{};
        passwd *found = nullptr;
        std::array<char, 4096> buffer{};
        ::getpwnam_r(user.c_str(), &account, buffer.data(), buffer.size(), &found);
        return found ? std::optional<std::string>(found->pw_dir) : std::nullopt;
    }

    const Strings &tempFolders() const override { return m_tempFolders; }

    std::optional<std::string> linkTargetOf(const std::string &path) const override
    {
        std::array<char, PATH_MAX> target;
        const ssize_t size = ::readlink(path.c_str(), target.data(), target.size());
        if (size <= 0 && errno != ENOENT)
            return std::nullopt;
        return std::string(target.data(), std::max<ssize_t>(size, 0));
    }

    bool isFolder(const std::string &path) const override
    {
        std::error_code missing;
        return std::filesystem::is_directory(path, missing);
    }

    Strings glob(const std::string &folder, const std::string &pattern, std::int64_t &budget) const override
    {
        Strings paths;
        std::error_code error;
        for (std::filesystem::directory_iterator it(folder + '/', error), end;
             !error && it != end && --budget > 0; it.increment(error)) {
            if (::fnmatch(pattern.c_str(), it->path().filename().c_str(), FNM_PERIOD) == 0)
                paths.push_back(it->path());
        }
        return paths;
    }

private:
    Strings m_tempFolders{QDir::tempPath().toStdString(), "/tmp", "/var/tmp"};
};

} // namespace

const FileSystem &localFileSystem()
{
    static const LocalFileSystem disk;
    return disk;
}

std::string homeFolder()
{
    return QDir::homePath().toStdString();
}

std::string accountHomeFolder()
{
    return localFileSystem().homeOf(userName()).value_or(homeFolder());
}

std::string systemSettingsFolder()
{
    return qEnvironmentVariable("TOOLWARDEN_ETC", QStringLiteral("/etc")).toStdString();
}

std::string userConfigFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString();
}

std::string userDataFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString();
}

std::string workingFolder()
{
    std::error_code removed;
    return std::filesystem::current_path(removed);
}

std::string userName()
{
    passwd account{};
    passwd *found = nullptr;
    std::array<char, 4096> buffer{};
    ::getpwuid_r(::getuid(), &account, buffer.data(), buffer.size(), &found);
    return found ? found->pw_name : "uid " + std::to_string(::getuid());
}

std::string hostName()
{
    return QSysInfo::machineHostName().toStdString();
}

std::string pathOfThisProgram()
{
    std::error_code unknownPath;
    return std::filesystem::read_symlink("/proc/self/exe", unknownPath);
}

std::string findProgram(const char *name)
{
    return QStandardPaths::findExecutable(QString::fromUtf8(name)).toStdString();
}

std::string environmentVariable(const char *name)
{
    return qgetenv(name).toStdString();
}

bool continueInBackground()
{
    if (::fork() != 0)
        return false;
    ::setsid();
    const int nothing = ::open("/dev/null", O_RDWR | O_CLOEXEC);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        ::dup2(nothing, stream);
    return true;
}

void raiseDescriptorLimit()
{
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 8192));
    ::setrlimit(RLIMIT_NOFILE, &limit);
}

void shutDownSending(int socket)
{
    ::shutdown(socket, SHUT_WR);
}

} // namespace tw
