#pragma once

#include "core/audit/countnote.h"
#include "core/platform/system.h"
#include "core/policy/decider.h"
#include "core/store/search/trail.h"
#include "core/store/store.h"

namespace tw {

/// Fails for a row of another kind.
Result<Entry> loadCall(Trail &trail, EntryId id);

Result<Decider> currentDecider(Store &store);

/// Decides recorded calls. A coding agent that has a history but has not called yet gets the tags that its
/// first call will give it, so that its past is decided as its future will be.
Decider deciderForHistory(Rules rules, const std::string &home = homeFolder());

/// Whether the trail holds less of the arguments than the call had: a part was redacted or cut.
bool hasHiddenValues(const Entry &entry);

/// Whether a policy on the way to the decision looks at something that was redacted or cut, and could have
/// found otherwise in the original.
bool restsOnHiddenValue(const Decider &decider, const Call &call, const FileSystem &disk);

} // namespace tw
