#include "core/store/sql/sql.h"

#include "core/base/unicode.h"

#include <QSqlQuery>

namespace tw {

SqlValue::SqlValue(std::string_view text)
{
    // SQLite drops one leading byte order mark from UTF-16, so text that starts with one gets a spare.
    const QString converted = toQString(text);
    m_value =
        converted.startsWith(QChar::ByteOrderMark) ? QChar(QChar::ByteOrderMark) + converted : converted;
}

SqlValue::SqlValue(const CellView &cell)
{
    if (const auto *text = std::get_if<std::string_view>(&cell))
        *this = *text;
    else if (const auto *integer = std::get_if<std::int64_t>(&cell))
        *this = *integer;
}

bool SqlRow::isNull(int column) const
{
    return m_query.isNull(column);
}

std::int64_t SqlRow::integer(int column) const
{
    return m_query.value(column).toLongLong();
}

std::string SqlRow::text(int column) const
{
    return m_query.value(column).toByteArray().toStdString();
}

std::optional<Digest> SqlRow::digest(int column) const
{
    const QByteArray bytes = m_query.value(column).toByteArray();
    Digest digest{};
    if (bytes.size() != std::ssize(digest))
        return std::nullopt;
    std::ranges::copy(bytes, digest.begin());
    return digest;
}

Cell SqlRow::cell(int column) const
{
    const QVariant value = m_query.value(column);
    if (value.isNull())
        return {};
    // The driver for PostgreSQL calls a bigint unsigned unless it is negative.
    const bool isInteger = value.typeId() == QMetaType::LongLong || value.typeId() == QMetaType::ULongLong;
    return isInteger ? Cell(value.toLongLong()) : Cell(value.toString().toStdString());
}

Result<> Sql::execute(std::string_view sql, const SqlValues &values)
{
    return each(sql, values, [](const SqlRow &) { return Result<>(); });
}

Result<std::optional<std::int64_t>> Sql::integer(std::string_view sql, const SqlValues &values)
{
    std::optional<std::int64_t> first;
    TW_TRY(forEach(sql, values, [&](const SqlRow &row) {
        if (!first && !row.isNull(0))
            first = row.integer(0);
    }));
    return first;
}

Result<> Sql::forEach(std::string_view sql, const SqlValues &values,
                      const std::function<void(const SqlRow &)> &visit)
{
    return each(sql, values, [&](const SqlRow &row) {
        visit(row);
        return Result<>{};
    });
}

Result<std::vector<EntryId>> Sql::ids(std::string_view sql, const SqlValues &values)
{
    std::vector<EntryId> found;
    TW_TRY(forEach(sql, values, [&](const SqlRow &row) { found.push_back(EntryId(row.integer(0))); }));
    return found;
}

std::string idList(std::span<const EntryId> ids)
{
    std::string list = "[";
    for (const EntryId id : ids)
        list.append(list.size() > 1 ? "," : "").append(std::to_string(number(id)));
    return list + ']';
}

} // namespace tw
