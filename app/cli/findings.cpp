#include "app/cli/commands.h"
#include "app/cli/queries.h"
#include "app/cli/terminal.h"
#include "core/sessions/sessiontext.h"

namespace tw::cli {
namespace {

bool isOpen(const Finding &finding)
{
    return finding.state() == ReviewState::Open;
}

void printFindings(std::span<const Finding> findings, bool asJson, const std::string &whenEmpty)
{
    Listing listing(asJson, {"ID", "SEVERITY", "STATE", "TIME", "SESSION", "FINDING"}, whenEmpty);
    for (const Finding &each : findings)
        listing.add(toJson(each),
                    {each.id, std::string(nameOf(each.severity)), std::string(nameOf(each.state())),
                     formatClockTime(each.time, Zone::Local).substr(0, 16),
                     shortened(each.session.value_or("-"), 40), each.summary});
    listing.print();
}

void addReview(Command findings)
{
    Command command =
        findings.add("review", "Mark a finding as expected or as an incident",
                     "toolwarden findings review 3f9c2a7d41be --as expected --note 'A test key'");
    const auto &as = command.option("--as", "expected|incident|open", "What it is; open takes a review back");
    const auto &note = command.option("--note", "TEXT", "Why");
    const bool &asJson = command.flag("--json", "Print the finding as JSON");
    command.handle({"ID", 1, 1}, [&](const Invocation &invocation) -> Result<int> {
        if (!as)
            return invalid("--as is required");
        TW_ASSIGN(const ReviewState state, parseEnum<ReviewState>(*as).within("--as"));
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(Finding finding, backend->sessions().finding(invocation.arguments.front()));
        TW_TRY(backend->sessions().review(finding, state, note.value_or("")));
        TW_ASSIGN(finding, backend->sessions().finding(finding.id));
        if (asJson)
            printJson(toJson(finding));
        else
            printLines(finding.summary + ".\n" + describeNote(*finding.review, Zone::Local));
        return exitDone;
    });
}

void addScan(Command root)
{
    Command command =
        root.add("scan", "Import every agent's history and sum up the findings; it changes no rule or config",
                 "toolwarden scan");
    const bool &asJson = command.flag("--json", "Print the counts as JSON");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        ProgressLine progress("Scanning");
        TW_ASSIGN(ScanReport report,
                  backend->sessions().scan(std::bind_front(&ProgressLine::show, &progress)));
        progress.clear();
        const ImportReport &imported = report.imported;
        for (const std::string &note : imported.notes())
            printWarning(note);
        std::vector<Finding> &findings = report.all.findings;
        if (asJson) {
            json::Object counts{{"files", imported.files},
                                {"files_unchanged", imported.filesUnchanged},
                                {"added", imported.calls.added},
                                {"prompts", imported.calls.prompts},
                                {"sessions", std::ssize(report.all.sessions)},
                                {"findings", std::ssize(findings)}};
            for (const Severity severity : {Severity::High, Severity::Medium, Severity::Low})
                counts.push_back(
                    {std::string(nameOf(severity)), std::ranges::count_if(findings, [&](const Finding &each) {
                         return isOpen(each) && each.severity == severity;
                     })});
            printJson(counts);
            return exitDone;
        }
        printLine(imported.files > 0            ? imported.describe()
                  : imported.filesUnchanged > 0 ? "The histories hold nothing new."
                                                : "No agent's history is in its usual place; `toolwarden "
                                                  "audit import PATH` reads one from elsewhere.");
        printLine(report.describe());
        constexpr std::size_t mostShown = 10;
        std::erase_if(findings, std::not_fn(&Finding::deservesAttention));
        if (!findings.empty()) {
            printLine("");
            printFindings(std::span(findings).first(std::min(findings.size(), mostShown)), false, "");
        }
        printLines(
            "\n`toolwarden findings` lists all, and `toolwarden session show ID` tells a session's story.\n"
            "`toolwarden setup` connects your agents and adds the recommended rules.");
        return exitDone;
    });
}

} // namespace

void addFindingCommands(Command root)
{
    Command command =
        root.add("findings", "List what deserves a look, worst first; exits 1 if any finding is open",
                 "toolwarden findings since:7d")
            .withHub();
    const bool &all = command.flag("--all", "Also show those that are low or marked as expected");
    const auto &least =
        command.option("--severity", "low|medium|high", "Only those of at least this severity");
    const bool &asJson = command.flag("--json", "Print JSON Lines, with the low and the expected ones too");
    addReview(command);
    command.handle({"[QUERY]", 0, Arguments::any}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const Severity floor, parseEnum<Severity>(least.value_or("low")).within("--severity"));
        TW_ASSIGN(SessionList list, loadSessionList(invocation));
        std::erase_if(list.findings, [&](const Finding &each) { return each.severity < floor; });
        const bool hasOpen = std::ranges::any_of(list.findings, isOpen);
        const std::size_t folded =
            all || asJson || least ? 0
                                   : std::erase_if(list.findings, std::not_fn(&Finding::deservesAttention));
        printFindings(list.findings, asJson, folded > 0 ? "Nothing serious is open." : "No findings.");
        if (folded > 0)
            printLine(counted(std::int64_t(folded), "more is", "more are")
                      + " low or expected; --all shows them.");
        return hasOpen ? exitNo : exitDone;
    });
    addScan(root);
}

void addAuditNoteCommand(Command audit)
{
    audit
        .add("note", "Put a note on a row; sessions and reports show it",
             "toolwarden audit note 1 'Agreed with the team'")
        .handle({"ID TEXT", 2, Arguments::any}, [](const Invocation &invocation) -> Result<int> {
            const std::optional<std::int64_t> row = parseInteger(invocation.arguments.front());
            if (!row)
                return invalid(quote(invocation.arguments.front()) + " is not the number of a row");
            TW_ASSIGN(const auto backend, invocation.openBackend());
            TW_TRY(backend->sessions().addNote(EntryId(*row),
                                               joined(std::span(invocation.arguments).subspan(1), " ")));
            printLine("Noted on row " + std::to_string(*row) + '.');
            return exitDone;
        });
}

} // namespace tw::cli
