#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

namespace tw {

struct StarlarkStatement {
    std::string text;
    std::string function; ///< Empty unless it is one call whose arguments are all named strings and lists.
    json::Value arguments;
};

/// The top-level statements of a Starlark file. Nothing is evaluated.
Result<std::vector<StarlarkStatement>> readStarlark(std::string_view text);

} // namespace tw
