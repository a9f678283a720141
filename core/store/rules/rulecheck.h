#pragma once

#include "core/base/strings.h"
#include "core/store/storeview.h"

namespace tw {

/// How today's policies, allowlists, settings and agents differ from what the recorded changes add up to,
/// a phrase for each. They differ only if the database was edited without Toolwarden.
Result<Strings> findUnrecordedChanges(Store &store);

/// One sentence for the user, which names the first few.
std::string describeUnrecordedChanges(const Strings &changes);

} // namespace tw
