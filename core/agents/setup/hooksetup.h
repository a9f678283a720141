#pragma once

#include "core/agents/codingagent.h"
#include "core/store/storefolder.h"

namespace tw {

/// What an agent's configs say about Toolwarden.
struct HookSetup {
    std::string command; ///< What runs before a call; empty if nothing of Toolwarden's does.
    std::string file;
    bool isManaged = false;
    Strings events;
    std::string whyOff; ///< Why the agent will not call it, and how to mend that.
    std::string weakness; ///< Why it might not see or stop every call, though it is called.
    std::string suggestion; ///< What connecting again would add.

    /// Nothing unless its command names one.
    std::optional<StoreFolder> store() const;
};

/// Of the hook that the agent will call: a managed one, or else the user's. `projects` are folders that it
/// runs in.
Result<HookSetup> readHookSetup(const CodingAgent &agent, const Strings &projects = {});

} // namespace tw
