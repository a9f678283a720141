#pragma once

#include "core/audit/outcome.h"
#include "core/store/storeview.h"

namespace tw {

/// Rows of prompts, replies, starts and ends have an identity from here on, and calls have one below it.
constexpr std::int64_t firstEventIdentity = std::int64_t(1) << 62;

/// The same for all events of one session, which is how they are found. It is part of the store format.
std::int64_t identityOfEvent(const Entry &event);

/// Whether the trail has this prompt, reply, start or end already, from a hook or from a history.
Result<bool> isEventStored(Database &database, const ImportedCall &event);

/// The text of the last prompt in a call's session before it.
Result<OptionalText> promptBefore(Store &store, const Entry &call);

} // namespace tw
