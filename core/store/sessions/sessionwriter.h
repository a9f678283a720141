#pragma once

#include "core/store/sessions/sessionindex.h"

namespace tw {

/// Adds the rows that are new or changed, a batch to a commit. An empty file gets its tables first.
/// Fails with Damaged for an index of another chain, format or analysis.
Result<> updateSessionIndex(Database &index, Store &store, SessionAnalysis &analysis,
                            const SessionIndex::Progress &progress);

} // namespace tw
