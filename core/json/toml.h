#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

namespace tw::json {

/// Reads a TOML document as JSON. Dates and fractions become text.
Result<Value> parseToml(std::string_view text);
/// An object, a list or a plain value in TOML's inline form.
std::string writeInlineToml(const Value &value);

} // namespace tw::json
