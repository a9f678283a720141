#pragma once

#include "core/base/result.h"
#include "core/base/timestamp.h"

#include <optional>
#include <utility>

namespace tw {

/// Owns a POSIX file descriptor.
class FileDescriptor {
public:
    FileDescriptor() = default;
    explicit FileDescriptor(int descriptor)
        : m_descriptor(descriptor)
    {
    }
    FileDescriptor(FileDescriptor &&other) noexcept
        : m_descriptor(std::exchange(other.m_descriptor, -1))
    {
    }
    FileDescriptor &operator=(FileDescriptor &&other) noexcept
    {
        std::swap(m_descriptor, other.m_descriptor);
        return *this;
    }
    ~FileDescriptor() { close(); }

    int get() const { return m_descriptor; }
    bool isOpen() const { return m_descriptor >= 0; }
    void close();

private:
    int m_descriptor = -1;
};

bool isDiskFull(int systemError);
/// The failure that `errno` describes, after what was being attempted.
tl::unexpected<Error> systemFailure(std::string_view attempt);

bool fileExists(const std::string &path);
/// As opposed to there, or out of reach.
bool isKnownAbsent(const std::string &path);
Result<> checkReadable(const std::string &path);
bool isWritable(const std::string &path);
bool isWritableByOthers(const std::string &path);
bool isRegularFile(const std::string &path);
/// Also true for a link that leads nowhere.
bool isNameTaken(const std::string &path);
bool isSameFile(const std::string &one, const std::string &other);

/// The path as it is, if the working folder is gone.
std::string absolutePath(const std::string &path);
/// Absolute, and with the links followed as far as it exists.
std::string resolvedPath(const std::string &path);

/// As they are, for a file that is edited in place or read in parts. Text is for readTextFile.
Result<std::string> readFileBytes(const std::string &path, std::int64_t offset = 0,
                                  std::optional<std::int64_t> most = std::nullopt);

struct FileStatus {
    std::int64_t size = 0;
    Timestamp modified;
    std::uint64_t inode = 0;
};
/// All zero if it cannot be had.
FileStatus statusOfFile(const std::string &path);

/// These make what is not there yet, for its owner alone.
Result<> createPrivateFile(const std::string &path);
Result<> createPrivateFolder(const std::string &path);

Result<> createLink(const std::string &path, const std::string &target);
/// It is no failure if there is no such file.
Result<> removeFile(const std::string &path);
/// Writes in place, which needs no free space, and waits until the bytes would outlast a power cut.
Result<> overwriteDurably(const std::string &path, std::string_view bytes);

/// A log that many processes append to. A signal handler may call this.
void appendDurably(const std::string &path, std::string_view bytes, std::int64_t unlessLargerThan);
/// Empties such a log, and returns true, unless it has grown from that size.
Result<bool> truncateIfSizeIs(const std::string &path, std::int64_t bytes);
/// Sets room aside for appending on a full disk.
void preallocate(const std::string &path, std::int64_t bytes);

} // namespace tw
