#include "core/platform/presence.h"

#include <QRandomGenerator>

#include <fcntl.h>
#include <sys/stat.h>

namespace tw {
namespace {

/// Shared by all who watch, and beyond every owner's.
constexpr Presence::Owner watchersByte = Presence::Owner(1) << 62;

struct flock ownerByte(Presence::Owner owner)
{
    return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = owner, .l_len = 1};
}

} // namespace

Result<Presence> Presence::open(const std::string &path)
{
    FileDescriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    // In a read-only store, that is enough to see who is alive.
    if (!file.isOpen() && (errno == EROFS || errno == EACCES)) {
        file = FileDescriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
        if (!file.isOpen())
            return fail(ErrorCode::Storage, path + " cannot be made: its folder is read-only");
    }
    if (!file.isOpen())
        return systemFailure("cannot open " + path);
    return Presence(std::move(file));
}

Result<Presence::Owner> Presence::claim()
{
    const auto owner = Owner(QRandomGenerator::system()->generate64() >> 2);
    struct flock byte = ownerByte(owner);
    if (::fcntl(m_file.get(), F_OFD_SETLK, &byte) != 0)
        return systemFailure("cannot lock presence.lock in the store's folder");
    return owner;
}

Result<> Presence::attend()
{
    struct flock byte = ownerByte(watchersByte);
    byte.l_type = F_RDLCK;
    return ::fcntl(m_file.get(), F_OFD_SETLK, &byte) == 0
               ? Result<>()
               : systemFailure("cannot lock presence.lock in the store's folder");
}

bool Presence::isAttended() const
{
    struct flock byte = ownerByte(watchersByte);
    return ::fcntl(m_file.get(), F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
}

bool Presence::isAlive(Owner owner) const
{
    struct flock byte = ownerByte(owner);
    return ::fcntl(m_file.get(), F_OFD_GETLK, &byte) != 0 || byte.l_type != F_UNLCK;
}

} // namespace tw
