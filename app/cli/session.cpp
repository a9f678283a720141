#include "app/cli/commands.h"
#include "app/cli/entryline.h"
#include "app/cli/queries.h"
#include "app/cli/terminal.h"
#include "core/sessions/sessiontext.h"

namespace tw::cli {
namespace {

std::string_view firstLineOf(std::string_view text)
{
    return text.substr(0, text.find('\n'));
}

void addSessionList(Command session)
{
    Command command = session.add(
        "list", "List the sessions, latest first; a query finds those with a matching call or prompt",
        "toolwarden session list since:2d project:shop");
    const auto &limit =
        command.option("--limit", "N", "At most this many (default: 100, or all with --json; 0 for all)");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle({"[QUERY]", 0, Arguments::any}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const std::int64_t most, parseCount(limit, "--limit", asJson ? 0 : 100));
        TW_ASSIGN(const SessionList list, loadSessionList(invocation));
        const std::int64_t shown =
            most == 0 ? std::ssize(list.sessions) : std::min(most, std::ssize(list.sessions));
        Listing listing(
            asJson, {"SESSION", "START", "LENGTH", "AGENT", "PROJECT", "CALLS", "FINDINGS", "FIRST PROMPT"},
            invocation.arguments.empty() ? "No sessions yet. `toolwarden scan` reads your agents' histories."
                                         : "Nothing matches.");
        for (const SessionSummary &each : std::span(list.sessions).first(shown)) {
            listing.add(toJson(each),
                        {shortened(each.id, 40), formatClockTime(each.start, Zone::Local).substr(0, 16),
                         formatLength(each), each.agent.value_or("-"),
                         std::string(nameOfProject(each.project)), grouped(each.calls),
                         describeSeverities(each.unresolved),
                         shortened(firstLineOf(each.firstPrompt.value_or("")), 60)});
        }
        listing.print();
        if (!asJson && !limit && shown < std::ssize(list.sessions))
            printNote("These are the latest 100; --limit shows more.");
        return exitDone;
    });
}

void printSteps(const Story &story, const std::vector<int> &steps, const std::string &indent)
{
    for (const int index : steps) {
        const StoryStep &step = story.steps[index];
        const std::string time = formatClockTime(step.time, Zone::Local);
        const std::string lead = padded(step.row == EntryId() ? "" : std::to_string(number(step.row)), 7)
                                 + ' ' + time.substr(time.find(' ') + 1) + "  " + indent;
        if (step.kind == Kind::Prompt || step.kind == Kind::Reply) {
            std::string start = lead;
            for (const std::string_view line : splitLines(step.text))
                printLine(std::exchange(start, std::string(lead.size(), ' '))
                          + (step.kind == Kind::Prompt ? "> " : "< ") + std::string(line));
        } else if (step.type != StoryStep::Type::QuietRun) {
            const bool isUsual = step.status == Status::Ok || step.status == Status::NoResult;
            printLine(lead + "  " + (step.tool.empty() ? "" : step.tool + ' ') + shortened(step.text, 120)
                      + (isUsual ? "" : "  [" + std::string(nameOf(step.status)) + ']')
                      + (step.severity ? "  [" + std::string(nameOf(*step.severity)) + " finding]" : ""));
        }
        for (const Note &note : story.notes) {
            if (note.row == step.row)
                printLine(std::string(lead.size() + 4, ' ') + describeNote(note, Zone::Local));
        }
        printSteps(story, step.children, step.type == StoryStep::Type::QuietRun ? indent : indent + "    ");
    }
}

void addSessionShow(Command session)
{
    Command command = session.add(
        "show", "Print a session's prompts, calls and replies in order; the start of its id will do",
        "toolwarden session show 86dc90de");
    const bool &asJson = command.flag("--json", "Print its rows as JSON Lines with every field");
    command.handle({"ID", 1, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        backend->maintenance().closeAbandonedCalls();
        TW_ASSIGN(const Story story, backend->sessions().story(invocation.arguments.front()));
        if (asJson) {
            TW_TRY(backend->trail().each(story.rows, [](const Entry &row) {
                printEntry(row, true);
                return Result<>();
            }));
            return exitDone;
        }
        const SessionSummary &summary = story.summary;
        printLine(summary.id + ": " + titleOfAgent(summary.agent)
                  + (summary.project ? " in " + *summary.project : ""));
        printLine(formatClockTime(summary.start, Zone::Local) + ", " + formatLength(summary) + ", "
                  + describeCounts(summary));
        for (const Finding &finding : story.findings)
            printLine(padded(nameOf(finding.severity), 7) + finding.summary);
        printLine("");
        printSteps(story, story.top, "");
        return exitDone;
    });
}

void addSessionReport(Command session)
{
    Command command =
        session.add("report", "Write a session's story, findings and notes as one file to hand over",
                    "toolwarden session report 86dc90de --output session.html");
    const auto &output =
        command.option("--output", "FILE", "Markdown for a .md file, else HTML (default: standard output)");
    command.handle({"ID", 1, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const Story story, backend->sessions().story(invocation.arguments.front()));
        TW_TRY(backend->sessions().writeReport(story, output.value_or("-")));
        if (output.value_or("-") != "-")
            printLine("Wrote " + *output + '.');
        return exitDone;
    });
}

void addSessionClear(Command session)
{
    Command command = session.add(
        "clear", "Have rules that look back at a session forget its calls so far; this is recorded",
        "toolwarden session clear 86dc90de");
    const auto &agent =
        command.option("--agent", "ID", "In place of a session, this agent's calls that have none");
    command.handle({"ID", 0, 1}, [&](const Invocation &invocation) -> Result<int> {
        if (agent.has_value() != invocation.arguments.empty())
            return invalid("expected either a session's id or --agent");
        TW_ASSIGN(const auto backend, invocation.openBackend());
        OptionalText id;
        if (!agent) {
            TW_ASSIGN(const Story story, backend->sessions().story(invocation.arguments.front()));
            id = story.summary.id;
        }
        TW_TRY(backend->sessions().clear(id, agent));
        printLine("Cleared "
                  + (id ? "the session " + *id : "the calls of " + quote(*agent) + " that have no session")
                  + ". Counts by agent, by project and for all calls stand.");
        return exitDone;
    });
}

} // namespace

Result<SessionList> loadSessionList(const Invocation &invocation)
{
    TW_ASSIGN(const Query query, readQuery(invocation));
    TW_ASSIGN(const auto backend, invocation.openBackend());
    ProgressLine progress("Reading sessions");
    return backend->sessions().list(query, std::bind_front(&ProgressLine::show, &progress));
}

void addSessionCommands(Command root)
{
    const Command session =
        root.add("session", "See what agents did, a session at a time", "toolwarden session list").withHub();
    addSessionList(session);
    addSessionShow(session);
    addSessionReport(session);
    addSessionClear(session);
}

} // namespace tw::cli
