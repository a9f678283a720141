#pragma once

#include "core/audit/entry.h"
#include "core/policy/decider.h"

namespace tw {

/// The call that a row records, with the tags that it had. Without any, today's are used.
Call callOf(const Entry &entry);

/// A policy that gives this call the action, and as little else as can be, at a priority where it takes
/// effect. It holds no secret and no text of a here-document.
Policy draftPolicy(const Decider &decider, const Call &given, Action action);

} // namespace tw
