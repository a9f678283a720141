#pragma once

#include "core/store/database.h"
#include "core/store/storefolder.h"

namespace tw {

/// An open store. Each thread that needs one opens its own; the classes for its subjects (RuleStore,
/// CallLog, AuditSearch and so on) are light views on it.
class Store {
public:
    /// Creates the store or brings it up to this version, as needed.
    static Result<Store> open(const StoreFolder &folder,
                              Milliseconds lockTimeout = Database::defaultLockTimeout);

    /// Whether a call could be recorded now. It leaves the store as it is.
    Result<> checkWritable();

    const StoreFolder &folder() const { return m_folder; }
    Database &database() { return *m_database; }

private:
    Store(StoreFolder folder, std::unique_ptr<Database> database)
        : m_folder(std::move(folder))
        , m_database(std::move(database))
    {
    }

    Result<> upgrade();

    StoreFolder m_folder;
    std::unique_ptr<Database> m_database;
};

} // namespace tw
