#include "core/store/state/importmarks.h"

#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/store/sql/database.h"

namespace tw {

Result<ImportMarks::ByPath> ImportMarks::select(const std::optional<std::string> &path)
{
    ByPath marks;
    TW_TRY(m_database.forEach(
        std::string("SELECT path, size, modified, inode, end_hash, reading, position FROM imports")
            + (path ? " WHERE path = ?" : ""),
        path ? SqlValues{SqlValue::bytes(*path)} : SqlValues(), [&](const SqlRow &row) {
            marks[row.text(0)] = {
                {row.integer(1), fromMilliseconds(row.integer(2)), std::uint64_t(row.integer(3))},
                row.integer(4),
                row.integer(5),
                json::parseStored(row.text(6)).value_or(json::Value())};
        }));
    return marks;
}

Result<ImportMarks::ByPath> ImportMarks::all()
{
    return select(std::nullopt);
}

Result<std::optional<ImportMark>> ImportMarks::of(const std::string &path)
{
    TW_ASSIGN(const ByPath found, select(path));
    return found.empty() ? std::nullopt : std::optional(found.begin()->second);
}

Result<> ImportMarks::set(const ByPath &marks)
{
    return marks.empty() ? Result<>() : m_database.writeBatch([&]() -> Result<> {
        for (const auto &[path, mark] : marks) {
            TW_TRY(m_database.execute("REPLACE INTO imports VALUES (?, ?, ?, ?, ?, ?, ?)",
                                      {SqlValue::bytes(path), mark.file.size, mark.file.modified,
                                       std::int64_t(mark.file.inode), mark.endHash, mark.reading,
                                       json::write(mark.position)}));
        }
        return {};
    });
}

} // namespace tw
