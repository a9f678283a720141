#include "core/agents/setup/doctor.h"

#include "core/agents/hooks/hook.h"
#include "core/agents/setup/hooksetup.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/platform/supervisedcommand.h"
#include "core/store/rules/rulecheck.h"
#include "core/store/rules/rulestore.h"
#include "core/store/state/lastseen.h"

namespace tw {
namespace {

Result<> runSelfTest(const CodingAgent &agent, const std::string &command, const StoreFolder &folder)
{
    const json::Object event{{"hook_event_name", agent.hook.beforeEvents.front()},
                             {"tool_name", selfTestTool}};
    const std::optional<CommandAnswer> hook =
        runWithInput(command, json::write(event), std::chrono::seconds(15));
    if (!hook)
        return invalid("the hook did not answer");

    const std::string &said = hook->output;
    if (hook->status == 0
        && json::parse(said).value_or(json::Value())
               == agent.answer({Verdict::Type::Deny, selfTestSuccess(folder)}))
        return {};
    if (said.find(selfTestReached) != std::string::npos)
        return invalid("the hook records into another store; connect again to use this one");
    return invalid("the hook failed: " + shortened(trimmed(said + hook->errors), 400));
}

AgentHealth examineAgent(const CodingAgent &agent, const StoreFolder &folder, const Strings &projects)
{
    AgentHealth health{&agent, fileExists(agent.folder())};
    const Result<HookSetup> setup = readHookSetup(agent, projects);
    if (!setup)
        health.problem = setup.error().message;
    if (!setup || setup->command.empty())
        return health;

    health.connected = true;
    health.isManaged = setup->isManaged;
    health.isCalled = setup->whyOff.empty();
    health.suggestion = setup->suggestion;
    const Result<> tested = runSelfTest(agent, setup->command, folder);
    health.selfTestPassed = tested.has_value();
    if (!tested)
        health.problem = tested.error().message;
    else
        health.problem = health.isCalled ? setup->weakness : setup->whyOff;
    return health;
}

Result<LastSeen::Times> examineStore(const StoreFolder &folder, Health &health)
{
    if (!fileExists(folder.database()) && !folder.mayEnforce())
        return LastSeen::Times();
    TW_ASSIGN(Store store, Store::open(folder));
    TW_ASSIGN(health.unrecordedChanges, findUnrecordedChanges(store));
    TW_TRY(store.checkWritable());
    TW_ASSIGN(const Rules rules, RuleStore(store).load());
    if (rules.knowledgeProblem)
        return fail(*rules.knowledgeProblem);
    return LastSeen(store).all();
}

} // namespace

std::string AgentHealth::advice() const
{
    return !problem.empty() ? problem : suggestion;
}

Health examineSetup(const StoreFolder &folder, const std::function<Strings(const CodingAgent &)> &projectsOf)
{
    Health health{.fallbacks = FallbackLog(folder).summary()};
    const Result<LastSeen::Times> seen = examineStore(folder, health);
    health.storeProblem = seen ? std::nullopt : std::optional(seen.error());
    for (const CodingAgent *agent : codingAgents()) {
        AgentHealth &each = health.agents.emplace_back(examineAgent(*agent, folder, projectsOf(*agent)));
        if (const std::string &id = agent->about.id; seen && seen->contains(id))
            each.lastCall = seen->at(id);
    }
    return health;
}

json::Object toJson(const AgentHealth &health)
{
    return {{"agent", health.agent->about.id},
            {"config", health.agent->configFile()},
            {"found", health.found},
            {"connected", health.connected},
            {"managed", health.isManaged},
            {"called", health.isCalled},
            {"last_call", health.lastCall ? formatTimestamp(*health.lastCall) : json::Value()},
            {"self_test", !health.selfTestPassed   ? json::Value()
                          : *health.selfTestPassed ? "passed"
                                                   : "failed"},
            {"problem", known(health.problem)}};
}

} // namespace tw
