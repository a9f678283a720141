#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/agents/codingagent.h"
#include "core/agents/histories/historyfollower.h"
#include "core/agents/histories/importer.h"
#include "core/audit/query.h"
#include "core/platform/textreader.h"

#include <thread>

namespace tw::cli {
namespace {

Result<int> followHistories(Backend &backend, HistoryFollower follower)
{
    TW_TRY(flushOutput());
    for (std::string lastProblem;; std::this_thread::sleep_for(HistoryFollower::interval)) {
        const Result<MergeCounts> taken = backend.maintenance().follow(follower);
        const std::string problem = taken ? "" : taken.error().message;
        if (std::exchange(lastProblem, problem) != problem && !taken)
            printWarning(problem);
    }
}

void addAuditImport(Command audit)
{
    Command command = audit.add(
        "import",
        "Import agents' histories, message logs or an export; without a path, the histories that it finds",
        "toolwarden audit import ~/.claude/projects");
    const bool &asJson = command.flag("--json", "Print the counts as JSON");
    const bool &watch = command.flag("--watch", "Then take in what is added to them, until interrupted");
    command.handle({"[PATH...]", 0, Arguments::any}, [&](const Invocation &invocation) -> Result<int> {
        const Timestamp start = now() - std::chrono::seconds(1);
        const Strings paths = invocation.arguments.empty() ? invocation.setup()->historiesOf(knownAgents())
                                                           : invocation.arguments;
        if (paths.empty() && !watch)
            return invalid("expected PATH..., since no agent's history is in its usual place");
        TW_ASSIGN(const auto backend, invocation.openBackend());
        ProgressLine progress("Importing");
        TW_ASSIGN(const ImportReport report, backend->maintenance().importHistories(
                                                 paths, std::bind_front(&ProgressLine::show, &progress)));
        progress.clear();
        for (const std::string &note : report.notes())
            printError(note);
        if (asJson) {
            printJson(json::Object{{"files", report.files},
                                   {"added", report.calls.added},
                                   {"completed", report.calls.completed},
                                   {"unchanged", report.calls.unchanged},
                                   {"broken_lines", report.brokenLines},
                                   {"prompts", report.calls.prompts}});
        } else if (report.files > 0) {
            printLine(report.describe());
        }
        if (watch && !report.refusals.empty())
            printNote("Watching all the same, until interrupted.");
        if (watch)
            return followHistories(
                *backend, HistoryFollower(invocation.arguments.empty() ? allHistoryPaths() : paths, start));
        return report.refusals.empty() && report.files > 0 ? exitDone : exitError;
    });
}

Result<std::int64_t> updateIndex(Backend &backend)
{
    ProgressLine progress("Indexing");
    return backend.maintenance().index(std::bind_front(&ProgressLine::show, &progress), [&] {
        progress.clear();
        printNote("Waiting for a prune in another process.");
    });
}

Result<int> indexTrail(const Invocation &invocation)
{
    TW_ASSIGN(const auto backend, invocation.openBackend());
    TW_ASSIGN(const std::int64_t added, updateIndex(*backend));
    printLine("The search index is up to date; " + counted(added, "record") + " added.");
    return exitDone;
}

/// The checkpoint itself, or a file that holds it or the whole output of `audit verify`.
Result<Checkpoint> readCheckpoint(const std::string &given)
{
    if (!fileExists(given))
        return Checkpoint::parse(given);
    TW_ASSIGN(const std::string text, readTextFile(given, 4096));
    const std::string_view words = trimmed(text);
    return Checkpoint::parse(words.substr(words.find_last_of(" \n") + 1)).within(given);
}

void addVerify(Command audit)
{
    Command command = audit.add(
        "verify",
        "Check the hash chain and the rules, and print a checkpoint; exits 1 if either was tampered with",
        "toolwarden audit verify > checkpoint.txt");
    const auto &checkpoint = command.option("--checkpoint", "TEXT|FILE",
                                            "Also check against a checkpoint that was printed earlier");
    const bool &asJson = command.flag("--json", "Print JSON");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        std::optional<Checkpoint> expected;
        if (checkpoint) {
            TW_ASSIGN(expected, readCheckpoint(*checkpoint).within("--checkpoint"));
        }
        TW_ASSIGN(const auto backend, invocation.openBackend());
        ProgressLine progress("Verifying");
        TW_ASSIGN(const Verification outcome,
                  backend->maintenance().verify(expected, std::bind_front(&ProgressLine::show, &progress)));
        progress.clear();
        const auto &broken = outcome.firstBreak;
        if (asJson) {
            printJson(json::Object{
                {"sound", outcome.isSound()},
                {"records", outcome.end.number},
                {"pruned", outcome.pruned},
                {"checkpoint", broken ? json::Value() : outcome.end.toString()},
                {"broken_record", broken && broken->record != 0 ? broken->record : json::Value()},
                {"problem", broken              ? broken->description
                            : outcome.isSound() ? json::Value()
                                                : outcome.describe()},
                {"unrecorded_changes", outcome.unrecordedChanges},
                {"index_damaged", outcome.indexWasDamaged}});
        } else {
            printLine(outcome.describe());
            if (outcome.isSound())
                printLine("Checkpoint: " + outcome.end.toString());
            else if (!broken)
                printLine(
                    "`toolwarden policy history` lists the recorded versions, and `policy restore VERSION "
                    "--allowlists --settings` brings one back.");
        }
        return outcome.isSound() ? exitDone : exitNo;
    });
}

