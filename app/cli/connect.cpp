#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/agents/histories/importer.h"
#include "core/agents/setup/connection.h"
#include "core/agents/setup/doctor.h"
#include "core/platform/clock.h"
#include "core/platform/streams.h"
#include "core/store/rules/rulecheck.h"

namespace tw::cli {
namespace {

void addConfigEditor(Command command, ConfigChange::Aim aim)
{
    const bool &dryRun = command.flag("--dry-run", "Show the change, and make none");
    const bool &yes = command.flag("-y,--yes", "Do not ask, even on a terminal");
    command.handle({codingAgentIds("|"), 1, 1}, [&, aim](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const CodingAgent *agent, findCodingAgent(invocation.arguments.front()));
        TW_ASSIGN(const ConfigChange change, ConfigChange::plan(*agent, aim, invocation.folder));
        const bool connects = aim == ConfigChange::Aim::Connect;
        const std::string &title = agent->about.title;
        if (change.isEmpty()) {
            printLine(title + (connects ? " is already connected." : " is not connected."));
            return exitDone;
        }
        printLines(change.path + ":\n" + change.diff());
        if (dryRun)
            return exitDone;
        if (!yes && isTerminal(standardInput) && !confirm("Make this change?"))
            return exitNo;

        TW_ASSIGN(const std::string backup, change.apply(invocation.folder, Invocation::actor()));
        printLine(title + (connects ? " is connected." : " is disconnected.")
                  + (backup.empty() ? "" : " The earlier file is " + backup));
        if (const std::string &step = agent->about.stepLeftToUser; connects && !step.empty())
            printLine(step);
        return exitDone;
    });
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
        const Health health = examineSetup(invocation.folder);
        Listing listing(asJson, {"AGENT", "FOUND", "CONNECTED", "LAST CALL", "SELF-TEST"}, "");
        bool isWell = !health.storeProblem && health.unrecordedChanges.empty() && !health.fallbacks;
        for (const AgentHealth &each : health.agents) {
            const json::Value fields = toJson(each);
            listing.add(fields,
                        {each.agent->about.id, each.found ? "yes" : "no", each.connected ? "yes" : "no",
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
