#pragma once

#include "core/audit/secrets/scanning.h"

// The searches for secrets. Their spans may overlap and come in any order.

namespace tw::secrets {

Spans findInText(std::string_view text);
Spans findInShell(std::string_view script);
/// Only what programs are given as arguments or input, for a command that some other text quotes.
Spans findInQuotedCommand(std::string_view command);

} // namespace tw::secrets