Result<PruneReport> pruneWithProgress(Backend &backend, const Retention &retention)
{
    ProgressLine verifying("Verifying");
    ProgressLine removing("Pruning");
    return backend.maintenance().prune(
        retention, [&](PruneStage stage, std::int64_t done, std::int64_t total) {
            if (stage == PruneStage::Waiting)
                printNote("Waiting for another process that is pruning or indexing.");
            else
                (stage == PruneStage::Verifying ? verifying : removing).show(done, total);
        });
}

void addPrune(Command audit)
{
    Command command =
        audit.add("prune", "Remove old calls for good; admin changes stay and the chain still verifies",
                  "toolwarden audit prune --older-than 90d");
    const auto &olderThan = command.option("--older-than", "AGE|DATE",
                                           "Remove calls from before this, such as 90d or 2026-01-01");
    const auto &maxSize =
        command.option("--max-size", "SIZE", "Remove the oldest calls until the database fits, such as 500M");
    const bool &force =
        command.flag("--force", "Prune even if the chain is broken, which may remove the evidence");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        if (!olderThan && !maxSize)
            return invalid("--older-than or --max-size is required");
        Retention retention{.evenIfBroken = force};
        if (olderThan) {
            TW_ASSIGN(retention.before, parseMoment(*olderThan).within("--older-than"));
        }
        if (maxSize) {
            TW_ASSIGN(retention.maxBytes, parseByteSize(*maxSize).within("--max-size"));
        }
        TW_ASSIGN(const auto backend, invocation.openBackend());
        backend->maintenance().closeAbandonedCalls();
        TW_ASSIGN(const PruneReport report, pruneWithProgress(*backend, retention));
        printLine(report.describe());
        if (report.bytesAfter > retention.maxBytes.value_or(report.bytesAfter))
            printWarning("the database is still above the limit: admin changes and the chain's digests are "
                         "never pruned");
        if (const Result<std::int64_t> indexed = report.hadIndex ? updateIndex(*backend) : 0; !indexed)
            printWarning("the search index was not built again: " + indexed.error().message);
        return exitDone;
    });
}

} // namespace

void addAuditUpkeepCommands(Command audit)
{
    addAuditImport(audit);
    audit.add("index", "Bring the search index up to date", "toolwarden audit index").handle(indexTrail);
    audit
        .add("recount", "Have rules that look back work out their counts from the trail again",
             "toolwarden audit recount")
        .handle([](const Invocation &invocation) -> Result<int> {
            TW_ASSIGN(const auto backend, invocation.openBackend());
            TW_TRY(backend->maintenance().recount());
            printLine("The next call works out the counts from the trail.");
            return exitDone;
        });
    addVerify(audit);
    addPrune(audit);
}

} // namespace tw::cli
