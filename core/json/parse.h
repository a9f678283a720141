#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

namespace tw::json {

constexpr int maxDepth = 256;
/// A value that was within the limit may since have been wrapped in a few more levels.
constexpr int maxStoredDepth = maxDepth + 16;

struct ParseOptions {
    /// A history is evidence, not a request: there the last of two equal keys wins and bytes that are
    /// not UTF-8 are replaced. Anything that gets decided refuses both, since the tool might read
    /// another value than the one that was checked.
    bool forgiving = false;
    int depthLimit = maxDepth;
    /// Lists and objects below the outermost read as null, which takes little time and memory.
    bool topLevelOnly = false;
};

/// Reads exactly one JSON value. Half of a surrogate pair reads as U+FFFD.
/// However dense the text, this takes at most 22 times its size in memory.
Result<Value> parse(std::string_view text, ParseOptions options = {});

/// The text of each item of an array, byte for byte. Items are not checked for duplicate keys.
Result<std::vector<std::string_view>> splitArray(std::string_view text);

/// Reads JSON that this program wrote, or a history.
Result<Value> parseStored(std::string_view text);

} // namespace tw::json
