#pragma once

#include "core/base/livedatabase.h"
#include "core/store/database.h"
#include "core/store/storefolder.h"

namespace tw {

/// An open store. Each thread that needs one opens its own; the classes for its subjects (RuleStore,
/// CallLog, AuditSearch and so on) are light views on it.
class Store {
public:
    /// Creates the store or brings it up to this version, as needed. One that cannot be written, such as a
    /// backup, opens as it is, for reading.
    static Result<Store> open(const StoreFolder &folder,
                              Milliseconds lockTimeout = Database::defaultLockTimeout);

    /// Like open, for a person, who must get in on a full disk to put things right.
    static Result<Store> openUsingReserve(const StoreFolder &folder);

    /// Runs `write`, and while the disk is full makes room and runs it again.
    Result<> writeUsingReserve(const std::function<Result<>()> &write);

    /// Whether a call could be recorded now. It leaves the store as it is.
    Result<> checkWritable();

    const StoreFolder &folder() const { return m_folder; }
    Database &database() { return *m_database; }

private:
    Store(StoreFolder folder, std::unique_ptr<Database> database)
        : m_folder(std::move(folder))
        , m_database(std::move(database))
    {
        m_liveFiles.emplace_back(m_folder.database());
        m_liveFiles.emplace_back(m_folder.searchIndex());
    }

    Result<> upgrade();

    StoreFolder m_folder;
    std::list<LiveDatabase> m_liveFiles;
    std::unique_ptr<Database> m_database;
};

} // namespace tw
