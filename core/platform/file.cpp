#include "core/platform/file.h"

#include "core/platform/livedatabase.h"

#include <QFile>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace tw {
namespace {

FileDescriptor openForWriting(const std::string &path, int flags)
{
    return FileDescriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, S_IRUSR | S_IWUSR));
}

} // namespace

void FileDescriptor::close()
{
    if (isOpen())
        ::close(std::exchange(m_descriptor, -1));
}

bool isDiskFull(int systemError)
{
    return systemError == ENOSPC || systemError == EDQUOT;
}

tl::unexpected<Error> systemFailure(std::string_view attempt)
{
    const int cause = errno;
    return fail(cause == ENOENT     ? ErrorCode::NotFound
                : isDiskFull(cause) ? ErrorCode::DiskFull
                                    : ErrorCode::Storage,
                std::string(attempt) + ": " + std::generic_category().message(cause));
}

bool fileExists(const std::string &path)
{
    return ::access(path.c_str(), F_OK) == 0;
}

bool isKnownAbsent(const std::string &path)
{
    return !fileExists(path) && (errno == ENOENT || errno == ENOTDIR);
}

Result<> checkReadable(const std::string &path)
{
    return ::access(path.c_str(), R_OK) == 0 ? Result<>() : systemFailure(path + " cannot be opened");
}

bool isWritable(const std::string &path)
{
    return ::access(path.c_str(), W_OK) == 0;
}

bool isWritableByOthers(const std::string &path)
{
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 && (status.st_mode & (S_IWGRP | S_IWOTH)) != 0;
}

bool isRegularFile(const std::string &path)
{
    std::error_code missing;
    return std::filesystem::is_regular_file(path, missing);
}

bool isNameTaken(const std::string &path)
{
    std::error_code missing;
    return std::filesystem::exists(std::filesystem::symlink_status(path, missing));
}

bool isSameFile(const std::string &one, const std::string &other)
{
    std::error_code missing;
    return std::filesystem::equivalent(one, other, missing);
}

std::string absolutePath(const std::string &path)
{
    std::error_code unknownFolder;
    const std::filesystem::path absolute = std::filesystem::absolute(path, unknownFolder);
    return unknownFolder ? path : absolute.string();
}

std::string resolvedPath(const std::string &path)
{
    std::error_code unresolved;
    return std::filesystem::weakly_canonical(absolutePath(path), unresolved);
}

Result<std::string> readFileBytes(const std::string &path, std::int64_t offset,
                                  std::optional<std::int64_t> most)
{
    TW_TRY(checkNotLiveDatabase(path));
    QFile file(std::filesystem::path{path});
    if (!file.open(QIODevice::ReadOnly) || (offset > 0 && !file.seek(offset)))
        return fail(ErrorCode::Storage, "cannot be read: " + file.errorString().toStdString());
    return (most ? file.read(*most) : file.readAll()).toStdString();
}

FileStatus statusOfFile(const std::string &path)
{
    struct stat status {};
    ::stat(path.c_str(), &status);
    return {status.st_size,
            fromMilliseconds(status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000),
            status.st_ino};
}

Result<> createPrivateFile(const std::string &path)
{
    // Not open(): closing any descriptor of a file drops the locks that SQLite holds on it in this process.
    if (::mknod(path.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0) == 0 || errno == EEXIST)
        return {};
    // Some file systems and sandboxes have no mknod.
    const FileDescriptor file = openForWriting(path, O_EXCL);
    return file.isOpen() || errno == EEXIST ? Result<>() : systemFailure("cannot create " + path);
}

Result<> createPrivateFolder(const std::string &path)
{
    std::error_code reportedByMkdir;
    std::filesystem::create_directories(std::filesystem::path(path).parent_path(), reportedByMkdir);
    return ::mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST
               ? Result<>()
               : systemFailure("cannot create the folder " + path);
}

Result<> createLink(const std::string &path, const std::string &target)
{
    return ::symlink(target.c_str(), path.c_str()) == 0 ? Result<>() : systemFailure("cannot make " + path);
}

Result<> removeFile(const std::string &path)
{
    return ::unlink(path.c_str()) == 0 || errno == ENOENT ? Result<>()
                                                          : systemFailure("cannot remove " + path);
}

Result<> overwriteDurably(const std::string &path, std::string_view bytes)
{
    const FileDescriptor file = openForWriting(path, 0);
    if (!file.isOpen() || ::write(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes)
        || ::ftruncate(file.get(), std::ssize(bytes)) != 0 || ::fsync(file.get()) != 0)
        return systemFailure("cannot write " + path);
    const FileDescriptor folder(
        ::open(std::filesystem::path(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    ::fsync(folder.get());
    return {};
}

void appendDurably(const std::string &path, std::string_view bytes, std::int64_t unlessLargerThan)
{
    const FileDescriptor file = openForWriting(path, O_APPEND);
    ::flock(file.get(), LOCK_SH);
    if (::lseek(file.get(), 0, SEEK_END) <= unlessLargerThan
        && ::write(file.get(), bytes.data(), bytes.size()) > 0)
        ::fdatasync(file.get());
}

Result<bool> truncateIfSizeIs(const std::string &path, std::int64_t bytes)
{
    const FileDescriptor file = openForWriting(path, O_APPEND);
    ::flock(file.get(), LOCK_EX);
    if (statusOfFile(path).size != bytes)
        return false;
    return ::ftruncate(file.get(), 0) == 0 ? Result<bool>(true) : systemFailure("cannot empty " + path);
}

void preallocate(const std::string &path, std::int64_t bytes)
{
    struct stat status {};
    rlimit fileSize{};
    if ((::stat(path.c_str(), &status) != 0 || status.st_blocks == 0)
        && ::getrlimit(RLIMIT_FSIZE, &fileSize) == 0 && fileSize.rlim_cur >= rlim_t(bytes))
        ::fallocate(openForWriting(path, O_APPEND).get(), FALLOC_FL_KEEP_SIZE, 0, bytes);
}

} // namespace tw
