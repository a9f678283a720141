#pragma once

#include "core/audit/countnote.h"
#include "core/policy/memory/recentcalls.h"
#include "core/store/store.h"

namespace tw {

/// Lets a memory know of a row, taken in order of time: a call that was let through, or a clearing.
void remember(RecentCalls &memory, const Entry &row, const CountNote &note, const CountMarks &marks,
              Truth letThrough);

/// What the trail holds from before a call, which may be a row or have no id. It writes nothing, and reads
/// each row that could count.
Result<RecentCalls> callsBefore(Store &store, const Decider &decider, const Entry &call,
                                const FileSystem &disk);

} // namespace tw
