#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/skills/skillrun.h"

#include "core/base/unicode.h"
#include "core/platform/child.h"
#include "core/platform/streams.h"

namespace tw::cli {
namespace {

/// Ctrl-C answers no to a question, and stops a command, instead of ending this process.
Supervision terminalSupervision()
{
    catchInterruptions();
    return {printStreamed, wasInterrupted};
}

void printPlan(const SkillPlan &plan)
{
    for (const auto &[name, value] : plan.facts()) {
        for (std::string label = name + ':'; const std::string_view line : splitLines(value))
            printLine(padded(std::exchange(label, {}), 14).append(line));
    }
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
    printLine("Effects: " + plan.effectsOf(command.text));
    return !wasInterrupted() && confirm("Run it?") && !wasInterrupted();
}

/// With no command to ask about, a person would otherwise have no say after seeing the plan. A script that
/// gives no answer has said what it wants with its command.
bool goesOnWithoutCommands()
{
    if (isTerminal(standardInput))
        return confirm("Go on?");
    Readiness input{standardInput};
    return !waitForAny({&input, 1}, Milliseconds(100)) || !input.hasData || confirm("Go on?", true);
}

using Planner = std::function<Result<SkillPlan>(Backend &, const Strings &words, const Supervision &)>;

void handlePlan(Command command, Arguments arguments, Planner planner)
{
    command.handle(
        std::move(arguments), [planner = std::move(planner)](const Invocation &invocation) -> Result<int> {
            TW_ASSIGN(const auto backend, invocation.openBackend());
            const Supervision supervision = terminalSupervision();
            TW_ASSIGN(const SkillPlan plan, planner(*backend, invocation.arguments, supervision));
            printPlan(plan);
            const bool isReview = plan.isReview() && invocation.arguments.front() == plan.manifest.name;
            if (plan.commands.empty()
                && !(isReview ? confirm("Consent to this skill?") : goesOnWithoutCommands()))
                return exitNo;
            TW_ASSIGN(const SkillResult result,
                      backend->skills().run(plan, std::bind_front(askAbout, std::cref(plan)), supervision));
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
               [&folder, planner = std::move(planner)](Backend &backend, const Strings &words,
                                                       const Supervision &supervision) -> Result<SkillPlan> {
                   TW_ASSIGN(const KnownSkill skill, backend.skills().locate(words.front(), folder));
                   return planner(skill, words, supervision);
               });
}

void addSkillList(Command skill)
{
    Command command = skill.add("list", "List the skills on record, on disk and in the audit trail",
                                "toolwarden skill list --json");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const std::vector<KnownSkill> skills, backend->skills().survey());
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
               [&folder](Backend &backend, const Strings &words, const Supervision &supervision) {
                   return backend.skills().planInstall(words.front(), skillsFolderFor(folder.value_or("")),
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
