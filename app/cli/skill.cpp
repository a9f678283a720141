#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/skills/skillrun.h"

#include "core/text/unicode.h"

#include <poll.h>

#include <csignal>

namespace tw::cli {
namespace {

volatile std::sig_atomic_t wasInterrupted = 0;

/// Ctrl-C answers no to a question, and stops a command, instead of ending this process.
Supervision terminalSupervision()
{
    struct sigaction action {};
    action.sa_handler = [](int) { wasInterrupted = 1; };
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
        ::sigaction(signal, &action, nullptr);
    return {printStreamed, [] { return wasInterrupted != 0; }};
}

void printPlan(const SkillPlan &plan)
{
    for (const auto &[name, value] : plan.facts())
        printLine(padded(name + ':', 14).append(value));
    if (!plan.changes.empty())
        printLines("\nChanges:\n" + plan.changes);
    else if (plan.phase == SkillPhase::Update)
        printLine("No file has changed.");
    else if (!plan.files.empty())
        printLines("\nFiles:\n" + listingOf(plan.files));
}

bool askAbout(const SkillPlan &plan, std::int64_t index)
{
    const SkillCommand &command = plan.commands.at(index);
    printLine("");
    printLine("Command " + grouped(index + 1) + " of " + grouped(std::ssize(plan.commands))
              + (command.description.empty() ? "" : ": " + command.description));
    // Each line is marked, so that a command cannot pass part of itself off as this program's words.
    for (const std::string_view line : splitLines(command.text))
        printLines("  | " + visibleCommand(line));
    return wasInterrupted == 0 && confirm("Run it?") && wasInterrupted == 0;
}

/// With no command to ask about, a person would otherwise have no say after seeing the plan. A script that
/// gives no answer has said what it wants with its command.
bool goesOnWithoutCommands()
{
    if (::isatty(STDIN_FILENO) != 0)
        return confirm("Go on?");
    pollfd input{STDIN_FILENO, POLLIN, 0};
    return ::poll(&input, 1, 100) <= 0 || (input.revents & POLLIN) == 0 || confirm("Go on?", true);
}

using Planner = std::function<Result<SkillPlan>(Store &, const Strings &words, const Supervision &)>;

void handlePlan(Command command, Arguments arguments, Planner planner)
{
    command.handle(
        std::move(arguments), [planner = std::move(planner)](const Invocation &invocation) -> Result<int> {
            TW_ASSIGN(Store store, invocation.openStore());
            recoverSkills(store);
            const Supervision supervision = terminalSupervision();
            TW_ASSIGN(const SkillPlan plan, planner(store, invocation.arguments, supervision));
            printPlan(plan);
            const bool isReview = plan.isReview() && invocation.arguments.front() == plan.manifest.name;
            if (plan.commands.empty()
                && !(isReview ? confirm("Consent to this skill?") : goesOnWithoutCommands()))
                return exitNo;
            TW_ASSIGN(
                const SkillResult result,
                runSkillPlan(store, plan,
                             {Invocation::actor(), std::bind_front(askAbout, std::cref(plan)), supervision}));
            printLine(result.summary);
            return result.isComplete ? exitDone : exitNo;
        });
}

using SkillPlanner =
    std::function<Result<SkillPlan>(const KnownSkill &, const Strings &words, const Supervision &)>;

void handleNamed(Command command, Arguments arguments, SkillPlanner planner)
{
    const auto &folder =
        command.option("--in", "AGENT|DIR", "Its skills folder, if several have a skill of that name");
    handlePlan(command, std::move(arguments),
               [&folder, planner = std::move(planner)](Store &store, const Strings &words,
                                                       const Supervision &supervision) -> Result<SkillPlan> {
                   TW_ASSIGN(const KnownSkill skill, locateSkill(store, words.front(), folder));
                   return planner(skill, words, supervision);
               });
}

void addSkillList(Command skill)
{
    Command command = skill.add("list", "List the skills on record, on disk and in the audit trail",
                                "toolwarden skill list --json");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(Store store, invocation.openStore());
        recoverSkills(store);
        TW_ASSIGN(const std::vector<KnownSkill> skills, surveySkills(store));
        Listing listing(asJson, {"SKILL", "STATE", "CONSENT", "CALLS", "FOLDER", "NOTE"},
                        "There are no skills.");
        for (const KnownSkill &each : skills)
            listing.add(toJson(each),
                        {each.name, std::string(nameOf(each.state())),
                         each.record ? each.record->consentedBy + ", "
                                           + formatClockTime(each.record->consentedAt, Zone::Local)
                                     : "-",
                         grouped(each.calls), each.path, each.warning()});
        listing.print();
        return exitDone;
    });
}

} // namespace

void addSkillCommands(Command root)
{
    Command skill =
        root.add("skill", "Install skills, with consent for each of their commands", "toolwarden skill list");
    Command install =
        skill.add("install", "Show a skill, copy it, and ask about each of its install commands",
                  "toolwarden skill install ./pdf-tools --in claude");
    const auto &folder = install.option("--in", "AGENT|DIR", "The skills folder (default: ~/.agent/skills)");
    handlePlan(install, {"DIR|URL[#FOLDER]", 1, 1},
               [&folder](Store &store, const Strings &words, const Supervision &supervision) {
                   return SkillPlan::install(store, words.front(), skillsFolderFor(folder.value_or("")),
                                             supervision);
               });
    handleNamed(skill.add("update", "Show what has changed at the source, and take it",
                          "toolwarden skill update pdf-tools"),
                {"NAME [DIR|URL]", 1, 2},
                [](const KnownSkill &known, const Strings &words, const Supervision &supervision) {
                    return SkillPlan::update(known, words.size() > 1 ? words.back() : "", supervision);
                });
    handleNamed(skill.add("resume", "Go on with a run that stopped", "toolwarden skill resume pdf-tools"),
                {"NAME", 1, 1}, [](const KnownSkill &known, const Strings &, const Supervision &supervision) {
                    return SkillPlan::resume(known, supervision);
                });
    handleNamed(skill.add("review", "Show a skill that is on disk, and consent to its files as they are",
                          "toolwarden skill review pdf-tools"),
                {"NAME", 1, 1}, [](const KnownSkill &known, const Strings &, const Supervision &) {
                    return SkillPlan::review(known);
                });
    Command remove = skill.add("remove", "Ask about each uninstall command, then delete the folder",
                               "toolwarden skill remove pdf-tools");
    const bool &filesOnly = remove.flag("--files-only", "Run none of its commands");
    handleNamed(remove, {"NAME", 1, 1},
                [&filesOnly](const KnownSkill &known, const Strings &, const Supervision &) {
                    return SkillPlan::remove(known, !filesOnly);
                });
    addSkillList(skill);
}

} // namespace tw::cli
