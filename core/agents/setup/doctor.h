#pragma once

#include "core/agents/codingagent.h"
#include "core/base/timestamp.h"
#include "core/json/value.h"
#include "core/store/trail/fallbacklog.h"

namespace tw {

struct AgentHealth {
    const CodingAgent *agent = nullptr;
    bool found = false;
    bool connected = false;
    std::optional<Timestamp> lastCall;
    std::optional<bool> selfTestPassed; ///< Nothing unless it is connected.
    std::string problem;

    /// The problem, or else what the user may have left to do.
    std::string advice() const;
};

struct Health {
    std::optional<Error> storeProblem;
    Strings unrecordedChanges; ///< To the rules.
    std::optional<FallbackSummary> fallbacks;
    std::vector<AgentHealth> agents;
};

/// Runs each connected agent's hook as the agent would. It works without the store, and makes none.
Health examineSetup(const StoreFolder &folder);

json::Object toJson(const AgentHealth &health);

} // namespace tw
