#pragma once

#include "app/cli/command.h"

namespace tw::cli {

// For commands whose words are a search.

Result<Query> readQuery(const Invocation &invocation);
Result<SessionList> loadSessionList(const Invocation &invocation);

} // namespace tw::cli
