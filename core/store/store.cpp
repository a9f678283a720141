#include "core/store/store.h"

#include "core/platform/diskreserve.h"
#include "core/store/postgres/postgres.h"
#include "core/store/rules/rulestore.h"
#include "core/store/search/querysql.h"
#include "core/store/sql/schema.h"
#include "core/store/trail/fallbacklog.h"

#include <thread>

namespace tw {

Database &databaseOf(Store &store)
{
    return *store.m_database;
}

Store::Store(StoreFolder folder, std::unique_ptr<Database> database)
    : m_folder(std::move(folder))
    , m_database(std::move(database))
{
    m_liveFiles.emplace_back(m_folder.database());
    m_liveFiles.emplace_back(m_folder.searchIndex());
    m_liveFiles.emplace_back(m_folder.sessionIndex());
}

Store::Store(Store &&) noexcept = default;
Store &Store::operator=(Store &&) noexcept = default;
Store::~Store() = default;

Result<Store> Store::open(const StoreFolder &folder, Milliseconds lockTimeout)
{
    if (!fileExists(folder.database())) {
        TW_TRY(folder.create());
        TW_TRY(createPrivateFile(folder.database()));
    }
    TW_ASSIGN(auto database, Database::open(folder.database()));
    database->setLockTimeout(lockTimeout);
    Store store(folder, std::move(database));
    TW_ASSIGN(const std::int64_t version, readSchemaVersion(databaseOf(store), std::ssize(migrations())));

    // FULL makes a decision durable before its tool runs; secure_delete makes pruned text go for good.
    for (const std::string_view pragma :
         {"PRAGMA synchronous = FULL", "PRAGMA secure_delete = ON", "PRAGMA journal_size_limit = 67108864",
          "PRAGMA temp_store = MEMORY"})
        TW_TRY(databaseOf(store).execute(pragma));
    defineQueryFunctions(databaseOf(store));

    if (store.isReadOnly() && version > 0) {
        databaseOf(store).setMissingColumns(columnsAddedAfter(version));
        return store;
    }
    if (version < std::ssize(migrations()))
        TW_TRY(store.upgrade());
    // Failing to write the mirror leaves it unknown, which is the safe side.
    if (!folder.readEnforcement())
        std::ignore = RuleStore(store).mirrorEnforcement();
    DiskReserve(folder.reserveFile()).refill();
    FallbackLog(folder).preallocate();
    return store;
}

Result<Store> Store::openUsingReserve(const StoreFolder &folder)
{
    return DiskReserve(folder.reserveFile()).retryWhileFull([&] { return open(folder); });
}

Result<> Store::writeUsingReserve(const std::function<Result<>()> &write)
{
    return DiskReserve(m_folder.reserveFile()).retryWhileFull([&] {
        Result<> written = write();
        // Emptying the log gives its space back, once the database has room to take it in.
        if (!written && written.error().code == ErrorCode::DiskFull && m_database->emptyLog().value_or(false))
            return write();
        return written;
    });
}

Result<> Store::transaction(const std::function<Result<>()> &work)
{
    return m_database->write(work);
}

bool Store::isReadOnly() const
{
    return m_database->isReadOnly();
}

void Store::setLockTimeout(Milliseconds timeout)
{
    m_database->setLockTimeout(timeout);
}

void Store::setStopToken(std::stop_token token)
{
    m_database->setStopToken(std::move(token));
}

const std::stop_token &Store::stopToken() const
{
    return m_database->stopToken();
}

Result<> Store::checkWritable()
{
    return m_database->write(
        [this] { return m_database->execute("REPLACE INTO state SELECT * FROM state"); });
}

Result<> Store::upgrade()
{
    // Switching to WAL does not wait for SQLite's own locks, so first starts take turns here.
    TW_ASSIGN(const FileLock lock, FileLock::acquire(m_folder.file("upgrade.lock")));
    TW_ASSIGN(const std::int64_t version, readSchemaVersion(*m_database, std::ssize(migrations())));
    if (version == 0) {
        if (m_folder.readEnforcement() == true) {
            return fail(ErrorCode::Damaged, m_folder.database()
                                                + " is missing or empty, but it held rules that were being "
                                                  "enforced. Restore it, or delete "
                                                + m_folder.enforcementFile()
                                                + " to start again without rules");
        }
        TW_TRY(m_folder.writeEnforcement(false));
        TW_TRY(m_database->execute("PRAGMA auto_vacuum = INCREMENTAL"));
        Result<> switched = m_database->execute("PRAGMA journal_mode = WAL");
        // Another first start may be in the middle of reading the version.
        for (int attempt = 0; !switched && attempt < 200; ++attempt) {
            std::this_thread::sleep_for(Milliseconds(1));
            switched = m_database->execute("PRAGMA journal_mode = WAL");
        }
        TW_TRY(std::move(switched));
    }
    return version == std::ssize(migrations()) ? Result<>() : migrate(*m_database, migrations());
}

} // namespace tw
