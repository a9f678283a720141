#include "core/store/search/searchindex.h"

#include "core/json/write.h"
#include "core/store/search/indexterms.h"

#include <sqlite3.h>
#include <xxhash.h>

#include <map>

namespace tw {
namespace {

/// An index of any other format is rebuilt. Folding follows Unicode, which follows Qt's version.
std::string indexFormat()
{
    std::string format = "4, Unicode " + std::to_string(int(QChar::currentUnicodeVersion()));
    for (const QueryField field : indexedFields())
        format.append(", ").append(nameOf(field));
    return format;
}

constexpr RecordNumber idsPerBlock = 4096;

// SQLite does not notice a changed byte in a posting list, which would drop rows from searches. So each of
// FTS5's pages has a hash in `checksums`, and the two small tables have one sum in `watermark`.
const std::string sumOfSmallTables = "((SELECT ifnull(sum(hash(segid, term, pgno)), 0) FROM terms_idx) + "
                                     "(SELECT ifnull(sum(hash(block, earliest, latest)), 0) FROM blocks))";

/// Fails with Damaged unless the small tables, and the pages whose ids `pages` selects, are as they were
/// written.
Result<> checkSums(Database &index, const std::string &pages, const SqlValues &values = {})
{
    const auto isSound =
        index.integer("SELECT checksum = " + sumOfSmallTables + " AND NOT EXISTS (SELECT 1 FROM (" + pages
                          + ") AS page WHERE (SELECT hash(block) FROM terms_data WHERE id = page.id) IS NOT "
                            "(SELECT sum FROM checksums WHERE id = page.id)) FROM watermark",
                      values);
    if (!isSound && isSound.error().code == ErrorCode::Cancelled)
        return cancelled();
    return isSound && *isSound == 1 ? Result<>() : fail(ErrorCode::Damaged, "the search index is damaged");
}

Result<std::unique_ptr<Database>> openIndexFile(Store &store)
{
    TW_ASSIGN(auto database, Database::open(store.folder().searchIndex()));
    const auto hash = [](const SqlArguments &row) {
        std::uint64_t sum = 0;
        for (std::size_t i = 0; i < row.size(); ++i)
            sum = XXH3_64bits_withSeed(row.text(i).data(), row.text(i).size(), sum);
        return std::int64_t(sum >> 32);
    };
    database->define("hash", hash);
    database->setStopToken(store.stopToken());
    return database;
}

} // namespace

Result<SearchIndex> SearchIndex::open(Store &store)
{
    const std::string path = store.folder().searchIndex();
    if (!fileExists(path))
        return fail(ErrorCode::NotFound, "there is no search index");
    TW_ASSIGN(auto database, openIndexFile(store));
    database->setLockTimeout(Milliseconds(200));
    SearchIndex index(std::move(database));

    std::optional<Digest> hash;
    const Result<> read = index.m_database->forEach("SELECT number, hash FROM watermark WHERE format = ?",
                                                    {indexFormat()}, [&](const SqlRow &row) {
                                                        index.m_watermark = row.integer(0);
                                                        hash = row.digest(1);
                                                    });
    if (!read)
        return fail(read.error().code == ErrorCode::Cancelled ? ErrorCode::Cancelled : ErrorCode::Damaged,
                    read.error().message);
    // A store that was restored from a backup has other records under the same numbers.
    TW_ASSIGN(const Digest expected, Ledger(store).hashAt(index.m_watermark));
    if (hash != expected)
        return fail(ErrorCode::Damaged, path + " does not belong to this store");
    return index;
}

Result<SearchIndex> SearchIndex::create(Store &store, const FileLock &lock)
{
    const std::string path = store.folder().searchIndex();
    TW_TRY(remove(store.folder(), lock));
    TW_TRY(createPrivateFile(path));
    TW_ASSIGN(auto database, openIndexFile(store));
    TW_TRY(database->execute("PRAGMA journal_mode = WAL"));
    TW_TRY(database->write([&]() -> Result<> {
        TW_TRY(database->execute("CREATE VIRTUAL TABLE terms USING fts5(text, content = '', columnsize = 0, "
                                 "detail = none, tokenize = ascii)"));
        // A batch should be written as one segment.
        TW_TRY(database->execute("INSERT INTO terms (terms, rank) VALUES ('hashsize', 16777216)"));
        TW_TRY(database->execute(
            "CREATE TABLE blocks (block INTEGER PRIMARY KEY, earliest INTEGER, latest INTEGER)"));
        TW_TRY(database->execute(
            "CREATE TABLE watermark (format TEXT, number INTEGER, hash BLOB, checksum INTEGER)"));
        TW_TRY(database->execute("CREATE TABLE checksums (id INTEGER PRIMARY KEY, sum INTEGER)"));
        TW_TRY(database->execute("INSERT INTO checksums SELECT id, hash(block) FROM terms_data"));
        return database->execute("INSERT INTO watermark VALUES (?, 0, ?, 0)", {indexFormat(), Digest()});
    }));
    return SearchIndex(std::move(database));
}

Result<> SearchIndex::remove(const StoreFolder &folder, const FileLock &)
{
    for (const char *suffix : {"-wal", "-shm", "-journal", ""})
        TW_TRY(removeFile(folder.searchIndex() + suffix));
    return {};
}

Result<> SearchIndex::match(const std::string &expression, EntryId after, std::int64_t limit,
                            const std::function<void(EntryId)> &visit)
{
    return m_database->forEach(
        "SELECT rowid FROM terms WHERE terms MATCH ? AND rowid > ? ORDER BY rowid LIMIT ?",
        {expression, after, limit}, [&](const SqlRow &row) { visit(EntryId(row.integer(0))); });
}

Result<>
SearchIndex::eachBlock(const std::function<void(RecordNumber, RecordNumber, const TimeSpan &)> &visit)
{
    return m_database->forEach("SELECT block, earliest, latest FROM blocks", {}, [&](const SqlRow &row) {
        const RecordNumber first = row.integer(0) * idsPerBlock;
        visit(first, first + idsPerBlock - 1,
              {fromMilliseconds(row.integer(1)), fromMilliseconds(row.integer(2))});
    });
}

Result<> SearchIndex::verify()
{
    return checkSums(*m_database, "SELECT id FROM terms_data UNION ALL SELECT id FROM checksums");
}

Result<bool> SearchIndex::removeIfDamaged(Store &store)
{
    // One that cannot be opened is not used by searches either.
    Result<SearchIndex> index = open(store);
    const Result<> sound = index ? index->verify() : Result<>();
    if (sound || sound.error().code != ErrorCode::Damaged)
        return sound ? Result<bool>(false) : fail(sound.error());
    if (const Result<FileLock> lock =
            FileLock::acquire(lockFile(store.folder()), {.stop = store.stopToken()}))
        TW_TRY(remove(store.folder(), *lock));
    return true;
}

Result<> SearchIndex::add(Store &store, std::vector<Row> rows, RecordNumber last, const FileLock &)
{
    m_database->setLockTimeout(defaultLockTimeout);
    for (const std::string_view pragma : {"PRAGMA synchronous = NORMAL", "PRAGMA secure_delete = OFF"})
        TW_TRY(m_database->execute(pragma));
    TW_ASSIGN(const Digest hash, Ledger(store).hashAt(last));
    // FTS5 starts a new segment whenever an id is smaller than the one before.
    std::ranges::sort(rows, {}, &Row::id);

    json::Array changedPages;
    const auto notePage = [](void *pages, int, const char *, const char *table, sqlite3_int64 id) {
        if (std::string_view(table) == "terms_data")
            static_cast<json::Array *>(pages)->emplace_back(std::int64_t(id));
    };
    sqlite3_update_hook(m_database->handle(), notePage, &changedPages);
    const auto unhook = qScopeGuard([&] { sqlite3_update_hook(m_database->handle(), nullptr, nullptr); });

    TW_TRY(m_database->write([&]() -> Result<> {
        std::map<std::int64_t, TimeSpan> blocks;
        for (const Row &row : rows) {
            TW_TRY(m_database->execute("INSERT INTO terms (rowid, text) VALUES (?, ?)",
                                       {row.id, SqlValue::bytes(row.terms)}));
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
        // FTS5 writes its pages at a savepoint. A merge must not turn a damaged one into one with a new hash.
        TW_TRY(m_database->execute("SAVEPOINT pages"));
        const SqlValues pages{json::write(changedPages)};
        TW_ASSIGN(const auto committed, openIndexFile(store));
        TW_TRY(checkSums(*committed, "SELECT value AS id FROM json_each(?)", pages));
        TW_TRY(
            m_database->execute("DELETE FROM checksums WHERE id IN (SELECT value FROM json_each(?))", pages));
        TW_TRY(m_database->execute("INSERT INTO checksums SELECT id, hash(block) FROM terms_data WHERE id IN "
                                   "(SELECT value FROM json_each(?))",
                                   pages));
        return m_database->execute(
            "UPDATE watermark SET number = ?, hash = ?, checksum = " + sumOfSmallTables, {last, hash});
    }));
    m_watermark = last;
    return {};
}

} // namespace tw
