#include "core/store/searchindex.h"

#include "core/store/checksumvfs.h"

#include <sqlite3.h>

#include <map>

namespace tw {
namespace {

/// An index of any other format is rebuilt. Folding follows Unicode, which follows Qt's version.
std::string indexFormat()
{
    return "3, Unicode " + std::to_string(int(QChar::currentUnicodeVersion()));
}

constexpr RecordNumber idsPerBlock = 4096;

Result<Digest> hashAt(Database &database, RecordNumber position)
{
    Digest hash{};
    TW_TRY(database.each("SELECT hash FROM records WHERE number = ?", {position}, [&](const SqlRow &row) {
        hash = row.digest(0).value_or(Digest());
        return Result<>();
    }));
    return hash;
}

} // namespace

Result<SearchIndex> SearchIndex::open(Store &store)
{
    const std::string path = store.folder().searchIndex();
    if (::access(path.c_str(), F_OK) != 0)
        return fail(ErrorCode::NotFound, "there is no search index");
    TW_ASSIGN(auto database, Database::open(path, checksumVfs()));
    database->setStopToken(store.database().stopToken());
    database->setLockTimeout(Milliseconds(200));
    SearchIndex index(std::move(database));

    std::optional<Digest> hash;
    const Result<> read = index.m_database->each("SELECT number, hash FROM watermark WHERE format = ?",
                                                 {indexFormat()}, [&](const SqlRow &row) {
                                                     index.m_watermark = row.integer(0);
                                                     hash = row.digest(1);
                                                     return Result<>();
                                                 });
    if (!read)
        return fail(read.error().code == ErrorCode::Cancelled ? ErrorCode::Cancelled : ErrorCode::Damaged,
                    read.error().message);
    // A store that was restored from a backup has other records under the same numbers.
    TW_ASSIGN(const Digest expected, hashAt(store.database(), index.m_watermark));
    if (hash != expected)
        return fail(ErrorCode::Damaged, path + " does not belong to this store");
    return index;
}

Result<SearchIndex> SearchIndex::create(Store &store, const FileLock &lock)
{
    const std::string path = store.folder().searchIndex();
    TW_TRY(remove(store.folder(), lock));
    TW_TRY(createPrivateFile(path));
    TW_ASSIGN(auto database, Database::open(path, checksumVfs()));
    int reserved = checksumBytes;
    TW_TRY(database->execute("PRAGMA page_size = " + std::to_string(checksummedPageSize)));
    sqlite3_file_control(database->handle(), "main", SQLITE_FCNTL_RESERVE_BYTES, &reserved);
    TW_TRY(database->execute("PRAGMA journal_mode = WAL"));
    TW_TRY(database->write([&]() -> Result<> {
        TW_TRY(database->execute("CREATE VIRTUAL TABLE terms USING fts5(text, content = '', columnsize = 0, "
                                 "detail = none, tokenize = ascii)"));
        // A leaf must fit a page beside the checksum, and a batch should be written as one segment.
        TW_TRY(database->execute(
            "INSERT INTO terms (terms, rank) VALUES ('pgsz', 4000), ('hashsize', 16777216)"));
        TW_TRY(database->execute(
            "CREATE TABLE blocks (block INTEGER PRIMARY KEY, earliest INTEGER, latest INTEGER)"));
        TW_TRY(database->execute("CREATE TABLE watermark (format TEXT, number INTEGER, hash BLOB)"));
        return database->execute("INSERT INTO watermark VALUES (?, 0, ?)", {indexFormat(), Digest()});
    }));
    database->setStopToken(store.database().stopToken());
    return SearchIndex(std::move(database));
}

Result<> SearchIndex::remove(const StoreFolder &folder, const FileLock &)
{
    for (const char *suffix : {"-wal", "-shm", "-journal", ""}) {
        const std::string path = folder.searchIndex() + suffix;
        if (::unlink(path.c_str()) != 0 && errno != ENOENT)
            return systemFailure("cannot remove " + path);
    }
    return {};
}

Result<> SearchIndex::match(const std::string &expression, EntryId after, std::int64_t limit,
                            const std::function<void(EntryId)> &visit)
{
    // Handing ids over inside SQLite is several times faster than fetching them as rows.
    const auto scope = m_database->defineScoped("found", [&](const SqlArguments &row) {
        visit(EntryId(row.integer(0)));
        return 0;
    });
    return m_database->execute("SELECT sum(found(id)) FROM (SELECT rowid AS id FROM terms WHERE terms MATCH "
                               "? AND rowid > ? ORDER BY rowid LIMIT ?)",
                               {expression, after, limit});
}

Result<>
SearchIndex::eachBlock(const std::function<void(RecordNumber, RecordNumber, const TimeSpan &)> &visit)
{
    return m_database->each("SELECT block, earliest, latest FROM blocks", {}, [&](const SqlRow &row) {
        const RecordNumber first = row.integer(0) * idsPerBlock;
        visit(first, first + idsPerBlock - 1,
              {fromMilliseconds(row.integer(1)), fromMilliseconds(row.integer(2))});
        return Result<>();
    });
}

Result<> SearchIndex::checkPages()
{
    return m_database->execute("SELECT sum(length(block)) FROM terms_data UNION ALL SELECT count(*) FROM "
                               "terms_idx UNION ALL SELECT count(*) FROM blocks");
}

Result<> SearchIndex::add(Store &store, std::vector<Row> rows, RecordNumber last, const FileLock &)
{
    m_database->setLockTimeout(Database::defaultLockTimeout);
    for (const std::string_view pragma : {"PRAGMA synchronous = NORMAL", "PRAGMA secure_delete = OFF"})
        TW_TRY(m_database->execute(pragma));
    TW_ASSIGN(const Digest hash, hashAt(store.database(), last));
    // FTS5 starts a new segment whenever an id is smaller than the one before.
    std::ranges::sort(rows, {}, &Row::id);

    TW_TRY(m_database->write([&]() -> Result<> {
        std::map<std::int64_t, TimeSpan> blocks;
        for (const Row &row : rows) {
            const std::array<DirectValue, 2> values{number(row.id), row.terms};
            TW_TRY(m_database->direct("INSERT INTO terms (rowid, text) VALUES (?, ?)", values));
            TimeSpan &span =
                blocks.try_emplace(number(row.id) / idsPerBlock, TimeSpan{row.time, row.time}).first->second;
            span = {std::min(span.first, row.time), std::max(span.last, row.time)};
        }
        for (const auto &[block, span] : blocks) {
            TW_TRY(m_database->execute(
                "INSERT INTO blocks VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET earliest = "
                "min(earliest, excluded.earliest), latest = max(latest, excluded.latest)",
                {block, span.first, span.last}));
        }
        return m_database->execute("UPDATE watermark SET number = ?, hash = ?", {last, hash});
    }));
    m_watermark = last;
    return {};
}

} // namespace tw
