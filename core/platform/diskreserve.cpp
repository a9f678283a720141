#include "core/platform/diskreserve.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace tw {
namespace {

constexpr std::uint64_t fullReserveBytes = 16 << 20;
constexpr std::uint64_t reserveStepBytes = 512 << 10;

} // namespace

void DiskReserve::refill() const
{
    const std::uint64_t held = statusOfFile(m_path).size;
    if (held >= fullReserveBytes)
        return;
    const FileDescriptor file(::open(m_path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    struct statvfs disk {};
    rlimit fileSize{};
    if (::fstatvfs(file.get(), &disk) != 0 || ::getrlimit(RLIMIT_FSIZE, &fileSize) != 0)
        return;
    const auto wanted = std::min<std::uint64_t>(
        {fullReserveBytes, (disk.f_bavail * disk.f_frsize + held) / 3, fileSize.rlim_cur});
    if (wanted > held)
        ::fallocate(file.get(), 0, 0, off_t(wanted));
}

bool DiskReserve::release() const
{
    const std::uint64_t held = statusOfFile(m_path).size;
    return held > 0 && ::truncate(m_path.c_str(), off_t(held - std::min(held, reserveStepBytes))) == 0;
}

} // namespace tw
