#include "core/store/sql/database.h"

#include "core/base/unicode.h"
#include "core/platform/clock.h"

#include <QScopedValueRollback>
#include <QSqlDatabase>
#include <QSqlDriver>
#include <QSqlError>
#include <QSqlQuery>

#include <sqlite3.h>

#include <filesystem>
#include <thread>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace tw {
namespace {

constexpr auto lockPollInterval = 500us;
/// How long a batch of a long job lets newcomers go first.
constexpr Milliseconds batchYield = 200ms;
constexpr std::size_t maxCachedStatements = 128;
constexpr std::string_view beginWriting = "BEGIN IMMEDIATE";

void callFunction(sqlite3_context *context, int count, sqlite3_value **values)
{
    const auto &function = *static_cast<Database::Function *>(sqlite3_user_data(context));
    if (function)
        sqlite3_result_int64(context, function(SqlArguments({values, std::size_t(count)})));
}

/// SQLite makes the write-ahead log and its index beside the file, even to read.
bool hasWritableFolder(const std::string &path)
{
    return isWritable(std::filesystem::path(path).parent_path());
}

} // namespace

bool SqlArguments::isNull(std::size_t index) const
{
    return sqlite3_value_type(m_values[index]) == SQLITE_NULL;
}

std::int64_t SqlArguments::integer(std::size_t index) const
{
    return sqlite3_value_int64(m_values[index]);
}

std::string_view SqlArguments::text(std::size_t index) const
{
    // Asking for a blob spares the copy that a terminating zero would need.
    const auto *bytes = static_cast<const char *>(sqlite3_value_blob(m_values[index]));
    return {bytes, std::size_t(sqlite3_value_bytes(m_values[index]))};
}

struct Database::Statement {
    QSqlQuery query;
    QVariantList bound;
};

Database::Database(std::string path)
    : m_path(std::move(path))
{
    // Names are global to the process, which may hold more than one copy of this code.
    m_connectionName = u"toolwarden-%1"_s.arg(quintptr(this), 0, 16);
}

Database::~Database()
{
    m_statements.clear();
    QSqlDatabase::removeDatabase(m_connectionName);
}

Result<std::unique_ptr<Database>> Database::open(const std::string &path)
{
    if (isWritable(path) && hasWritableFolder(path))
        return connect(path, "?mode=rw");
    // Without a log the file is whole, and no writer has it open.
    if (!fileExists(path + "-wal"))
        return connect(path, "?mode=ro&immutable=1");
    if (fileExists(path + "-shm"))
        return connect(path, "?mode=ro");
    // A backup may have the log without its index, which exclusive mode keeps in memory instead.
    TW_ASSIGN(auto database, connect(path, "?mode=ro&vfs=unix-none"));
    TW_TRY(database->execute("PRAGMA locking_mode = EXCLUSIVE"));
    return database;
}

Result<std::unique_ptr<Database>> Database::openReadOnly(const std::string &path)
{
    return connect(absolutePath(path), "?mode=ro");
}

bool Database::isDatabase(const std::string &path)
{
    const Result<std::unique_ptr<Database>> database = openReadOnly(path);
    return database
           && sqlite3_exec((*database)->m_handle, "PRAGMA schema_version", nullptr, nullptr, nullptr)
                  != SQLITE_NOTADB;
}

Result<std::unique_ptr<Database>> Database::connect(const std::string &path, const std::string &uriQuery)
{
    std::unique_ptr<Database> self(new Database(path));
    QSqlDatabase connection = QSqlDatabase::addDatabase(u"QSQLITE"_s, self->m_connectionName);
    if (!connection.isValid())
        return fail(ErrorCode::Storage, "Qt's SQLite driver is not installed (Debian: libqt6sql6-sqlite)");
    const std::string uri =
        "file://" + QByteArray::fromStdString(path).toPercentEncoding("/").toStdString() + uriQuery;
    connection.setDatabaseName(toQString(uri));
    connection.setConnectOptions(u"QSQLITE_OPEN_URI"_s);
    if (!connection.open()) {
        TW_TRY(checkReadable(path));
        return fail(ErrorCode::Storage,
                    path + " cannot be opened: " + connection.lastError().databaseText().toStdString());
    }

    self->m_handle = *static_cast<sqlite3 *const *>(connection.driver()->handle().constData());
    self->m_isReadOnly = sqlite3_db_readonly(self->m_handle, "main") == 1;
    sqlite3_busy_handler(
        self->m_handle,
        [](void *database, int attempt) {
            return int(static_cast<Database *>(database)->waitForLock(attempt));
        },
        self.get());
    sqlite3_progress_handler(
        self->m_handle, 4000,
        [](void *database) { return int(static_cast<Database *>(database)->m_stopToken.stop_requested()); },
        self.get());
    return self;
}

