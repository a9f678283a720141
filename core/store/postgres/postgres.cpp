#include "core/store/postgres/postgres.h"

#include "core/base/unicode.h"

#include <QScopedValueRollback>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QUrlQuery>
#include <QUuid>

using namespace Qt::StringLiterals;

namespace tw {
namespace {

Error errorOf(const QSqlError &error)
{
    const std::string text = error.databaseText().section(u'\n', 0, 0).simplified().toStdString();
    const QString state = error.nativeErrorCode();
    const bool isLost = state.isEmpty() || state.startsWith(u"08") || state.startsWith(u"57P");
    return {isLost ? ErrorCode::Unreachable : ErrorCode::Storage, "PostgreSQL: " + text};
}

} // namespace

Postgres::Postgres(std::string url, const std::stop_token &stop)
    : m_url(std::move(url))
    , m_stop(stop)
    , m_name(QUuid::createUuid().toString())
{
}

Postgres::~Postgres()
{
    QSqlDatabase::removeDatabase(m_name);
}

Result<> Postgres::connect()
{
    const QUrl url(toQString(m_url), QUrl::StrictMode);
    // The address may hold a password, so no message repeats it.
    if (!url.isValid() || (url.scheme() != u"postgresql" && url.scheme() != u"postgres"))
        return invalid("the database's address must be postgresql://USER@HOST/DATABASE");
    if (!QSqlDatabase::isDriverAvailable(u"QPSQL"_s))
        return fail(ErrorCode::Storage, "Qt has no driver for PostgreSQL (Debian: libqt6sql6-psql)");
    QSqlDatabase database = QSqlDatabase::contains(m_name) ? QSqlDatabase::database(m_name, false)
                                                           : QSqlDatabase::addDatabase(u"QPSQL"_s, m_name);
    database.close();
    database.setHostName(url.host());
    database.setPort(url.port());
    database.setDatabaseName(url.path().mid(1));
    QStringList options{u"connect_timeout=10"_s, u"tcp_user_timeout=30000"_s,
                        u"application_name=toolwarden"_s};
    for (auto [name, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded))
        options << name + u"='"_s + value.replace(u'\\', u"\\\\"_s).replace(u'\'', u"\\'"_s) + u'\'';
    database.setConnectOptions(options.join(u';'));
    if (!database.open(url.userName(), url.password()))
        return fail(ErrorCode::Unreachable, errorOf(database.lastError()).message);

    m_isConnected = true;
    // A hub process that has frozen must not keep the others' lock.
    Result<> ready = execute("SET client_min_messages = error; SET lock_timeout = '30s'; SET jit = off; SET "
                             "idle_in_transaction_session_timeout = '60s'");
    if (ready)
        ready = migrate();
    m_isConnected = ready.has_value();
    return ready;
}

Result<> Postgres::migrate()
{
    const std::int64_t latest = std::ssize(postgresMigrations());
    const auto readVersion = [&]() -> Result<std::int64_t> {
        TW_ASSIGN(const auto hasSchema,
                  integer("SELECT 1 FROM pg_tables WHERE tablename = 'toolwarden_schema' "
                          "AND schemaname = current_schema"));
        TW_ASSIGN(const auto version,
                  hasSchema ? integer("SELECT version FROM toolwarden_schema") : std::nullopt);
        if (version > latest)
            return fail(ErrorCode::Storage,
                        "the database was written by a newer version of Toolwarden (format "
                            + std::to_string(*version) + "; this version reads up to "
                            + std::to_string(latest) + "). It was left untouched");
        return version.value_or(0);
    };
    TW_ASSIGN(const std::int64_t found, readVersion());
    return found == latest ? Result<>() : write([&]() -> Result<> {
        TW_ASSIGN(const std::int64_t version, readVersion());
        for (const std::string_view step : postgresMigrations().subspan(version))
            TW_TRY(execute(step));
        return execute("UPDATE toolwarden_schema SET version = ?", {latest});
    });
}

Result<> Postgres::each(std::string_view sql, const SqlValues &values,
                        const std::function<Result<>(const SqlRow &)> &visit)
{
    const bool wasConnected = m_isConnected;
    if (!m_isConnected && m_isInTransaction)
        return fail(ErrorCode::Unreachable, "PostgreSQL: the connection was lost");
    if (!m_isConnected)
        TW_TRY(connect());

    std::optional<Error> failure;
    Result<> visited;
    bool hasRows = false;
    {
        QSqlQuery query(QSqlDatabase::database(m_name, false));
        // In this mode a script would give the outcome of only its first statement.
        query.setForwardOnly(sql.starts_with("SELECT"));
        if (values.empty()) {
            query.exec(toQString(sql));
        } else if (query.prepare(toQString(sql))) {
            for (const SqlValue &value : values)
                query.addBindValue(value.variant());
            query.exec();
        }
        while (visited && query.isSelect() && query.next()) {
            hasRows = true;
            visited = m_stop.stop_requested() ? cancelled() : visit(SqlRow(query));
        }
        if (query.lastError().isValid())
            failure = errorOf(query.lastError());
    }
    if (!failure)
        return visited;
    m_isConnected = failure->code != ErrorCode::Unreachable;
    // The server may have been restarted since the connection was last used. Writes are in transactions.
    const bool mayRetry = wasConnected && !m_isConnected && !m_isInTransaction && !hasRows;
    return mayRetry ? each(sql, values, visit) : fail(*failure);
}

Result<> Postgres::transact(std::string_view begin, const std::function<Result<>()> &work)
{
    if (m_isInTransaction)
        return work();
    TW_TRY(execute(begin));
    const QScopedValueRollback inside(m_isInTransaction, true);
    Result<> outcome = work();
    keepFirstFailure(outcome, execute(outcome ? "COMMIT" : "ROLLBACK"));
    return outcome;
}

Result<> Postgres::write(const std::function<Result<>()> &work)
{
    // Writers take turns, so records are numbered in the order of their commits and a reader can follow them.
    return transact("BEGIN", [&]() -> Result<> {
        TW_TRY(execute("SELECT pg_advisory_xact_lock(hashtext('toolwarden'))"));
        return work();
    });
}

Result<> Postgres::read(const std::function<Result<>()> &work)
{
    return transact("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", work);
}

} // namespace tw
