#pragma once

#include "core/platform/livedatabase.h"
#include "core/store/storefolder.h"
#include "core/store/storeview.h"

#include <functional>
#include <memory>
#include <stop_token>

namespace tw {

constexpr Milliseconds defaultLockTimeout{10'000};

/// An open store. It belongs to one thread; its subjects (RuleStore, CallLog and so on) are views on it.
class Store {
public:
    /// Creates the store or brings it up to this version, as needed. One that cannot be written, such as a
    /// backup, opens as it is, for reading.
    static Result<Store> open(const StoreFolder &folder, Milliseconds lockTimeout = defaultLockTimeout);
    /// Like open, for a person, who must get in on a full disk to put things right.
    static Result<Store> openUsingReserve(const StoreFolder &folder);

    Store(Store &&other) noexcept;
    Store &operator=(Store &&other) noexcept;
    ~Store();

    /// All that `work` writes through any view is one transaction.
    Result<> transaction(const std::function<Result<>()> &work);
    /// Runs `write`, and while the disk is full makes room and runs it again.
    Result<> writeUsingReserve(const std::function<Result<>()> &write);
    /// Whether a call could be recorded now. It leaves the store as it is.
    Result<> checkWritable();

    const StoreFolder &folder() const { return m_folder; }
    bool isReadOnly() const;
    void setLockTimeout(Milliseconds timeout);
    /// From now on its work fails with Cancelled once a stop is requested.
    void setStopToken(std::stop_token token);
    const std::stop_token &stopToken() const;

private:
    friend Database &databaseOf(Store &store);
    friend Postgres *postgresOf(Store &store);

    Store(StoreFolder folder, std::unique_ptr<Database> database);
    Result<> upgrade();

    StoreFolder m_folder;
    std::list<LiveDatabase> m_liveFiles;
    std::unique_ptr<Database> m_database;
    std::unique_ptr<Postgres> m_postgres;
};

} // namespace tw
