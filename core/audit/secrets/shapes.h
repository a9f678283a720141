#pragma once

#include "core/audit/secrets/values.h"

namespace tw::secrets {

/// The secret that the text gives to this name; empty if it gives none. The names of one text must be asked
/// about in order, with the same quotes.
Span secretOfName(std::string_view text, Span name, OpenQuotes &quotes);

} // namespace tw::secrets
