#pragma once

#include "core/platform/file.h"

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>

namespace tw {

/// How to wait for a FileLock.
struct LockWait {
    using Clock = std::chrono::steady_clock;

    Clock::time_point deadline = Clock::time_point::max();
    /// Those who ask within this time from now go first. It bounds the wait, so nobody starves.
    std::chrono::milliseconds yieldFor{0};
    std::stop_token stop;
    /// Called once, if the wait passes a second.
    std::function<void()> onLongWait;
};

/// An exclusive lock among processes and threads, held until destruction. Waiters get it in order of arrival.
///
/// A waiter takes its place in the queue by locking the byte whose offset is the time. Nothing is written to
/// the file, so this works on a full disk, and the kernel removes a process that dies.
class FileLock {
public:
    /// Fails with Conflict at the deadline, and with Cancelled on a stop request.
    static Result<FileLock> acquire(const std::string &path, const LockWait &wait = {});
    static Result<FileLock> tryAcquire(const std::string &path);

    FileLock(FileLock &&) = default;
    FileLock &operator=(FileLock &&) = default;
    ~FileLock();

private:
    explicit FileLock(FileDescriptor file)
        : m_file(std::move(file))
    {
    }

    FileDescriptor m_file;
};

} // namespace tw
