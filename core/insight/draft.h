#pragma once

#include "core/policy/decider.h"
#include "core/store/store.h"

namespace tw {

/// A policy that gives this call the action, and as little else as can be, at a priority where it takes
/// effect. It holds no secret and no text of a here-document.
Policy draftPolicy(const Decider &decider, const Call &given, Action action);

struct Draft {
    Policy policy;
    std::string caveat; ///< Why it would not give the call its action after all; usually empty.
};

/// For a recorded call. Without an action, it denies a call that is allowed today and allows any other.
Result<Draft> draftFromTrail(Store &store, EntryId id, std::optional<Action> action = std::nullopt);

} // namespace tw
