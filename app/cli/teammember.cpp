#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/platform/system.h"

namespace tw::cli {
namespace {

using Scope = SetupBackend::Scope;

Result<int> printStatus(Backend &backend, bool asJson)
{
    TW_ASSIGN(const std::optional<team::TeamStatus> status, backend.team().status());
    if (asJson)
        printJson(status ? toJson(*status) : json::Object{{"joined", false}});
    else if (!status)
        printLine(backend.team().isHub().value_or(false)
                      ? "This store is a hub. `toolwarden team machines` lists its machines."
                      : "This store belongs to no team, and nothing is shared.");
    for (const auto &[name, value] : status && !asJson ? status->facts() : decltype(status->facts())())
        printLine(padded(name + ':', 14).append(value));
    return exitDone;
}

void installTimer(const Invocation &invocation, Scope scope)
{
    const Result<bool> isRunning = invocation.setup()->installSyncTimer(scope);
    if (!isRunning)
        printWarning("the timer for syncing could not be installed: " + isRunning.error().message);
    else if (!*isRunning)
        printNote(
            "systemd starts the timer for syncing at the next login. The window and the service sync too.");
}

void addJoin(Command team)
{
    Command command = team.add("join", "Join a team: take its baseline, and send it the trail",
                               "toolwarden team join https://hub.example.com:8443 TOKEN");
    const auto &name = command.option("--name", "NAME", "This machine's name (default: its host name)");
    const bool &system = command.flag("--system", "For every user of this machine; needs root");
    const auto &stores =
        command.option("--stores", "DIR", "With --system: keep each user's store in DIR/USER");
    const bool &noTimer = command.flag("--no-timer", "Install no systemd timer for syncing");
    command.handle({"URL TOKEN", 2, 2}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const team::Post post, invocation.network());
        const team::JoinOptions options{invocation.arguments.front(), invocation.arguments.back(),
                                        name.value_or(hostName())};
        if (stores && !system)
            return invalid("--stores needs --system");
        if (system) {
            TW_TRY(invocation.setup()->joinSystemWide(options, stores.value_or(""), post));
            if (!noTimer)
                installTimer(invocation, Scope::System);
            printLine("Every user of " + quote(options.name)
                      + " belongs to the team. Now run `toolwarden connect AGENT --managed` for each agent.");
            return exitDone;
        }
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_TRY(backend->team().join(options, post));
        if (!noTimer)
            installTimer(invocation, Scope::Store);
        printLine("Joined. Nothing has been sent yet; the next sync does that.");
        return printStatus(*backend, false);
    });
}

void addLeave(Command team)
{
    Command command = team.add("leave", "Send what is left, and leave the team", "toolwarden team leave");
    const bool &system = command.flag("--system", "End a system-wide membership; needs root");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const team::Post post, invocation.network());
        if (system) {
            TW_TRY(invocation.setup()->leaveSystemWide());
        } else {
            TW_ASSIGN(const auto backend, invocation.openBackend());
            TW_ASSIGN(const std::optional<Error> untold, backend->team().leave(post));
            if (untold)
                printWarning("the hub was not told: " + untold->message);
        }
        TW_TRY(invocation.setup()->removeSyncTimer(system ? Scope::System : Scope::Store));
        printLine(system ? "The system-wide membership has ended. A user's store stays a member until it "
                           "leaves too, or the hub revokes this machine."
                         : "Left the team. The hub keeps the rows that it has.");
        return exitDone;
    });
}

void addSync(Command team)
{
    Command command =
        team.add("sync", "Send new records and take the baseline, once", "toolwarden team sync");
    const bool &system = command.flag("--system", "Only renew root's copy of the baseline");
    const bool &quiet = command.flag("--quiet", "Print nothing but failures");
    const bool &asJson = command.flag("--json", "Print the outcome as JSON");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const team::Post post, invocation.network());
        TW_ASSIGN(const auto backend, system ? std::unique_ptr<Backend>() : invocation.openBackend());
        TW_ASSIGN(const team::SyncReport report,
                  system ? invocation.setup()->syncSystemBaseline(post) : backend->team().sync(post));
        if (asJson)
            printJson(json::Object{
                {"records", report.records}, {"baseline", report.baseline}, {"fault", known(report.fault)}});
        if (asJson || quiet)
            return exitDone;
        printLine("Sent " + counted(report.records, "record") + ". "
                  + (report.baseline == 0
                         ? "There is no baseline yet."
                         : "Baseline " + std::to_string(report.baseline)
                               + (report.hasNewBaseline ? " is now in force." : " stays in force.")));
        if (!report.fault.empty())
            printWarning("the hub has flagged this machine: " + report.fault);
        return exitDone;
    });
}

} // namespace

void addTeamCommands(Command root)
{
    Command team = root.add("team", "Share one baseline of rules, and one trail, between machines",
                            "toolwarden team status");
    addJoin(team);
    addLeave(team);
    addSync(team);
    Command status = team.add("status", "Say which team this store belongs to, and what is shared",
                              "toolwarden team status");
    const bool &asJson = status.flag("--json", "Print it as JSON");
    status.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        return printStatus(*backend, asJson);
    });
    addHubCommands(team);
}

} // namespace tw::cli
