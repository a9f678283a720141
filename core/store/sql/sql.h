#pragma once

#include "core/audit/cells.h"
#include "core/base/result.h"

#include <QVariant>

#include <functional>
#include <span>

class QSqlQuery;

namespace tw {

/// A value for a `?` in a statement.
class SqlValue {
public:
    SqlValue() = default;
    SqlValue(std::int64_t number)
        : m_value(qint64(number))
    {
    }
    SqlValue(std::string_view text);
    SqlValue(const std::string &text)
        : SqlValue(std::string_view(text))
    {
    }
    SqlValue(const char *text)
        : SqlValue(std::string_view(text))
    {
    }
    SqlValue(const Digest &digest)
        : m_value(QByteArrayView(digest).toByteArray())
    {
    }
    SqlValue(Timestamp time)
        : SqlValue(toMilliseconds(time))
    {
    }
    SqlValue(EntryId id)
        : SqlValue(number(id))
    {
    }
    SqlValue(AllowlistId id)
        : SqlValue(number(id))
    {
    }
    SqlValue(const CellView &cell);

    /// As a blob, which is not converted to UTF-16 and back.
    static SqlValue bytes(std::string_view text)
    {
        SqlValue value;
        value.m_value = QByteArrayView(text).toByteArray();
        return value;
    }

    const QVariant &variant() const { return m_value; }

private:
    QVariant m_value;
};

using SqlValues = std::vector<SqlValue>;

/// The current row of a result.
class SqlRow {
public:
    explicit SqlRow(const QSqlQuery &query)
        : m_query(query)
    {
    }

    bool isNull(int column) const;
    std::int64_t integer(int column) const;
    /// Select long text `AS BLOB`, which spares Qt Sql's conversion to UTF-16 and back.
    std::string text(int column) const;
    std::optional<Digest> digest(int column) const;
    std::optional<JsonText> json(int column) const
    {
        return isNull(column) ? std::nullopt : std::optional(JsonText{text(column)});
    }
    Cell cell(int column) const;

private:
    const QSqlQuery &m_query;
};

/// A connection to SQLite or PostgreSQL, for statements that both read alike. It belongs to one thread.
class Sql {
public:
    virtual ~Sql() = default;

    /// Stops at the first row for which `visit` fails, with that failure. With SQLite, `visit` may run other
    /// statements.
    virtual Result<> each(std::string_view sql, const SqlValues &values,
                          const std::function<Result<>(const SqlRow &)> &visit) = 0;
    /// Runs `work` holding the write lock, and commits if it succeeds. Inside another, it joins that one,
    /// and if it fails so does that one, which would otherwise commit half of it.
    virtual Result<> write(const std::function<Result<>()> &work) = 0;
    /// Runs `work` against one unchanging snapshot.
    virtual Result<> read(const std::function<Result<>()> &work) = 0;
    /// What follows FROM to select among the admin entries that were made here, up to and with WHERE's first
    /// condition.
    virtual std::string ownAdminEntries() const = 0;

    /// A statement that changes anything belongs inside write().
    Result<> execute(std::string_view sql, const SqlValues &values = {});
    /// The first column of the first row; nothing for no row or null.
    Result<std::optional<std::int64_t>> integer(std::string_view sql, const SqlValues &values = {});
    /// Like each, for a visitor that cannot fail.
    Result<> forEach(std::string_view sql, const SqlValues &values,
                     const std::function<void(const SqlRow &)> &visit);
    /// The first column of each row.
    Result<std::vector<EntryId>> ids(std::string_view sql, const SqlValues &values = {});
};

/// A JSON array, which is how a list is bound.
std::string idList(std::span<const EntryId> ids);

} // namespace tw
