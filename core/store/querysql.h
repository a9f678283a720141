#pragma once

#include "core/audit/query.h"
#include "core/store/database.h"

namespace tw {

/// A condition on the entries table. Nothing that the user typed is in its text.
struct SqlCondition {
    std::string sql;
    SqlValues values;
    TimeSpan times; ///< Every match lies within it. The SQL itself never uses the time index.
    bool onlyAdmin = false; ///< It can use the index of admin entries.
};

SqlCondition toSql(const Query &query);

/// The column that a field is stored in.
std::string_view columnOf(QueryField field);

/// Defines the functions that toSql's conditions call.
void defineQueryFunctions(Database &database);

/// Replaces `folded` with a field as search sees it: case-folded, and for JSON with escapes resolved.
/// The scan and the index both go through here, which is why they agree.
void searchableTextInto(std::string &folded, std::string_view stored, bool isJson);

} // namespace tw
