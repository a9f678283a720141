#pragma once

#include "core/audit/entry.h"
#include "core/effects/reading.h"

namespace tw {

/// A row keeps the first so many, and after them one of each further kind.
constexpr std::size_t mostEffectsInRow = 200;

/// For a row whose arguments were `original` and are stored as `scrubbed`. A path or a host that redaction
/// has taken out of the arguments is hidden here too.
json::Value effectsForRow(Effects effects, const json::Value &original,
                          const std::optional<JsonText> &scrubbed);

/// Those that a call was judged by. For one that was imported, or recorded by a release without effects, they
/// are worked out from the row's text, without a look at the disk, which may have changed since.
Effects effectsOf(const Entry &entry);

/// The same from the text alone, with the command that each effect comes from.
Reading readingOf(const Entry &call);

/// The texts of one member of the effects, without repeats: "effect", "path" or "host".
Strings valuesIn(const Effects &effects, std::string_view member);

} // namespace tw
