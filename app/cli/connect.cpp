#include "app/cli/commands.h"
#include "app/cli/configchanges.h"
#include "app/cli/terminal.h"
#include "core/effects/paths.h"
#include "core/platform/clock.h"
#include "core/platform/system.h"
#include "core/store/rules/rulecheck.h"

namespace tw::cli {
namespace {

void addConfigEditor(Command command, ConfigChange::Aim aim)
{
    const ConfigEditor editor(command);
    const bool &managed =
        command.flag("--managed", "In the system-wide config, which holds for every user; needs root");
    command.handle(
        {codingAgentIds("|"), 1, 1}, [&managed, editor, aim](const Invocation &invocation) -> Result<int> {
            TW_ASSIGN(const CodingAgent *agent, findCodingAgent(invocation.arguments.front()));
            TW_ASSIGN(const std::vector<ConfigChange> changes,
                      invocation.setup()->planHook(*agent, aim, managed));
            const bool connects = aim == ConfigChange::Aim::Connect;
            const std::string &title = agent->about.title;
            if (changes.empty()) {
                if (!connects && !managed && invocation.setup()->hasManagedHook(*agent))
                    printLine(title + " has only the system-wide hook, which --managed takes out.");
                else
                    printLine(title + (connects ? " is already connected." : " is not connected."));
                return exitDone;
            }
            const std::string &step = managed ? agent->hook.managedCatch : agent->hook.stepLeftToUser;
            return editor.run(invocation, changes,
                              title + (connects ? " is connected." : " is disconnected."),
                              connects ? step : "");
        });
}

/// The present folder, and the work tree that holds it.
Strings presentProjects(const CodingAgent &)
{
    Strings folders{workingFolder()};
    PathResolver resolver(localFileSystem(), folders.front());
    for (const std::string &project : resolver.foldersOf(Anchor::Project))
        addOnce(folders, project);
    return folders;
}

void addDoctor(Command root)
{
    Command command = root.add(
        "doctor", "Check the store and each agent's hook; exits 1 if anything is wrong", "toolwarden doctor");
    const bool &asJson = command.flag("--json", "Print JSON Lines, one for each agent");
    const bool &recover =
        command.flag("--recover", "First add the calls that could not be recorded to the trail");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        if (recover) {
            TW_ASSIGN(const auto backend, invocation.openBackend());
            TW_ASSIGN(const std::int64_t added, backend->maintenance().importFallbacks());
            printNote("Added " + counted(added, "call") + " to the trail.");
        }
        const Health health = invocation.setup()->examine(presentProjects);
        Listing listing(asJson, {"AGENT", "FOUND", "CONNECTED", "LAST CALL", "SELF-TEST"}, "");
        bool isWell = !health.storeProblem && health.unrecordedChanges.empty() && !health.fallbacks;
        for (const AgentHealth &each : health.agents) {
            const json::Value fields = toJson(each);
            listing.add(fields, {each.agent->about.id, each.found ? "yes" : "no",
                                 !each.connected  ? "no"
                                 : !each.isCalled ? "not called"
                                 : each.isManaged ? "managed"
                                                  : "yes",
                                 each.lastCall ? formatAge(*each.lastCall) : "never",
                                 each.connected ? std::string(fields["self_test"].text()) : "-"});
            isWell &= each.problem.empty();
        }
        listing.print();
        TW_TRY(flushOutput());
        if (health.storeProblem)
            printError(health.storeProblem->message);
        if (!health.unrecordedChanges.empty())
            printError(describeUnrecordedChanges(health.unrecordedChanges));
        if (health.fallbacks)
            printError(health.fallbacks->describe()
                       + ". `toolwarden doctor --recover` adds what is known to the trail.");
        for (const AgentHealth &each : health.agents) {
            if (!asJson && !each.advice().empty())
                printLine(each.agent->about.id + ": " + each.advice());
        }
        return isWell ? exitDone : exitNo;
    });
}

} // namespace

void addConnectCommands(Command root)
{
    addConfigEditor(
        root.add("connect", "Add Toolwarden's hook to an agent's own config", "toolwarden connect claude"),
        ConfigChange::Aim::Connect);
    addConfigEditor(root.add("disconnect", "Take the hook out again", "toolwarden disconnect claude"),
                    ConfigChange::Aim::Disconnect);
    addDoctor(root);
}

} // namespace tw::cli
