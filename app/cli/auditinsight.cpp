#include "app/cli/commands.h"
#include "app/cli/entryline.h"
#include "app/cli/rules.h"
#include "app/cli/terminal.h"
#include "core/insight/coverage.h"
#include "core/insight/draft/draft.h"
#include "core/insight/explain/callexplanation.h"
#include "core/insight/replay/policytests.h"
#include "core/json/write.h"

namespace tw::cli {
namespace {

Result<EntryId> parseEntryId(const std::string &text)
{
    const std::optional<std::int64_t> id = parseInteger(text);
    if (!id)
        return invalid(quote(text) + " is not a call's id, which `toolwarden audit search --json` shows");
    return EntryId(*id);
}

void printSteps(const Explanation &explanation)
{
    for (const Step &step : explanation.steps) {
        if (step.type != Step::Type::NotReached)
            printLine("  " + padded(step.label(), 8) + ' '
                      + (step.policy.empty() ? "no policy" : quote(step.policy)) + ": " + step.words);
    }
}

Result<int> explainCall(const Invocation &invocation)
{
    TW_ASSIGN(const EntryId id, parseEntryId(invocation.arguments.front()));
    TW_ASSIGN(const auto backend, invocation.openBackend());
    TW_ASSIGN(const CallExplanation explanation, backend->insight().explain(id));
    printEntry(explanation.entry, false);
    printLine("Then: " + explanation.describeRecord());
    if (explanation.then)
        printSteps(*explanation.then);
    printLine("Today: " + describeVerdict(explanation.today.decision));
    printSteps(explanation.today);
    if (explanation.isUncertain)
        printWarning(
            "a policy looks at a value that was redacted or cut, so the original may fare otherwise");
    return exitDone;
}

void addDraft(Command audit)
{
    Command command = audit.add("draft", "Print a narrow policy for a recorded call, to review and add",
                                "toolwarden audit draft 42 --action deny > draft.json");
    const auto &action =
        command.option("--action", "allow|deny|ask", "Default: deny if it is allowed today, else allow");
    command.handle({"ID", 1, 1}, [&](const Invocation &invocation) -> Result<int> {
        std::optional<Action> chosen;
        if (action) {
            TW_ASSIGN(chosen, parseEnum<Action>(*action).within("--action"));
        }
        TW_ASSIGN(const EntryId id, parseEntryId(invocation.arguments.front()));
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const Draft draft, backend->insight().draft(id, chosen));
        printJsonText(json::writeIndented(toJson(draft.policy)));
        if (!draft.caveats.empty())
            printWarning(draft.warning());
        return exitDone;
    });
}

void addSaveTests(Command audit)
{
    Command command = audit.add("save-tests", "Save the matching calls as a file for `policy test`",
                                "toolwarden audit save-tests decision:deny --output tests.jsonl");
    const auto &output = command.option("-o,--output", "FILE", "Default: standard output");
    const auto &limit = command.option("--limit", "N", "Only the newest so many (default: 100; 0 for all)");
    command.handle({"[QUERY]", 0, Arguments::any}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const std::int64_t rows, parseCount(limit, "--limit", 100));
        TW_ASSIGN(const Query query, parseQuery(joined(invocation.arguments, " ")).within("in the search"));
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const Changes found, backend->trail().latest(query, rows == 0 ? Range::unlimited : rows));
        TW_ASSIGN(const SavedTests saved, backend->insight().saveTests(found.matching, output.value_or("-")));
        printNote(saved.describe(output.value_or("standard output")));
        return exitDone;
    });
}

void addCoverage(Command audit)
{
    Command command = audit.add(
        "coverage", "List the calls in connected agents' histories that no hook decided; exits 1 if any",
        "toolwarden audit coverage --since 7d");
    const auto &only = command.option("--agent", "A", "Only this coding agent");
    const PeriodOptions period(command);
    const bool &asJson = command.flag("--json", "Print the calls as JSON Lines");
    command.handle([&, period](const Invocation &invocation) -> Result<int> {
        std::vector<const CodingAgent *> wanted(codingAgents().begin(), codingAgents().end());
        if (only) {
            TW_ASSIGN(const CodingAgent *agent, findCodingAgent(*only).within("--agent"));
            wanted = {agent};
        }
        TW_ASSIGN(const TimeSpan times, period.read());
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const std::vector<Coverage> agents, backend->insight().coverage(wanted, times));
        const std::vector<EntryId> undecided = undecidedCalls(agents);
        TW_TRY(backend->trail().each(undecided, [&](const Entry &entry) {
            printEntry(entry, asJson);
            return Result<>();
        }));
        for (const Coverage &coverage : agents)
            (asJson ? printNote
                    : printLine)(coverage.agent->about.id + ": " + coverage.describe(Zone::Local));
        if (agents.empty())
            printNote((only ? *only + " has never" : "No agent has")
                      + std::string(" been connected; see `toolwarden connect --help`."));
        return undecided.empty() ? exitDone : exitNo;
    });
}

} // namespace

void addAuditInsightCommands(Command audit)
{
    audit
        .add("why", "Show how a recorded call was decided, and how it would be today",
             "toolwarden audit why 42")
        .handle({"ID", 1, 1}, explainCall);
    addDraft(audit);
    addSaveTests(audit);
    addCoverage(audit);
}

} // namespace tw::cli
