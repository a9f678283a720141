#pragma once

#include "core/policy/patternindex.h"

namespace tw {

/// The target tags that say what kind of tool is called, whichever agent's it is.
namespace kinds {
constexpr const char *shell = "shell";
constexpr const char *fileRead = "file-read";
constexpr const char *fileWrite = "file-write";
constexpr const char *web = "web";
constexpr const char *other = "other";
} // namespace kinds

inline bool isToolKind(std::string_view tag)
{
    return isOneOf(normalizedName(tag),
                   {kinds::shell, kinds::fileRead, kinds::fileWrite, kinds::web, kinds::other});
}

} // namespace tw
