#pragma once

#include "core/json/value.h"

namespace tw {

/// Starts the line that names the file of the changes below it.
constexpr std::string_view diffHeading = "@@ ";

/// The change that a call's arguments make to a file, as lines that start with ' ', '-', '+' or '@'.
/// Nothing for a call that edits no file.
std::optional<std::string> diffOf(const json::Value &input);

/// The same form for any two texts.
std::string diffLines(std::string_view before, std::string_view after);

/// The diff with only so many unchanged lines around each change, and "@" lines for the rest.
std::string withContext(std::string_view diff, std::size_t lines);

} // namespace tw
