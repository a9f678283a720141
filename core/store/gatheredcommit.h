#pragma once

#include <QtGlobal>

#include <cstdint>
#include <string>
#include <string_view>

struct sqlite3_file;

namespace tw {

/// While one lives, the pages of this thread's next commit reach the write-ahead log in one write. SQLite
/// alone makes two system calls for each page.
///
/// The last page is written before SQLite syncs the commit or lets anyone see it, so neither its durability
/// nor its errors change. Pages that are still held at the end belong to a commit that failed, and are
/// dropped.
class GatheredCommit {
public:
    /// Makes this work for the databases that the process opens from now on. Until then it does nothing,
    /// since the default file layer is not a library's to change.
    static void enable();

    GatheredCommit();
    ~GatheredCommit();
    Q_DISABLE_COPY_MOVE(GatheredCommit)

private:
    struct Layer;

    int write(sqlite3_file *log, std::string_view bytes, std::int64_t offset);
    int flush();

    sqlite3_file *m_log = nullptr;
    std::string m_held;
    std::int64_t m_offset = 0;
    bool m_lastPageIsNext = false;
};

} // namespace tw
