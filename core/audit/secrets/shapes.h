#pragma once

#include "core/audit/secrets/values.h"

namespace tw::secrets {

/// What the text gives to this name, if it is a secret or a list of them. The names of one text must be asked
/// about in order, with the same quotes.
Spans secretsOfName(std::string_view text, Span name, OpenQuotes &quotes);

} // namespace tw::secrets
