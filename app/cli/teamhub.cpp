#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/platform/streams.h"

namespace tw::cli {
namespace {

Result<Milliseconds> parseAgeOption(const OptionalText &text, std::string_view option, Milliseconds fallback)
{
    const std::optional<Milliseconds> age = text ? parseAge(*text) : fallback;
    if (!age)
        return invalidField(option, quote(*text) + " is not an age such as 12h or 7d");
    return *age;
}

void addInit(Command team)
{
    Command command = team.add("init", "Make this store a hub, with a key that signs its baselines",
                               "toolwarden team init --certificate");
    const bool &withCertificate =
        command.flag("--certificate", "Also make a certificate for HTTPS, which tokens pin");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const PublicKey key, backend->team().becomeHub(withCertificate));
        printLine("This store is a hub. Its key is " + toHex(key));
        if (const std::optional<Digest> certificate = team::certificateOfHub(invocation.folder))
            printLine("Its certificate is " + toHex(*certificate));
        printLine("Run `toolwarden serve`, and `toolwarden team invite` for each machine.");
        return exitDone;
    });
    team.add("move", "Move this hub's machines and trail to an empty PostgreSQL database",
             "toolwarden team move postgresql://toolwarden@db/toolwarden")
        .handle({"URL", 1, 1}, [](const Invocation &invocation) -> Result<int> {
            TW_ASSIGN(const auto backend, invocation.openBackend());
            TW_ASSIGN(const std::int64_t rows, backend->team().moveHub(invocation.arguments.front()));
            printLine("Moved " + counted(rows, "row") + ". The hub uses PostgreSQL from now on.");
            return exitDone;
        });
}

void addInvite(Command team)
{
    Command command = team.add("invite", "Print a token with which a machine joins",
                               "toolwarden team invite --uses 20 --for 1d")
                          .withHub();
    const auto &uses = command.option("--uses", "N", "Default: 1");
    const auto &age = command.option("--for", "AGE", "How long it can be used (default: 7d)");
    const auto &group = command.option("--group", "NAME", "The group of the machines that use it");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        team::InviteOptions options{.group = group.value_or("")};
        TW_ASSIGN(options.uses, parseCount(uses, "--uses", options.uses));
        TW_ASSIGN(options.lifetime, parseAgeOption(age, "--for", options.lifetime));
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const std::string token, backend->hub().invite(options));
        printLine(token);
        return exitDone;
    });
}

void addMachines(Command team)
{
    Command command =
        team.add("machines", "List the machines, and what needs looking into", "toolwarden team machines")
            .withHub();
    const auto &quietAfter =
        command.option("--quiet-after", "AGE", "When silence is a concern (default: 3d)");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const Milliseconds quiet,
                  parseAgeOption(quietAfter, "--quiet-after", team::usualQuietTime));
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const team::HubOverview hub, backend->hub().overview());
        Listing listing(
            asJson,
            {"MACHINE", "USER", "GROUP", "STATE", "LAST SEEN", "BASELINE", "AGENTS", "CHAIN", "CONCERNS"},
            "No machine has joined.");
        for (const Machine &each : hub.machines) {
            const Strings concerns = team::concernsAbout(each, hub.latest.version, quiet);
            listing.add(team::toJson(each, concerns),
                        {each.name, each.user, known(each.group).value_or("-"),
                         std::string(nameOf(each.state)), formatAge(each.lastSeen),
                         std::to_string(each.report.baseline), joined(each.report.agents, ","),
                         each.fault.empty() ? "sound" : "broken", joined(concerns, "; ")});
        }
        listing.print();
        return exitDone;
    });
}

void addMachineChange(Command command, Arguments arguments, const char *done,
                      Result<> (*change)(HubAdminBackend &, const Strings &))
{
    command.withHub().handle(std::move(arguments),
                             [done, change](const Invocation &invocation) -> Result<int> {
                                 TW_ASSIGN(const auto backend, invocation.openBackend());
                                 TW_TRY(change(backend->hub(), invocation.arguments));
                                 printLine(done);
                                 return exitDone;
                             });
}

void printReplay(const team::FleetReplay &replay)
{
    printLine("On the fleet's history: " + replay.describe());
    Listing listing(
        false, {"MACHINE", "USER", "DENIED", "ASKED", "ALLOWED", "UNDECIDABLE", "OF", "FOR EXAMPLE"}, "");
    for (const team::MachineReplay &each : replay.machines)
        listing.add({}, {each.machine, each.user, grouped(each.countOf(Shift::Denied)),
                         grouped(each.countOf(Shift::Asked)), grouped(each.countOf(Shift::Allowed)),
                         grouped(each.countOf(Shift::Undecidable)), grouped(each.total),
                         "id:" + std::to_string(number(each.examples.back()))});
    if (!replay.machines.empty())
        listing.print();
}

