#pragma once

#include "core/audit/query.h"
#include "core/store/sql/sql.h"

namespace tw {

/// A condition on PostgreSQL's entries. Nothing that the user typed is in its text; that is added to
/// `values`.
std::string postgresConditionOf(const Query &query, SqlValues &values);

} // namespace tw
