#include "core/store/searchindex.h"

#include "core/store/checksumvfs.h"
#include "core/store/indexterms.h"
#include "core/store/querysql.h"
#include "core/text/casefold.h"

#include <sqlite3.h>

namespace tw {
namespace {

/// An index of any other format is rebuilt. Folding follows Unicode, which follows Qt's version.
std::string indexFormat()
{
    return "2, Unicode " + std::to_string(int(QChar::currentUnicodeVersion()));
}

constexpr RecordNumber idsPerBlock = 4096;

std::string indexColumns(std::string_view prefix)
{
    std::string columns;
    for (const QueryField field : indexedFields())
        columns.append(", ").append(prefix).append(columnOf(field));
    return columns;
}

Result<Digest> hashAt(Database &database, RecordNumber position)
{
    Digest hash{};
    TW_TRY(database.each("SELECT hash FROM records WHERE number = ?", {position}, [&](const SqlRow &row) {
        hash = row.digest(0).value_or(Digest());
        return Result<>();
    }));
    return hash;
}

/// From (id, function, error, input, result, indexed fields…) to the values of an index row.
SqlValues indexRow(const SqlArguments &entry)
{
    constexpr std::size_t firstField = 5;
    std::string folded;
    std::string document;
    for (std::size_t i = 1; i < firstField; ++i) {
        searchableTextInto(folded, entry.text(i), i >= 3);
        appendIndexText(document, folded);
        document += '\n';
    }
    SqlValues values{entry.integer(0), document};
    for (std::size_t i = 0; i < indexedFields().size(); ++i) {
        foldCaseInto(folded, entry.text(firstField + i));
        values.push_back(folded.empty() ? SqlValue() : fieldToken(indexedFields()[i], folded));
    }
    return values;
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
        TW_TRY(database->execute(
            "CREATE VIRTUAL TABLE terms USING fts5(text" + indexColumns("by_")
            + ", content = '', columnsize = 0, detail = none, tokenize = 'trigram case_sensitive 1')"));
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

Result<std::int64_t> Indexer::update(const Progress &progress)
{
    TW_ASSIGN(const FileLock lock, FileLock::acquire(SearchIndex::lockFile(m_store.folder())));
    return run(lock, Extent::Everything, progress);
}

Result<std::int64_t> Indexer::step()
{
    TW_ASSIGN(const FileLock lock, FileLock::tryAcquire(SearchIndex::lockFile(m_store.folder())));
    return run(lock, Extent::OneBatch, {});
}

Result<std::int64_t> Indexer::run(const FileLock &lock, Extent extent, const Progress &progress)
{
    const auto fillAndCount = [&](Result<SearchIndex> opened) -> Result<std::int64_t> {
        TW_ASSIGN(SearchIndex index, std::move(opened));
        // Reading every page is what checks it.
        if (extent == Extent::Everything)
            TW_TRY(
                index.m_database->execute("SELECT sum(length(block)) FROM terms_data UNION ALL SELECT "
                                          "count(*) FROM terms_idx UNION ALL SELECT count(*) FROM blocks"));
        const RecordNumber before = index.watermark();
        TW_TRY(fill(index, extent, progress));
        return index.watermark() - before;
    };
    Result<std::int64_t> added = fillAndCount(SearchIndex::open(m_store));
    if (!added && (added.error().code == ErrorCode::NotFound || added.error().code == ErrorCode::Damaged))
        return fillAndCount(SearchIndex::create(m_store, lock));
    return added;
}

Result<> Indexer::fill(SearchIndex &index, Extent extent, const Progress &progress)
{
    index.m_database->setLockTimeout(Database::defaultLockTimeout);
    for (const std::string_view pragma : {"PRAGMA synchronous = NORMAL", "PRAGMA secure_delete = OFF",
                                          "PRAGMA journal_size_limit = 16777216"})
        TW_TRY(index.m_database->execute(pragma));
    TW_ASSIGN(const Checkpoint end, Ledger(m_store.database()).end());
    while (index.watermark() < end.number) {
        TW_TRY(addBatch(index, std::min(end.number, index.watermark() + recordsPerBatch)));
        if (progress)
            progress(index.watermark(), end.number);
        if (extent == Extent::OneBatch)
            break;
    }
    return {};
}

Result<> Indexer::addBatch(SearchIndex &index, RecordNumber last)
{
    Database &store = m_store.database();
    Database &terms = *index.m_database;
    const std::string insert = "INSERT INTO terms (rowid, text" + indexColumns("by_") + ") VALUES ("
                               + joined(Strings(2 + indexedFields().size(), "?"), ", ") + ')';

    // An entry that changes is added again. Its old terms stay, which at worst proposes it in vain.
    TW_TRY(terms.write([&]() -> Result<> {
        Result<> inserted;
        const auto scope = store.defineScoped("add_to_index", [&](const SqlArguments &entry) {
            if (inserted)
                inserted = terms.execute(insert, indexRow(entry));
            return 0;
        });
        TW_TRY(store.execute(
            "SELECT sum(add_to_index(id, function, error, input, result" + indexColumns("")
                + ")) FROM entries WHERE id IN (SELECT entry FROM records WHERE number > ? AND number <= ?)",
            {index.watermark(), last}));
        TW_TRY(std::move(inserted));
        TW_TRY(
            store.each("SELECT id / ?, min(time), max(time) FROM entries WHERE id > ? AND id <= ? GROUP BY 1",
                       {idsPerBlock, index.watermark(), last}, [&](const SqlRow &block) {
                           return terms.execute(
                               "INSERT INTO blocks VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET earliest = "
                               "min(earliest, excluded.earliest), latest = max(latest, excluded.latest)",
                               {block.integer(0), block.integer(1), block.integer(2)});
                       }));
        TW_ASSIGN(const Digest hash, hashAt(store, last));
        return terms.execute("UPDATE watermark SET number = ?, hash = ?", {last, hash});
    }));
    index.m_watermark = last;
    return {};
}

} // namespace tw
