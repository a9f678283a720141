#include "core/platform/filelock.h"

#include "core/platform/clock.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <thread>

using namespace std::chrono_literals;

namespace tw {
namespace {

/// An offset in the lock file: microseconds since 1970. The holder's byte comes before any of them.
using Ticket = std::chrono::microseconds;
constexpr Ticket holderByte{0};

/// A process that is suspended while it is first in the queue is passed over after this long.
constexpr auto stallTimeout = 250ms;

/// A length of 0 runs to the end.
bool setByteLock(const FileDescriptor &file, short type, Ticket start, off_t length = 1)
{
    struct flock range {
        .l_type = type, .l_whence = SEEK_SET, .l_start = start.count(), .l_len = length
    };
    return ::fcntl(file.get(), F_OFD_SETLK, &range) == 0;
}

std::optional<Ticket> ticketBefore(const FileDescriptor &file, Ticket own)
{
    struct flock range {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 1, .l_len = own.count() - 1
    };
    const bool isFound = ::fcntl(file.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
    return isFound ? std::optional(Ticket(range.l_start)) : std::nullopt;
}

} // namespace

Result<FileLock> FileLock::acquire(const std::string &path, const LockWait &wait)
{
    FileDescriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!file.isOpen())
        return systemFailure("cannot open " + path);
    FileLock lock(std::move(file));
    const auto own = std::chrono::duration_cast<Ticket>(std::chrono::system_clock::now().time_since_epoch()
                                                        + wait.yieldFor);
    // Shared, since two may arrive in the same microsecond.
    if (!setByteLock(lock.m_file, F_RDLCK, own))
        return systemFailure("cannot lock " + path);

    const LockWait::Clock::time_point start = LockWait::Clock::now();
    LockWait::Clock::time_point lastMove = start;
    std::optional<Ticket> ahead;
    for (bool hasTold = !wait.onLongWait;;) {
        const LockWait::Clock::time_point time = LockWait::Clock::now();
        if (const std::optional<Ticket> found = ticketBefore(lock.m_file, own);
            std::exchange(ahead, found) != found)
            lastMove = time;
        if ((!ahead || time - lastMove > stallTimeout) && setByteLock(lock.m_file, F_WRLCK, holderByte))
            break;
        if (wait.stop.stop_requested())
            return cancelled();
        if (time >= wait.deadline)
            return fail(ErrorCode::Conflict, path + " is held by another process");
        if (time - start > 1s && !std::exchange(hasTold, true))
            wait.onLongWait();
        // The kernel's own wait has no timeout. Those far back look less often, which spares the processor.
        const Ticket pause =
            ahead ? (own - *ahead) / 4 : std::chrono::duration_cast<Ticket>(time - lastMove) / 16;
        std::this_thread::sleep_for(std::clamp<Ticket>(pause, 50us, 10ms));
    }
    setByteLock(lock.m_file, F_UNLCK, own);
    return lock;
}

Result<FileLock> FileLock::tryAcquire(const std::string &path)
{
    return acquire(path, {.deadline = LockWait::Clock::now()});
}

FileLock::~FileLock()
{
    // Closing is not enough while a forked child shares the descriptor.
    if (m_file.isOpen())
        setByteLock(m_file, F_UNLCK, holderByte, 0);
}

} // namespace tw
