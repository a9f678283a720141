#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

namespace tw::json {

/// Reads a TOML document as JSON. Dates and fractions become text.
Result<Value> parseToml(std::string_view text);

struct TomlSpan {
    std::size_t begin = 0;
    std::size_t end = 0;
    bool isInInlineTable = false;
};
/// Where the value of `key` stands, in the table under `tables`.
std::optional<TomlSpan> tomlSpanOf(std::string_view text, const Strings &tables, std::string_view key);

/// An object, a list or a plain value in TOML's inline form.
std::string writeInlineToml(const Value &value);

} // namespace tw::json
