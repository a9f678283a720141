#pragma once

#include "core/json/value.h"

namespace tw {

struct FoundArgument {
    const json::Value *value = nullptr; ///< Null for one that is missing or null.
    bool isAmbiguous = false;
};

/// Follows a dotted name such as `request.url` or `items.0.sku`. A key may hold a dot itself. A tool could
/// read either, so having both is ambiguous, as is a step into text.
FoundArgument findArgument(const json::Value &input, std::string_view name);

} // namespace tw
