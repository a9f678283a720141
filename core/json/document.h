#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

namespace tw::json {

/// A file that a person wrote: YAML, JSON with any comments and trailing commas, or JSON Lines, which read
/// as an array.
Result<Value> parseDocument(const std::string &text);

/// With spaces in place of the comments, so that every offset stays.
std::string withoutComments(std::string text);

/// The offset after the string that opens at `quoteAt`.
std::size_t endOfString(std::string_view text, std::size_t quoteAt);

} // namespace tw::json
