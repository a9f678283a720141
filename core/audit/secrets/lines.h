#pragma once

#include "core/audit/secrets/scanning.h"

// Lines as tools print them: with colour codes, line numbers, file names or a diff's signs.

namespace tw::secrets {

std::size_t skipColours(std::string_view text, std::size_t at);
/// Blanks and colour codes.
std::size_t skipSpacing(std::string_view text, std::size_t at);
/// Past a line break, also one written as `\n`. It stays where it is if there is none.
std::size_t skipLineBreak(std::string_view text, std::size_t at);
/// From the start of a line, past `  12→`, `12:` or `file.txt:12:`.
std::size_t skipLineNumber(std::string_view text, std::size_t at);

/// Whether only indentation and what a tool adds come before this place on its line.
bool startsLine(std::string_view text, std::size_t at);
/// Whether only blanks and a comment follow on the line.
bool endsLine(std::string_view text, std::size_t at);

} // namespace tw::secrets
