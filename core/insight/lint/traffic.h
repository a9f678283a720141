#pragma once

#include "core/policy/call.h"
#include "core/store/store.h"

namespace tw {

/// The recorded calls that have one caller, target, function and set of tags.
struct CallShape {
    Call call; ///< Its input has every argument that any of them had, with `true` for each value.
    std::int64_t count = 0;
    bool isPartial = false; ///< They had more arguments than it holds.
};

using Traffic = std::vector<CallShape>;

/// Of the newest 100,000 calls.
Result<Traffic> readTraffic(Store &store);

} // namespace tw
