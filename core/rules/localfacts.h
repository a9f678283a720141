#pragma once

#include "core/platform/clock.h"
#include "core/platform/system.h"
#include "core/policy/decider.h"

namespace tw {

inline Facts currentFacts()
{
    return {now(), localFileSystem()};
}

/// For the user who runs this process.
inline Decider deciderFor(Rules rules)
{
    return {std::move(rules), homeFolder()};
}

} // namespace tw
