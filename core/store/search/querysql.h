#pragma once

#include "core/audit/query.h"
#include "core/store/sql/database.h"

namespace tw {

/// A condition on the entries table. Nothing that the user typed is in its text.
struct SqlCondition {
    std::string sql;
    SqlValues values;
    TimeSpan times; ///< Every match lies within it. The SQL itself never uses the time index.
    bool onlyAdmin = false; ///< It can use the index of admin entries.
};

SqlCondition toSql(const Query &query, const Database &database);

/// Defines the functions that toSql's conditions call.
void defineQueryFunctions(Database &database);

} // namespace tw
