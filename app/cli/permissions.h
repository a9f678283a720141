#pragma once

#include "app/cli/command.h"

namespace tw::cli {

struct PermissionOptions {
    bool forAllAgents = false;
    bool tidies = false;
    bool isDryRun = false;
};

/// `policy import --from`
Result<int> importPermissions(const Invocation &invocation, const std::string &agent,
                              PermissionOptions options);

} // namespace tw::cli
