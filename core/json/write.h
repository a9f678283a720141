#pragma once

#include "core/json/value.h"

namespace tw::json {

// Control and invisible characters are always escaped, so the output is safe on a terminal.

std::string write(const Value &value);
std::string writeIndented(const Value &value);
void appendString(std::string &out, std::string_view text);

/// A string as it is, and any other value as JSON.
std::string plainText(const Value &value);

/// JSON text as a person reads it: escapes resolved, and a lone string unquoted.
std::string unescaped(std::string_view jsonText);

} // namespace tw::json
