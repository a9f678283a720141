#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

namespace tw::json {

/// A file that a person wrote: JSON, YAML, or JSON Lines, which read as an array.
Result<Value> parseDocument(const std::string &text);

} // namespace tw::json