/// For SQLite's own locks, which another program may hold, or a connection that is opening or closing.
bool Database::waitForLock(int attempt)
{
    const auto time = LockWait::Clock::now();
    if (attempt == 0 && !m_holdsWriteLock)
        m_lockDeadline = time + m_lockTimeout;
    std::this_thread::sleep_for(lockPollInterval);
    return time < m_lockDeadline && !m_stopToken.stop_requested();
}

Error Database::errorOf(const QSqlQuery &query) const
{
    const QSqlError error = query.lastError();
    const QString detail = error.databaseText().isEmpty() ? error.text() : error.databaseText();
    return errorOf(error.nativeErrorCode().toInt(), detail.toStdString());
}

Error Database::errorOf(int code, const std::string &detail) const
{
    if (m_stopToken.stop_requested())
        return cancelled().value();
    const auto failure = [&](ErrorCode kind, const std::string &what) {
        return Error{kind, m_path + ' ' + what, {}};
    };
    // SQLite does not keep the system's error from a commit.
    const int cause = sqlite3_system_errno(m_handle);
    const bool isSystemError = (code & 0xFF) == SQLITE_IOERR || (code & 0xFF) == SQLITE_CANTOPEN;
    switch (isSystemError && isDiskFull(cause) ? SQLITE_FULL : code & 0xFF) {
    case SQLITE_BUSY:
        return failure(ErrorCode::Storage, "is locked by another process");
    case SQLITE_FULL:
        return failure(ErrorCode::DiskFull, "cannot be written: the disk is full");
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
        return failure(ErrorCode::Storage, "cannot be written: the file or its folder is read-only");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return failure(ErrorCode::Damaged, "is damaged: " + detail);
    case SQLITE_IOERR:
        return failure(ErrorCode::Storage,
                       "cannot be read or written: "
                           + (cause != 0 ? std::generic_category().message(cause) : detail)
                           + "; is the disk full?");
    default:
        return failure(ErrorCode::Storage, "cannot be used: " + detail);
    }
}

Result<std::unique_ptr<Database::Statement>> Database::prepare(std::string_view sql)
{
    auto statement =
        std::make_unique<Statement>(Statement{QSqlQuery(QSqlDatabase::database(m_connectionName, false))});
    statement->query.setForwardOnly(true);
    if (!statement->query.prepare(toQString(sql)))
        return fail(errorOf(statement->query));
    return statement;
}

Result<> Database::each(std::string_view sql, const SqlValues &values,
                        const std::function<Result<>(const SqlRow &)> &visit)
{
    // A statement leaves the cache while it runs, so that `visit` can run the same SQL.
    const auto cached = m_statements.find(sql);
    auto node =
        cached == m_statements.end() ? decltype(m_statements)::node_type() : m_statements.extract(cached);
    if (!node) {
        TW_ASSIGN(auto prepared, prepare(sql));
        node = m_statements.extract(m_statements.emplace(sql, std::move(prepared)).first);
    }
    auto &[query, bound] = *node.mapped();

    // Binding is the dearest part of an insert, and most values repeat from row to row.
    for (int i = 0; i < std::ssize(values); ++i) {
        const QVariant &value = values[i].variant();
        if (i == bound.size())
            bound.append(value);
        else if (bound[i].typeId() == value.typeId() && bound[i] == value)
            continue;
        bound[i] = value;
        query.bindValue(i, value);
    }

    if (!query.exec())
        return fail(errorOf(query));
    Result<> visited;
    while (visited && query.isSelect() && query.next())
        visited = visit(SqlRow(query));
    if (query.lastError().isValid())
        return fail(errorOf(query));
    query.finish();
    if (m_statements.size() >= maxCachedStatements)
        m_statements.clear();
    // A pragma may do its work while it is being prepared.
    if (!sql.starts_with("PRAGMA"))
        m_statements.insert(std::move(node));
    return visited;
}

