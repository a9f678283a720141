#pragma once

#include "core/rules/changeset.h"

#include <set>

// New priorities that move some policies and keep all others in order, changing as few as they can.

namespace tw {

enum class Direction { Up, Down };

/// Each passes its neighbour, unless that is moved too.
Result<ChangeSet> planMove(const std::vector<StoredPolicy> &inEvaluationOrder,
                           const std::set<PolicyId> &moved, Direction direction);

/// They come together before the policy that is now at `index`, or after the last.
Result<ChangeSet> planMoveTo(const std::vector<StoredPolicy> &inEvaluationOrder,
                             const std::set<PolicyId> &moved, std::size_t index);

} // namespace tw
