#pragma once

#include "core/json/value.h"

namespace tw {

/// A call to `tools.NAME(…)` in a cell of the JavaScript that Codex's model writes in code mode.
struct CellCall {
    std::string tool;
    json::Value input; ///< With only what is literal, or a constant that is. Null if nothing is.
};

std::vector<CellCall> callsInCell(std::string_view source);

} // namespace tw
