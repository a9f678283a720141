#pragma once

#include "core/platform/filelock.h"
#include "core/store/sql/sql.h"
#include "core/store/store.h"

#include <QScopeGuard>
#include <QVariant>

#include <any>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>

#include <unordered_map>

struct sqlite3;
struct sqlite3_value;

namespace tw {

/// The arguments of an SQL function, as views into SQLite's own UTF-8.
class SqlArguments {
public:
    explicit SqlArguments(std::span<sqlite3_value *> values)
        : m_values(values)
    {
    }

    std::size_t size() const { return m_values.size(); }
    bool isNull(std::size_t index) const;
    std::int64_t integer(std::size_t index) const;
    /// Empty for null, and the digits of an integer.
    std::string_view text(std::size_t index) const;

private:
    std::span<sqlite3_value *> m_values;
};

/// One Qt Sql connection to an SQLite file, with its prepared statements. It belongs to one thread.
///
/// Functions, cancellation and lock waits, which Qt Sql does not offer, use the driver's native handle.
///
/// Every write and every checkpoint holds a FileLock beside the file. SQLite's own lock is unfair to those
/// who wait. And before 3.51.3, a checkpoint that starts while another connection restarts the write-ahead
/// log can lose commits (sqlite.org/wal.html#walresetbug).
class Database final : public Sql {
public:
    /// The file must exist; one that cannot be written opens for reading.
    static Result<std::unique_ptr<Database>> open(const std::string &path);
    /// For another program's file.
    static Result<std::unique_ptr<Database>> openReadOnly(const std::string &path);
    /// Whether SQLite takes the file for a database, sound or not.
    static bool isDatabase(const std::string &path);
    ~Database() override;
    Q_DISABLE_COPY_MOVE(Database)

    bool isReadOnly() const { return m_isReadOnly; }
    bool isInTransaction() const { return m_inTransaction; }

    /// For a store of an earlier format that cannot be migrated, since it cannot be written.
    void setMissingColumns(Strings names) { m_missingColumns = std::move(names); }
    bool hasTable(std::string_view name)
    {
        return integer("SELECT 1 FROM sqlite_schema WHERE name = ?", {name})
            .value_or(std::nullopt)
            .has_value();
    }
    std::string_view columnOrNull(std::string_view name) const
    {
        return std::ranges::count(m_missingColumns, name) > 0 ? "NULL" : name;
    }

    std::string ownAdminEntries() const override
    {
        return "entries INDEXED BY admin_entries_by_time WHERE kind = 'admin' AND source <> 'import' AND "
               + std::string(columnOrNull("machine")) + " IS NULL";
    }

    Result<> each(std::string_view sql, const SqlValues &values,
                  const std::function<Result<>(const SqlRow &)> &visit) override;
    Result<> write(const std::function<Result<>()> &work) override;
    /// Like write, but a power cut before the next sync undoes it. A crash of the process does not.
    Result<> writeWithoutSync(const std::function<Result<>()> &work);
    /// Like write, for one batch of a long job: it lets other writers go first.
    Result<> writeBatch(const std::function<Result<>()> &work);
    /// Copies the write-ahead log into the database and empties it. False if a reader still needs the log.
    Result<bool> emptyLog();
    Result<> read(const std::function<Result<>()> &work) override;

    /// For what stays true while the write lock is held. It is emptied when the transaction ends.
    std::any *writeMemo() { return m_isWriting ? &m_writeMemo : nullptr; }

    using Function = std::function<std::int64_t(const SqlArguments &)>;
    void define(const std::string &name, Function function);
    /// Defines a function for as long as the returned guard lives, so that it may capture locals.
    [[nodiscard]] auto defineScoped(const std::string &name, Function function)
    {
        define(name, std::move(function));
        return qScopeGuard([this, name] { define(name, {}); });
    }

    /// From now on statements fail with Cancelled once a stop is requested.
    void setStopToken(std::stop_token token) { m_stopToken = std::move(token); }
    const std::stop_token &stopToken() const { return m_stopToken; }
    void setLockTimeout(Milliseconds timeout) { m_lockTimeout = timeout; }

    sqlite3 *handle() const { return m_handle; }

private:
    struct Statement;

    explicit Database(std::string path);
    static Result<std::unique_ptr<Database>> connect(const std::string &path, const std::string &uriQuery);
    Result<std::unique_ptr<Statement>> prepare(std::string_view sql);
    Result<> lockAndWrite(Milliseconds yieldFor, const std::function<Result<>()> &work);
    Result<> withWriteLock(Milliseconds yieldFor, const std::function<Result<>()> &work);
    Result<> transact(std::string_view begin, const std::function<Result<>()> &work);
    Error errorOf(const QSqlQuery &query) const;
    Error errorOf(int code, const std::string &detail) const;
    bool waitForLock(int attempt);

    std::string m_path;
    QString m_connectionName;
    Strings m_missingColumns;
    sqlite3 *m_handle = nullptr;
    std::unordered_map<std::string, std::unique_ptr<Statement>, StringHash, std::equal_to<>> m_statements;
    std::unordered_map<std::string, Function> m_functions;
    std::stop_token m_stopToken;
    Milliseconds m_lockTimeout = defaultLockTimeout;
    LockWait::Clock::time_point m_lockDeadline;
    bool m_holdsWriteLock = false;
    bool m_isReadOnly = false;
    bool m_inTransaction = false;
    bool m_isWriting = false;
    std::any m_writeMemo;
    std::optional<Error> m_failedWrite; ///< Within the present transaction.
};

} // namespace tw
