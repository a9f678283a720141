#pragma once

#include "core/agents/permissions/agentpermissions.h"
#include "core/agents/setup/doctor.h"
#include "core/agents/setup/mcpservers.h"
#include "core/team/member.h"

namespace tw {

/// How Toolwarden is set up on this machine: in the agents' configs, and in the system's settings. It needs
/// no store, since it must also help when that is broken.
class SetupBackend {
public:
    /// The folders whose own settings count for an agent.
    using ProjectsOf = std::function<Strings(const CodingAgent &)>;

    struct AgentSetup {
        const CodingAgent *agent = nullptr;
        Result<std::vector<ConfigChange>> changes; ///< None if it is connected.
    };
    struct ProxyPlan {
        std::vector<ConfigChange> changes; ///< None if the config needs no change.
        std::string warning;
    };
    enum class Scope { Store, System };

    virtual ~SetupBackend() = default;

    /// Runs each connected agent's hook as the agent would.
    virtual Health examine(const ProjectsOf &projectsOf) = 0;
    /// A sentence for each connected agent that will not call its hook. It runs nothing.
    virtual Strings hooksThatAreOff(const ProjectsOf &projectsOf) = 0;
    virtual bool isInstalled(const CodingAgent &agent) = 0;
    /// Those of their usual places that exist.
    virtual Strings historiesOf(std::span<const KnownAgent *const> agents) = 0;
    virtual bool hasManagedHook(const CodingAgent &agent) = 0;
    /// Of the log of calls that could not be recorded. Its size is cheap to ask for.
    virtual std::int64_t fallbackBytes() = 0;
    virtual std::optional<FallbackSummary> fallbacks() = 0;

    virtual McpServers mcpServers(std::span<const CodingAgent *const> agents) = 0;
    /// From those files, or without any, from where the agent and that project keep them.
    virtual Result<AgentPermissions> permissions(const CodingAgent &agent, const std::string &project,
                                                 const Strings &files) = 0;

    /// Connecting each agent that is on this machine.
    virtual std::vector<AgentSetup> planFirstSetup() = 0;
    virtual Result<std::vector<ConfigChange>> planHook(const CodingAgent &agent, ConfigChange::Aim aim,
                                                       bool isManaged) = 0;
    /// Without a name for rules and pins, the server keeps its own.
    virtual Result<ProxyPlan> planProxy(const McpServer &server, ConfigChange::Aim aim,
                                        const OptionalText &name) = 0;
    /// Returns the backups.
    virtual Result<Strings> apply(std::span<const ConfigChange> changes) = 0;

    /// Returns whether it runs by now; otherwise it does from the next login.
    virtual Result<bool> installSyncTimer(Scope scope) = 0;
    virtual Result<> removeSyncTimer(Scope scope) = 0;
    virtual Result<> joinSystemWide(const team::JoinOptions &options, const std::string &stores,
                                    const team::Post &post) = 0;
    virtual Result<> leaveSystemWide() = 0;
    virtual Result<team::SyncReport> syncSystemBaseline(const team::Post &post) = 0;
};

/// For hooks that are to use the store in that folder. It does not open that store.
std::unique_ptr<SetupBackend> openLocalSetup(const StoreFolder &folder, const Actor &actor);

} // namespace tw
