#include "core/agents/setup/hooksetup.h"
#include "core/backend/setupbackend.h"
#include "core/team/synctimer.h"

namespace tw {
namespace {

class LocalSetup final : public SetupBackend {
public:
    LocalSetup(StoreFolder folder, Actor actor)
        : m_folder(std::move(folder))
        , m_actor(std::move(actor))
    {
    }

    Health examine(const ProjectsOf &projectsOf) override { return examineSetup(m_folder, projectsOf); }
    Strings hooksThatAreOff(const ProjectsOf &projectsOf) override
    {
        Strings problems;
        for (const CodingAgent *agent : codingAgents()) {
            if (readHookSetup(*agent).value_or(HookSetup()).command.empty())
                continue;
            const HookSetup hook = readHookSetup(*agent, projectsOf(*agent)).value_or(HookSetup());
            if (!hook.whyOff.empty())
                problems.push_back(agent->about.title + " is not guarded, since " + hook.whyOff);
        }
        return problems;
    }
    bool isInstalled(const CodingAgent &agent) override { return fileExists(agent.folder()); }
    Strings historiesOf(std::span<const KnownAgent *const> agents) override
    {
        return foundHistoryPaths(agents);
    }
    bool hasManagedHook(const CodingAgent &agent) override
    {
        return readHookSetup(agent).value_or(HookSetup()).isManaged;
    }
    std::int64_t fallbackBytes() override { return FallbackLog(m_folder).size(); }
    std::optional<FallbackSummary> fallbacks() override { return FallbackLog(m_folder).summary(); }

    McpServers mcpServers(std::span<const CodingAgent *const> agents) override
    {
        return findMcpServers(agents);
    }
    Result<AgentPermissions> permissions(const CodingAgent &agent, const std::string &project,
                                         const Strings &files) override
    {
        return files.empty() ? AgentPermissions::find(agent, project) : AgentPermissions::read(agent, files);
    }

    std::vector<AgentSetup> planFirstSetup() override
    {
        std::vector<AgentSetup> agents;
        for (const CodingAgent *agent : codingAgents()) {
            if (isInstalled(*agent) || !historiesOf(std::array<const KnownAgent *, 1>{agent}).empty())
                agents.push_back({agent, hasManagedHook(*agent)
                                             ? std::vector<ConfigChange>()
                                             : planHook(*agent, ConfigChange::Aim::Connect, false)});
        }
        return agents;
    }
    Result<std::vector<ConfigChange>> planHook(const CodingAgent &agent, ConfigChange::Aim aim,
                                               bool isManaged) override
    {
        return ConfigChange::plan(agent, aim, m_folder, isManaged);
    }
    Result<ProxyPlan> planProxy(const McpServer &server, ConfigChange::Aim aim,
                                const OptionalText &name) override
    {
        TW_ASSIGN(const auto change, server.plan(aim, m_folder, name.value_or(server.name)));
        if (!change)
            return ProxyPlan();
        return ProxyPlan{{*change}, aim == ConfigChange::Aim::Wrap && !name ? server.describeNamesake() : ""};
    }
    Result<Strings> apply(std::span<const ConfigChange> changes) override
    {
        Strings backups;
        for (const ConfigChange &change : changes) {
            TW_ASSIGN(std::string backup, change.apply(m_folder, m_actor));
            if (!backup.empty())
                backups.push_back(std::move(backup));
        }
        return backups;
    }

    Result<bool> installSyncTimer(Scope scope) override { return timerFor(scope).install(); }
    Result<> removeSyncTimer(Scope scope) override { return timerFor(scope).remove(); }
    Result<> joinSystemWide(const team::JoinOptions &options, const std::string &stores,
                            const team::Post &post) override
    {
        return team::joinSystemWide(options, stores, post);
    }
    Result<> leaveSystemWide() override { return team::leaveSystemWide(); }
    Result<team::SyncReport> syncSystemBaseline(const team::Post &post) override
    {
        return team::syncSystemBaseline(post);
    }

private:
    team::SyncTimer timerFor(Scope scope) const
    {
        return scope == Scope::System ? team::SyncTimer::forSystem() : team::SyncTimer::forStore(m_folder);
    }

    const StoreFolder m_folder;
    const Actor m_actor;
};

} // namespace

std::unique_ptr<SetupBackend> openLocalSetup(const StoreFolder &folder, const Actor &actor)
{
    return std::make_unique<LocalSetup>(folder, actor);
}

} // namespace tw
