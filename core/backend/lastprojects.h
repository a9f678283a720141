#pragma once

#include "core/agents/codingagent.h"
#include "core/backend/backend.h"

namespace tw {

/// The folder of the agent's latest call, whose own settings may switch its hook off. None if there is no
/// such call.
inline Strings lastProjectOf(TrailBackend &trail, const CodingAgent &agent)
{
    Strings folders;
    const Result<Changes> found =
        trail.find(Query().require(queryField("agent"), agent.about.id), {.limit = 1});
    if (found && !found->matching.empty()) {
        if (const Result<Entry> call = trail.entry(found->matching.front()); call && call->cwd)
            folders.push_back(*call->cwd);
    }
    return folders;
}

} // namespace tw
