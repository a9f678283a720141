#include "core/store/checksumvfs.h"

#include <sqlite3.h>
#include <xxhash.h>

#include <array>
#include <cstring>
#include <mutex>

namespace tw {
namespace {

constexpr std::size_t pagePayload = checksummedPageSize - checksumBytes;

/// SQLite's callbacks carry no context, and there is one default layer to a process.
struct Layers {
    sqlite3_vfs *plain = nullptr;
    sqlite3_vfs checked{};
    std::once_flag methodsCopied;
    const sqlite3_io_methods *plainMethods = nullptr;
    sqlite3_io_methods checkedMethods{};
};

Layers &layers()
{
    static Layers instance;
    return instance;
}

/// Seeded with the offset, so that a page in the wrong place fails too.
std::uint64_t pageChecksum(const void *page, sqlite3_int64 offset)
{
    return XXH3_64bits_withSeed(page, pagePayload, offset);
}

int readChecked(sqlite3_file *file, void *buffer, int size, sqlite3_int64 offset)
{
    const int status = layers().plainMethods->xRead(file, buffer, size, offset);
    if (status != SQLITE_OK || size != checksummedPageSize)
        return status;
    const std::uint64_t checksum = pageChecksum(buffer, offset);
    return std::memcmp(static_cast<char *>(buffer) + pagePayload, &checksum, checksumBytes) == 0
               ? SQLITE_OK
               : SQLITE_CORRUPT;
}

int writeChecked(sqlite3_file *file, const void *buffer, int size, sqlite3_int64 offset)
{
    if (size != checksummedPageSize)
        return layers().plainMethods->xWrite(file, buffer, size, offset);
    std::array<char, checksummedPageSize> page{};
    const std::uint64_t checksum = pageChecksum(buffer, offset);
    std::memcpy(page.data(), buffer, pagePayload);
    std::memcpy(page.data() + pagePayload, &checksum, checksumBytes);
    return layers().plainMethods->xWrite(file, page.data(), size, offset);
}

int openChecked(sqlite3_vfs *, const char *name, sqlite3_file *file, int flags, int *outFlags)
{
    Layers &all = layers();
    const int status = all.plain->xOpen(all.plain, name, file, flags, outFlags);
    // The write-ahead log has checksums of its own.
    if (status != SQLITE_OK || (flags & SQLITE_OPEN_MAIN_DB) == 0)
        return status;
    std::call_once(all.methodsCopied, [&] {
        all.plainMethods = file->pMethods;
        all.checkedMethods = *file->pMethods;
        all.checkedMethods.xRead = readChecked;
        all.checkedMethods.xWrite = writeChecked;
    });
    file->pMethods = &all.checkedMethods;
    return SQLITE_OK;
}

} // namespace

std::string_view checksumVfs()
{
    static const std::string_view name = [] {
        Layers &all = layers();
        all.plain = sqlite3_vfs_find(nullptr);
        all.checked = *all.plain;
        all.checked.zName = "toolwarden-checksum";
        all.checked.xOpen = openChecked;
        sqlite3_vfs_register(&all.checked, 0);
        return all.checked.zName;
    }();
    return name;
}

} // namespace tw
