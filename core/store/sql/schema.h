#pragma once

#include "core/store/sql/database.h"

namespace tw {

/// The statements that take a store from one version to the next. Version N has had the first N applied.
/// A released step never changes; a new version appends one.
using Migration = std::vector<std::string_view>;
const std::vector<Migration> &migrations();
/// Those of `entries` that a store of this version lacks.
Strings columnsAddedAfter(std::int64_t version);

/// The store's version; 0 for an empty file. Fails for another program's database, and for a version
/// after `latest`.
Result<std::int64_t> readSchemaVersion(Database &database, std::int64_t latest);

/// Applies the steps that the store lacks, all or none.
Result<> migrate(Database &database, const std::vector<Migration> &steps);

} // namespace tw
