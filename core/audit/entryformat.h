#pragma once

#include "core/audit/entry.h"

// The forms in which an entry leaves the program.

namespace tw {

/// One JSON object on one line, without the line end. Every field is there, null when not known.
std::string toJsonLine(const Entry &entry);

/// RFC 4180 lines with their CRLF. Text that a spreadsheet would run gets a leading apostrophe.
std::string csvHeader();
std::string toCsvLine(const Entry &entry);

/// The arguments in one short line: the command, the path from the call's folder, or else `key=value` pairs.
std::string summarize(const Entry &entry);

/// The command line of a shell call, with an argv quoted as a shell would need it.
std::optional<std::string> commandLineOf(const json::Value &input);
std::string shellQuoted(std::string_view word);

} // namespace tw
