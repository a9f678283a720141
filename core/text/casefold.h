#pragma once

#include <string>
#include <string_view>

// Case-insensitive substring search. A scan runs these over every row, so they work 16 bytes at a time.

namespace tw {

/// Replaces `folded` with the text under Unicode simple case folding. The text may be all of `folded`.
void foldCaseInto(std::string &folded, std::string_view text);
std::string foldCase(std::string_view text);

/// The needle must have no capitals from A to Z.
std::size_t findIgnoringAsciiCase(std::string_view text, std::string_view needle);

} // namespace tw
