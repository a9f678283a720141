#pragma once

#include "core/agents/codingagent.h"
#include "core/audit/actor.h"
#include "core/store/storefolder.h"
#include "core/store/trail/ledger.h"

namespace tw {

/// A change to an agent's config that has been worked out but not made.
struct ConfigChange {
    /// The first two are about the hook, and the others about the proxy before an MCP server.
    enum class Aim { Connect, Disconnect, Wrap, Unwrap };

    const CodingAgent *agent = nullptr;
    Aim aim = Aim::Connect;
    ConfigPlace place;
    std::optional<std::string> before; ///< Nothing if there is no such file.
    std::string after;
    std::string server;

    /// For the hook: one for each file that needs any, of the user's own or of the system's.
    /// Fails, naming the file, if it cannot be read or cannot be edited without touching anything else.
    static Result<std::vector<ConfigChange>> plan(const CodingAgent &agent, Aim aim,
                                                  const StoreFolder &folder, bool isManaged = false);

    /// The changed lines with a few around them, secrets hidden.
    std::string diff() const;

    /// Backs the file up, replaces it, and returns the backup's path if there was a file. The change is
    /// recorded if the store allows, but does not depend on that.
    Result<std::string> apply(const StoreFolder &folder, const Actor &actor) const;
};

} // namespace tw
