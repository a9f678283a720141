#include "core/store/store.h"

#include "core/store/diskreserve.h"
#include "core/store/fallbacklog.h"
#include "core/store/querysql.h"
#include "core/store/rulestore.h"
#include "core/store/schema.h"

#include <thread>

namespace tw {

Result<Store> Store::open(const StoreFolder &folder, Milliseconds lockTimeout)
{
    if (::access(folder.database().c_str(), F_OK) != 0) {
        TW_TRY(folder.create());
        TW_TRY(createPrivateFile(folder.database()));
    }
    TW_ASSIGN(auto database, Database::open(folder.database()));
    database->setLockTimeout(lockTimeout);
    Store store(folder, std::move(database));
    TW_ASSIGN(const std::int64_t version, readSchemaVersion(store.database(), std::ssize(migrations())));

    // FULL makes a decision durable before its tool runs; secure_delete makes pruned text go for good.
    for (const std::string_view pragma :
         {"PRAGMA synchronous = FULL", "PRAGMA secure_delete = ON", "PRAGMA journal_size_limit = 67108864",
          "PRAGMA temp_store = MEMORY"})
        TW_TRY(store.database().execute(pragma));
    defineQueryFunctions(store.database());

    if (store.database().isReadOnly() && version > 0)
        return store;
    if (version < std::ssize(migrations()))
        TW_TRY(store.upgrade());
    // Failing to write the mirror leaves it unknown, which is the safe side.
    if (!folder.readEnforcement())
        std::ignore = RuleStore(store).mirrorEnforcement();
    DiskReserve(folder).refill();
    FallbackLog(folder).preallocate();
    return store;
}

Result<Store> Store::openUsingReserve(const StoreFolder &folder)
{
    return DiskReserve(folder).retryWhileFull([&] { return open(folder); });
}

Result<> Store::writeUsingReserve(const std::function<Result<>()> &write)
{
    return DiskReserve(m_folder).retryWhileFull([&] {
        Result<> written = write();
        // Emptying the log gives its space back, once the database has room to take it in.
        if (!written && written.error().code == ErrorCode::DiskFull && database().emptyLog().value_or(false))
            return write();
        return written;
    });
}

Result<> Store::checkWritable()
{
    return database().write([this] { return database().execute("REPLACE INTO state SELECT * FROM state"); });
}

Result<> Store::upgrade()
{
    // Switching to WAL does not wait for SQLite's own locks, so first starts take turns here.
    TW_ASSIGN(const FileLock turn, FileLock::acquire(m_folder.file("upgrade.lock")));
    TW_ASSIGN(const std::int64_t version, readSchemaVersion(database(), std::ssize(migrations())));
    if (version == 0) {
        if (m_folder.readEnforcement() == true) {
            return fail(ErrorCode::Damaged, m_folder.database()
                                                + " is missing or empty, but it held rules that were being "
                                                  "enforced. Restore it, or delete "
                                                + m_folder.enforcementFile()
                                                + " to start again without rules");
        }
        TW_TRY(m_folder.writeEnforcement(false));
        TW_TRY(database().execute("PRAGMA auto_vacuum = INCREMENTAL"));
        Result<> switched = database().execute("PRAGMA journal_mode = WAL");
        // Another first start may be in the middle of reading the version.
        for (int attempt = 0; !switched && attempt < 200; ++attempt) {
            std::this_thread::sleep_for(Milliseconds(1));
            switched = database().execute("PRAGMA journal_mode = WAL");
        }
        TW_TRY(std::move(switched));
    }
    return version == std::ssize(migrations()) ? Result<>() : migrate(database(), migrations());
}

} // namespace tw
