#include "core/store/gatheredcommit.h"

#include <QtEndian>

#include <sqlite3.h>

#include <mutex>
#include <utility>

namespace tw {
namespace {

/// SQLite's own file layer takes less than 128 KiB at once.
constexpr std::size_t mostHeldBytes = 120 << 10;

/// A page's header in the log gives the database's new size if the page ends a commit, and otherwise zero.
bool announcesLastPage(std::string_view bytes)
{
    constexpr std::size_t frameHeaderBytes = 24;
    return bytes.size() == frameHeaderBytes && qFromBigEndian<quint32>(bytes.data() + 4) != 0;
}

} // namespace

/// SQLite's callbacks carry no context, and there is one default layer to a process.
struct GatheredCommit::Layer {
    static inline thread_local GatheredCommit *gathering = nullptr;
    static inline sqlite3_vfs *plain = nullptr;
    static inline const sqlite3_io_methods *plainMethods = nullptr;

    static int write(sqlite3_file *log, const void *bytes, int size, sqlite3_int64 offset)
    {
        return gathering
                   ? gathering->write(log, {static_cast<const char *>(bytes), std::size_t(size)}, offset)
                   : plainMethods->xWrite(log, bytes, size, offset);
    }

    template<auto Method, class... Arguments>
    static int afterFlushing(sqlite3_file *log, Arguments... arguments)
    {
        const int status = gathering ? gathering->flush() : SQLITE_OK;
        return status == SQLITE_OK ? (plainMethods->*Method)(log, arguments...) : status;
    }

    static sqlite3_io_methods wrap(const sqlite3_io_methods *methods)
    {
        plainMethods = methods;
        sqlite3_io_methods wrapped = *methods;
        wrapped.xWrite = write;
        wrapped.xRead = afterFlushing<&sqlite3_io_methods::xRead>;
        wrapped.xSync = afterFlushing<&sqlite3_io_methods::xSync>;
        wrapped.xTruncate = afterFlushing<&sqlite3_io_methods::xTruncate>;
        wrapped.xFileSize = afterFlushing<&sqlite3_io_methods::xFileSize>;
        return wrapped;
    }

    static int open(sqlite3_vfs *, const char *name, sqlite3_file *file, int flags, int *outFlags)
    {
        const int status = plain->xOpen(plain, name, file, flags, outFlags);
        if (status == SQLITE_OK && (flags & SQLITE_OPEN_WAL) != 0) {
            static const sqlite3_io_methods methods = wrap(file->pMethods);
            file->pMethods = &methods;
        }
        return status;
    }
};

void GatheredCommit::enable()
{
    static std::once_flag registered;
    std::call_once(registered, [] {
        Layer::plain = sqlite3_vfs_find(nullptr);
        static sqlite3_vfs layer = *Layer::plain;
        layer.zName = "toolwarden-gather";
        layer.xOpen = Layer::open;
        sqlite3_vfs_register(&layer, 1);
    });
}

GatheredCommit::GatheredCommit()
{
    Layer::gathering = this;
}

GatheredCommit::~GatheredCommit()
{
    Layer::gathering = nullptr;
}

int GatheredCommit::write(sqlite3_file *log, std::string_view bytes, std::int64_t offset)
{
    if (log != m_log || offset != m_offset + std::ssize(m_held)
        || m_held.size() + bytes.size() > mostHeldBytes) {
        if (const int status = flush(); status != SQLITE_OK)
            return status;
        m_log = log;
        m_offset = offset;
        m_held.reserve(mostHeldBytes / 2);
    }
    m_held.append(bytes);
    if (!std::exchange(m_lastPageIsNext, announcesLastPage(bytes)))
        return SQLITE_OK;
    // SQLite may yet mend checksums, and tells nobody when it is done with that.
    Layer::gathering = nullptr;
    return flush();
}

int GatheredCommit::flush()
{
    if (m_held.empty())
        return SQLITE_OK;
    const int status = Layer::plainMethods->xWrite(m_log, m_held.data(), int(m_held.size()), m_offset);
    m_offset += std::ssize(m_held);
    m_held.clear();
    return status;
}

} // namespace tw