void handlePublishing(Command command, Arguments arguments,
                      std::function<Result<team::PublishOptions>(const Strings &)> optionsOf)
{
    const bool &dryRun = command.flag("--dry-run", "Replay it, and publish nothing");
    const bool &noReplay = command.flag("--no-replay", "Publish at once");
    const bool &yes = command.flag("-y,--yes", "Do not ask, even on a terminal");
    const bool &asJson = command.flag("--json", "Print the version and the replay as JSON");
    command.withHub().handle(
        std::move(arguments),
        [&, optionsOf = std::move(optionsOf)](const Invocation &invocation) -> Result<int> {
            TW_ASSIGN(const team::PublishOptions options, optionsOf(invocation.arguments));
            TW_ASSIGN(const auto backend, invocation.openBackend());
            TW_ASSIGN(const PublishedBaseline next, backend->hub().plan(options));
            TW_ASSIGN(const team::FleetReplay replay,
                      noReplay ? team::FleetReplay() : backend->hub().replayOnFleet(next));
            if (!asJson)
                printLine("Baseline " + std::to_string(next.version) + ": " + next.describe());
            if (!asJson && !noReplay)
                printReplay(replay);
            TW_ASSIGN(const team::HubOverview today, backend->hub().overview());
            if (const std::string warning = next.warningInPlaceOf(today.latest); !warning.empty())
                printWarning(warning);
            if (!dryRun && !yes && !asJson && isTerminal(standardInput) && !confirm("Publish it?"))
                return exitNo;
            TW_TRY(dryRun ? Result<>() : backend->hub().publish(next));
            if (asJson)
                printJson(json::Object{{"version", next.version},
                                       {"published", !dryRun},
                                       {"replay", noReplay ? json::Value() : toJson(replay)}});
            else if (!dryRun)
                printLine("Published. Machines take it with their next sync.");
            return exitDone;
        });
}

void addBaselineCommands(Command team)
{
    Command publish = team.add(
        "publish", "Replay the hub's rules on the fleet's history, and sign them as the next baseline",
        "toolwarden team publish --observe");
    const auto &group =
        publish.option("--group", "NAME", "For that group only; other machines keep their rules");
    const bool &observes = publish.flag("--observe", "Record what it would stop, and stop nothing");
    const auto &share = publish.option("--share", "decisions|arguments|everything",
                                       "What machines send (default: as before, at first arguments)");
    const bool &drops = publish.flag("--drop-group", "Give --group the rules for all again");
    handlePublishing(publish, {}, [&](const Strings &) -> Result<team::PublishOptions> {
        team::PublishOptions options{.group = group.value_or(""), .observes = observes, .dropsGroup = drops};
        if (drops && !group)
            return invalid("--drop-group needs --group");
        if (share) {
            TW_ASSIGN(options.sharing, parseEnum<Sharing>(*share).within("--share"));
        }
        return options;
    });
    handlePublishing(team.add("rollback", "Publish an earlier baseline again, as a new version",
                              "toolwarden team rollback 1"),
                     {"VERSION", 1, 1}, [](const Strings &words) -> Result<team::PublishOptions> {
                         TW_ASSIGN(const std::int64_t version, parseCount(words.front(), "the version", 0));
                         return team::PublishOptions{.rollsBackTo = version};
                     });
    Command list =
        team.add("baselines", "List the baselines that have been published", "toolwarden team baselines")
            .withHub();
    const bool &asJson = list.flag("--json", "Print JSON Lines, with their rules");
    list.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const std::vector<PublishedBaseline> all, backend->hub().baselines());
        Listing listing(asJson, {"VERSION", "TIME", "BY", "RULES"}, "No baseline has been published.");
        for (const PublishedBaseline &each : all)
            listing.add(json::encode(each).with("time", formatTimestamp(each.time)),
                        {std::to_string(each.version), formatClockTime(each.time, Zone::Local), each.by,
                         each.describe()});
        listing.print();
        return exitDone;
    });
}

} // namespace

void addHubCommands(Command team)
{
    addInit(team);
    addInvite(team);
    addBaselineCommands(team);
    addMachines(team);
    addMachineChange(team.add("revoke", "Refuse a machine's key, or a token, from now on",
                              "toolwarden team revoke old-laptop"),
                     {"NAME|TOKEN", 1, 1}, "Revoked.",
                     [](HubAdminBackend &hub, const Strings &words) { return hub.revoke(words[0]); });
    addMachineChange(
        team.add("group", "Put a machine in a group, or in none", "toolwarden team group build-7 ci"),
        {"NAME [GROUP]", 1, 2}, "It takes that group's rules with its next sync.",
        [](HubAdminBackend &hub, const Strings &words) {
            return hub.setGroup(words[0], words.size() > 1 ? words[1] : "");
        });
    addMachineChange(team.add("clear", "Take the flag off a machine's chain, once it is explained",
                              "toolwarden team clear laptop-3"),
                     {"NAME", 1, 1}, "Cleared.",
                     [](HubAdminBackend &hub, const Strings &words) { return hub.clearFault(words[0]); });
}

} // namespace tw::cli
