#include "core/store/diskreserve.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <filesystem>

namespace tw {
namespace {

constexpr std::uint64_t fullReserveBytes = 16 << 20;
constexpr std::uint64_t reserveStepBytes = 512 << 10;

std::uint64_t sizeOrZero(const std::string &path)
{
    std::error_code missing;
    const std::uintmax_t size = std::filesystem::file_size(path, missing);
    return missing ? 0 : size;
}

} // namespace

void DiskReserve::refill() const
{
    const std::uint64_t held = sizeOrZero(m_path);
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
    const std::uint64_t held = sizeOrZero(m_path);
    return held > 0 && ::truncate(m_path.c_str(), off_t(held - std::min(held, reserveStepBytes))) == 0;
}

} // namespace tw
