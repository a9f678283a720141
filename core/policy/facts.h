#pragma once

#include "core/base/filesystem.h"
#include "core/policy/memory/callmemory.h"

namespace tw {

/// All that a decision depends on besides the rules and the call.
struct Facts {
    Timestamp time;
    const FileSystem &files;
    CallMemory *memory = nullptr; ///< Without it, no call came before.
    const CountMarks *marks = nullptr; ///< For a recorded call, whose text may no longer show how it counts.
};

} // namespace tw
