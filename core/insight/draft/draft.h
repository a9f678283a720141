#pragma once

#include "core/audit/entry.h"
#include "core/rules/localfacts.h"
#include "core/store/store.h"

namespace tw {

struct Draft {
    Policy policy;
    Strings caveats; ///< Where it covers more or less than the call.

    /// All of them in a sentence; empty if there are none.
    std::string warning() const;
};

/// A policy that gives this call the action, and as little else as can be, at a priority where it takes
/// effect. It holds no secret and no text of a here-document.
Draft draftPolicy(const Decider &decider, const Call &given, Action action,
                  const Facts &facts = currentFacts());

/// Allows a call that waits. It outranks the policy that asks, even one that does so for what came before.
Draft draftAllowing(const Decider &decider, const Entry &waiting);

/// For a recorded call. Without an action, it denies a call that is allowed today and allows any other.
Result<Draft> draftFromTrail(Store &store, EntryId id, std::optional<Action> action = std::nullopt);

} // namespace tw
