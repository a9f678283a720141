#include "app/cli/commands.h"
#include "app/cli/entryline.h"
#include "app/cli/queries.h"
#include "app/cli/terminal.h"
#include "core/platform/streams.h"

namespace tw::cli {
namespace {

const Arguments queryWords{"[QUERY]", 0, Arguments::any};

struct OpenSearch {
    Query query;
    std::unique_ptr<Backend> backend;
};

Result<OpenSearch> openSearch(const Invocation &invocation)
{
    TW_ASSIGN(Query query, readQuery(invocation));
    TW_ASSIGN(auto backend, invocation.openBackend());
    backend->maintenance().closeAbandonedCalls();
    return OpenSearch{std::move(query), std::move(backend)};
}

Synopsis::Terms describeSearchFields()
{
    Synopsis::Terms terms;
    for (const SearchField &field : searchFields)
        terms.emplace_back(std::string(field.name) + ':',
                           std::string(field.help)
                               + (field.values.empty() ? "" : " (" + joined(field.values, ", ") + ')'));
    return terms;
}

void addSearch(Command audit)
{
    Command command = audit.add("search", "Search the calls, newest first",
                                "toolwarden audit search '.env since:7d NOT tool:Read'");
    command.describe("Fields", describeSearchFields());
    const auto &limit = command.option("--limit", "N", "At most this many rows (default: 100; 0 for all)");
    const bool &count = command.flag("--count", "Print only the number of all matches");
    const bool &asJson = command.flag("--json", "Print JSON Lines with every field");
    command.handle(queryWords, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const std::int64_t rows, parseCount(limit, "--limit", 100));
        TW_ASSIGN(OpenSearch open, openSearch(invocation));
        TrailBackend &search = open.backend->trail();
        if (count) {
            TW_ASSIGN(const std::int64_t matches, search.count(open.query));
            printLine(std::to_string(matches));
            return exitDone;
        }
        std::int64_t printed = 0;
        TW_ASSIGN(const Changes found,
                  search.find(open.query, {.limit = rows == 0 ? Range::unlimited : rows}));
        TW_TRY(search.each(found.matching, [&](const Entry &entry) {
            printEntry(entry, asJson);
            return ++printed % 1000 == 0 ? flushOutput() : Result<>();
        }));
        if (!asJson && printed == 0)
            printNote("Nothing matches.");
        else if (!asJson && !limit && printed == rows)
            printNote("These are the newest 100; --limit shows more.");
        return exitDone;
    });
}

/// Sleeps for a moment. False once the reader of standard output has gone.
bool waitWhileRead()
{
    Readiness output{standardOutput, Readiness::For::HangUp};
    return !waitForAny({&output, 1}, Milliseconds(50));
}

void addTail(Command audit)
{
    Command command = audit.add("tail", "Print calls as they start and as they end, until interrupted",
                                "toolwarden audit tail decision:deny");
    const auto &last = command.option("--last", "N", "Begin with this many earlier calls (default: 10)");
    const bool &asJson =
        command.flag("--json", "Print JSON Lines; a call that changes is printed again under the same id");
    command.handle(queryWords, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const std::int64_t earlier, parseCount(last, "--last", 10));
        TW_ASSIGN(OpenSearch open, openSearch(invocation));
        TrailBackend &search = open.backend->trail();
        const auto print = [&](const Entry &entry) {
            printEntry(entry, asJson);
            return Result<>();
        };
        TW_ASSIGN(Changes changes, search.latest(open.query, earlier));
        for (;;) {
            TW_TRY(search.each(changes.matching, print));
            TW_TRY(flushOutput());
            if (changes.matching.empty() && changes.others.empty() && !waitWhileRead())
                return exitDone;
            open.backend->maintenance().closeAbandonedCalls();
            TW_ASSIGN(changes, search.changesAfter(changes.upTo, open.query, 5000));
        }
    });
}

void addAuditExport(Command audit)
{
    Command command = audit.add("export", "Write every match, oldest first, as JSON Lines or CSV",
                                "toolwarden audit export 'status:error' --output failures.csv");
    const auto &format =
        command.option("--format", "jsonl|csv|json", "Default: csv for a .csv file, else jsonl");
    const auto &output = command.option("--output", "FILE", "Default: standard output");
    command.handle(queryWords, [&](const Invocation &invocation) -> Result<int> {
        const std::string path = output.value_or("-");
        TW_ASSIGN(const ExportFormat chosen,
                  format ? parseEnum<ExportFormat>(*format).within("--format") : exportFormatFor(path));
        TW_ASSIGN(OpenSearch open, openSearch(invocation));
        ProgressLine progress("Exporting");
        TW_ASSIGN(const Changes found, open.backend->trail().find(open.query, {.order = Order::OldestFirst}));
        TW_ASSIGN(const std::int64_t rows, open.backend->maintenance().exportEntries(
                                               found.matching, chosen, path, [&](std::int64_t done) {
                                                   if (path != "-")
                                                       progress.show(done);
                                               }));
        progress.clear();
        if (path != "-")
            printLine("Exported " + counted(rows, "row") + " to " + path + '.');
        return exitDone;
    });
}

} // namespace

Result<Query> readQuery(const Invocation &invocation)
{
    TW_ASSIGN(Query query, parseQuery(joined(invocation.arguments, " ")).within("in the search"));
    if (!query.hint.empty())
        printWarning(query.hint);
    return query;
}

void addAuditReadCommands(Command audit)
{
    addSearch(audit);
    addTail(audit);
    addAuditExport(audit);
}

} // namespace tw::cli
