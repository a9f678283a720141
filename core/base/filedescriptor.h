#pragma once

#include "core/base/result.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>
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
    void close()
    {
        if (isOpen())
            ::close(std::exchange(m_descriptor, -1));
    }

private:
    int m_descriptor = -1;
};

inline bool isDiskFull(int systemError)
{
    return systemError == ENOSPC || systemError == EDQUOT;
}

/// The failure that `errno` describes, after what was being attempted.
inline tl::unexpected<Error> systemFailure(std::string_view attempt)
{
    const int cause = errno;
    return fail(cause == ENOENT     ? ErrorCode::NotFound
                : isDiskFull(cause) ? ErrorCode::DiskFull
                                    : ErrorCode::Storage,
                std::string(attempt) + ": " + std::generic_category().message(cause));
}

} // namespace tw
