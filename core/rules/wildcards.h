#pragma once

#include "core/base/strings.h"

// Reasoning about patterns in which `*` stands for any text.
namespace tw {

/// Whether every text that fits `inner` also fits `outer`.
inline bool coversPattern(std::string_view outer, std::string_view inner)
{
    // Only a star of the one can take a star of the other.
    return matchesWildcard(outer, inner);
}

/// Whether some text fits both.
bool patternsOverlap(std::string_view a, std::string_view b);

/// A text that fits both, if there is one.
std::optional<std::string> commonMatch(std::string_view a, std::string_view b);

/// Such a text for each pair of one pattern from either list, up to the first 16.
Strings commonMatches(const Strings &some, const Strings &others);

} // namespace tw
