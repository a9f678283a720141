#pragma once

#include "core/audit/outcome.h"

namespace tw {

// How a call that arrives again is recognised.

/// Short keys under which to look for the same call. A new row is stored under the first, so the
/// formulas are part of the store format. Most calls have one key, three times.
using Identities = std::array<std::int64_t, 3>;
Identities identitiesOf(const ImportedCall &call);

/// The last word on a row that was found under one of those keys. Doubt keeps two rows, since a merge
/// would hide one call behind another.
bool isSameCall(const Entry &stored, const ImportedCall &call);

// For a recent row of the same tool that is under no such key.

/// The proxy's call is one that a hook has just let through.
bool isHookRowOf(const Entry &stored, const Entry &proxied);
/// A hook's call without an id was read from its history first, or has come to two hooks at once.
bool isEarlierReport(const Entry &stored, const Entry &call);
/// Only one of a call's two events has an id, or its row has got one from elsewhere.
bool isStartOf(const Entry &stored, const Entry &ending);

/// Whether a history has told of a hook's call before it ran, under an id that was made up for it.
bool isAnnouncementOf(const Entry &stored, const Entry &call);

} // namespace tw
