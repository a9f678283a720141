#pragma once

#include "core/json/value.h"

namespace tw {

/// The text in a tool's result, which hooks wrap in objects such as `{"stdout": …}`. Nothing for other data.
std::optional<std::string> outputTextOf(const json::Value &result);

} // namespace tw
