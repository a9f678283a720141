#pragma once

#include "core/agents/codingagent.h"
#include "core/audit/actor.h"
#include "core/store/storefolder.h"
#include "core/store/trail/ledger.h"

namespace tw {

/// A change to an agent's config that has been worked out but not made.
struct ConfigChange {
    enum class Aim { Connect, Disconnect };

    const CodingAgent *agent = nullptr;
    Aim aim = Aim::Connect;
    std::string path;
    std::optional<std::string> before; ///< Nothing if there is no such file.
    std::string after;

    /// Fails, naming the file, if it cannot be read or cannot be edited without touching anything else.
    static Result<ConfigChange> plan(const CodingAgent &agent, Aim aim, const StoreFolder &folder);

    bool isEmpty() const { return before.value_or("") == after; }
    /// The changed lines with a few around them, secrets hidden.
    std::string diff() const;

    /// Backs the file up, replaces it, and returns the backup's path if there was a file. The change is
    /// recorded if the store allows, but does not depend on that.
    Result<std::string> apply(const StoreFolder &folder, const Actor &actor) const;
};

/// What an agent's config says about Toolwarden.
struct HookSetup {
    std::string command; ///< What runs before a call; empty if nothing of Toolwarden's does.
    std::string weakness; ///< Why it might not see or stop a call, even if it works.
};
Result<HookSetup> readHookSetup(const CodingAgent &agent);

} // namespace tw
