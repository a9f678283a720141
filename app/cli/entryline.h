#pragma once

#include "core/audit/entry.h"

namespace tw::cli {

/// Columns have fixed widths, so that rows can be printed as they come.
void printEntry(const Entry &entry, bool asJson);

} // namespace tw::cli
