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
    bool isManaged = false;
    bool isCalled = false; ///< Going by its settings, the agent will call the hook.
    std::optional<Timestamp> lastCall;
    std::optional<bool> selfTestPassed; ///< Nothing unless it is connected.
    std::string problem;
    std::string suggestion;

    /// The problem, or else the suggestion.
    std::string advice() const;
};

struct Health {
    std::optional<Error> storeProblem;
    Strings unrecordedChanges; ///< To the rules.
    std::optional<FallbackSummary> fallbacks;
    std::vector<AgentHealth> agents;
};

/// Runs each connected agent's hook as the agent would. It works without the store, and makes none.
/// `projectsOf` gives the folders whose own settings count.
Health examineSetup(const StoreFolder &folder, const std::function<Strings(const CodingAgent &)> &projectsOf);

json::Object toJson(const AgentHealth &health);

} // namespace tw