Result<> Database::withWriteLock(Milliseconds yieldFor, const std::function<Result<>()> &work)
{
    if (m_isReadOnly)
        return fail(errorOf(SQLITE_READONLY, {}));
    m_lockDeadline = LockWait::Clock::now() + m_lockTimeout;
    const Result<FileLock> lock =
        FileLock::acquire(m_path + ".lock", {m_lockDeadline, yieldFor, m_stopToken});
    if (!lock)
        return fail(lock.error().code == ErrorCode::Conflict ? errorOf(SQLITE_BUSY, {}) : lock.error());
    const QScopedValueRollback holding(m_holdsWriteLock, true);
    return work();
}

Result<> Database::lockAndWrite(Milliseconds yieldFor, const std::function<Result<>()> &work)
{
    // SQLite's automatic checkpoint is part of the commit, and so runs under the lock too.
    if (!m_inTransaction)
        return withWriteLock(yieldFor, [&] { return transact(beginWriting, work); });
    Q_ASSERT_X(m_isWriting, "Database::write", "a read cannot become a write");
    Result<> outcome = transact(beginWriting, work);
    if (!outcome && !m_failedWrite)
        m_failedWrite = outcome.error();
    return outcome;
}

Result<> Database::write(const std::function<Result<>()> &work)
{
    return lockAndWrite({}, work);
}

Result<> Database::writeBatch(const std::function<Result<>()> &work)
{
    return lockAndWrite(batchYield, work);
}

Result<bool> Database::emptyLog()
{
    std::optional<std::int64_t> busy;
    TW_TRY(withWriteLock(batchYield, [&]() -> Result<> {
        // Writers are shut out while this waits for readers.
        m_lockDeadline = LockWait::Clock::now() + 20ms;
        TW_ASSIGN(busy, integer("PRAGMA wal_checkpoint(TRUNCATE)"));
        return {};
    }));
    return busy == 0;
}

Result<> Database::writeWithoutSync(const std::function<Result<>()> &work)
{
    if (m_inTransaction)
        return write(work);
    // Through the handle, which a stop request cannot keep from switching back.
    const auto setSync = [this](const char *pragma) {
        sqlite3_exec(m_handle, pragma, nullptr, nullptr, nullptr);
    };
    setSync("PRAGMA synchronous = NORMAL");
    const auto restore = qScopeGuard([&] { setSync("PRAGMA synchronous = FULL"); });
    return write(work);
}

Result<> Database::read(const std::function<Result<>()> &work)
{
    return transact("BEGIN", work);
}

Result<> Database::transact(std::string_view begin, const std::function<Result<>()> &work)
{
    const auto isOpen = [this] { return sqlite3_get_autocommit(m_handle) == 0; };
    // After a full disk SQLite rolls back by itself, and later statements would each commit alone.
    if (m_inTransaction)
        return isOpen() ? work()
                        : fail(ErrorCode::Storage, m_path + " cannot be written: an earlier write failed");

    const auto rollBack = qScopeGuard([&] {
        m_inTransaction = m_isWriting = false;
        m_writeMemo.reset();
        m_failedWrite.reset();
        const std::stop_token token = std::exchange(m_stopToken, {});
        if (isOpen())
            std::ignore = execute("ROLLBACK");
        m_stopToken = token;
    });
    TW_TRY(execute(begin));
    m_inTransaction = true;
    m_isWriting = begin == beginWriting;
    TW_TRY(work());
    if (m_failedWrite)
        return fail(*m_failedWrite);
    return execute("COMMIT");
}

void Database::define(const std::string &name, Function function)
{
    // Registering again would expire every prepared statement, so only the target is swapped.
    const auto [slot, isNew] = m_functions.insert_or_assign(name, std::move(function));
    if (isNew) {
        sqlite3_create_function(m_handle, name.c_str(), -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, &slot->second,
                                callFunction, nullptr, nullptr);
    }
}

} // namespace tw
