#pragma once

#include "core/platform/file.h"

namespace tw {

/// Tells other processes that the owner of a running call is still alive.
///
/// Each owner locks one byte of a file, and the kernel lets go when the process dies. A process id would
/// not do: it is reused, and means nothing from inside a container.
class Presence {
public:
    using Owner = std::int64_t;

    static Result<Presence> open(const std::string &path);

    /// Holds a new owner number for as long as this object lives.
    Result<Owner> claim();
    /// Doubt counts as alive. An owner claimed through this same object is not seen.
    bool isAlive(Owner owner) const;

    /// Says that a person is watching for calls to approve, for as long as this object lives.
    Result<> attend();
    /// Doubt counts as nobody.
    bool isAttended() const;

private:
    explicit Presence(FileDescriptor file)
        : m_file(std::move(file))
    {
    }

    FileDescriptor m_file;
};

} // namespace tw
