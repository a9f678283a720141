#pragma once

#include "core/base/filesystem.h"
#include "core/base/timestamp.h"

namespace tw {

/// All that a decision depends on besides the rules and the call.
struct Facts {
    Timestamp time;
    const FileSystem &files;
};

} // namespace tw
