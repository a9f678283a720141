#pragma once

#include "core/base/strings.h"

namespace tw {

/// A field as search sees it: case-folded, and for JSON with escapes resolved. The scan and the index both go
/// by this, which is why they agree.
std::string searchableText(std::string_view stored, bool isJson);

/// Whether the field's searchable text has the needle, which must be case-folded.
bool containsFolded(std::string_view stored, bool isJson, std::string_view needle);

/// The needle must have no capitals from A to Z.
///
/// It compares 16 bytes at a time, since a search runs it over every candidate: counting a common word among
/// 40,000 calls takes little more than half as long as with RE2, and a third as long as with folding first.
std::size_t findIgnoringAsciiCase(std::string_view text, std::string_view needle);

} // namespace tw
