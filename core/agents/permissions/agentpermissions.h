#pragma once

#include "core/agents/codingagent.h"
#include "core/agents/permissions/permissionrule.h"

namespace tw {

/// An agent's own permission rules. Its files are only ever read.
struct AgentPermissions {
    const CodingAgent *agent = nullptr;
    Strings files;
    PermissionRules rules; ///< The one that wins comes first.

    /// From the user's files, the system's, and those of the project in that folder, if one is given.
    static Result<AgentPermissions> find(const CodingAgent &agent, const std::string &project);
    /// A file that lies where a project keeps its rules holds for that project alone.
    static Result<AgentPermissions> read(const CodingAgent &agent, const Strings &paths);
};

std::vector<const CodingAgent *> agentsWithPermissions();

} // namespace tw
