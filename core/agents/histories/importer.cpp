#include "core/agents/histories/importer.h"

#include "core/agents/histories/historyfile.h"
#include "core/base/channel.h"
#include "core/store/rules/rulestore.h"
#include "core/store/store.h"
#include "core/store/trail/bulkwriter.h"
#include "core/store/trail/fallbacklog.h"

#include <thread>

#include <QScopeGuard>

namespace tw {
namespace {

constexpr std::size_t maxNotes = 20;
// A batch holds the write lock, so it is kept short enough that a live call hardly notices.
constexpr std::size_t callsPerBatch = 1000;
constexpr std::size_t bytesPerBatch = std::size_t(4) << 20;

struct Batch {
    std::vector<ImportedCall> calls;
    std::int64_t bytesRead = 0;
    ImportMarks::ByPath finished; ///< The files whose last rows are in this batch or before it.
};

std::vector<FoundHistory> listFiles(const Strings &paths, ImportReport &report)
{
    std::vector<FoundHistory> files;
    for (const std::string &path : paths) {
        const Result<std::vector<FoundHistory>> found = findHistories(path);
        if (found && !found->empty())
            files.insert(files.end(), found->begin(), found->end());
        else
            report.refusals.push_back(path + ": "
                                      + (found ? std::string(emptyFolderCause) : found.error().message));
    }
    return files;
}

/// Parses and scrubs on a thread of its own, while the caller's thread writes.
class HistoryParser {
public:
    HistoryParser(const Settings &settings, Channel<Batch> &batches, ImportReport &report,
                  std::stop_token stop)
        : m_scrubber(settings)
        , m_batches(batches)
        , m_report(report)
        , m_stop(std::move(stop))
    {
    }

    void run(const std::vector<FoundHistory> &files)
    {
        for (const FoundHistory &file : files) {
            HistoryFile history(file.path, m_scrubber, std::bind_front(&HistoryParser::add, this), false);
            const Result<> read = readFile(history, file.path).within(file.path);
            if (!m_wanted)
                break;
            if (!read)
                (file.named ? m_report.refusals : m_report.skipped).push_back(read.error().message);
            m_report.files += read ? 1 : 0;
            // A file that is no history stays none until it changes, unlike one that could not be opened.
            if (file.inode != 0 && (read || read.error().code == ErrorCode::Invalid))
                m_batch.finished[file.path] = markOf(file, history, m_scrubber);
            m_bytesBefore += file.size;
        }
        flush();
        m_batches.close();
    }

private:
    Result<> readFile(HistoryFile &file, const std::string &path)
    {
        const std::int64_t callsBefore = m_callCount;
        TW_TRY(file.read([this](std::int64_t bytes) {
            m_batch.bytesRead = m_bytesBefore + bytes;
            return m_wanted = m_wanted && !m_stop.stop_requested();
        }));
        m_report.filesWithoutCalls += m_callCount == callsBefore ? 1 : 0;
        m_report.brokenLines += file.brokenCount();
        for (const std::string &note : file.brokenNotes()) {
            if (m_report.brokenLineNotes.size() < maxNotes)
                m_report.brokenLineNotes.push_back(std::string(path).append(": ").append(note));
        }
        return {};
    }

    void add(ImportedCall call)
    {
        m_callCount += isSessionEvent(call.entry.kind) ? 0 : 1;
        const Entry &entry = call.entry;
        m_batchBytes += (entry.input ? entry.input->text.size() : 0)
                        + (entry.result ? entry.result->text.size() : 0)
                        + (entry.error ? entry.error->size() : 0);
        m_batch.calls.reserve(callsPerBatch);
        m_batch.calls.push_back(std::move(call));
        if (m_batch.calls.size() >= callsPerBatch || m_batchBytes >= bytesPerBatch)
            flush();
    }

    void flush()
    {
        m_batchBytes = 0;
        if (!m_batch.calls.empty() || !m_batch.finished.empty())
            m_wanted &= m_batches.push(std::exchange(m_batch, {.bytesRead = m_batch.bytesRead}));
    }

    const Scrubber m_scrubber;
    Channel<Batch> &m_batches;
    ImportReport &m_report;
    const std::stop_token m_stop;
    Batch m_batch;
    std::size_t m_batchBytes = 0;
    std::int64_t m_bytesBefore = 0;
    std::int64_t m_callCount = 0;
    bool m_wanted = true;
};

} // namespace

std::string ImportReport::describe() const
{
    std::string text = "Imported " + counted(calls.added, "call")
                       + (calls.prompts > 0 ? " and " + counted(calls.prompts, "prompt") : "") + " from "
                       + counted(files, "file");
    if (calls.completed > 0)
        text += "; completed " + grouped(calls.completed) + " already there";
    if (calls.unchanged > 0)
        text += "; " + counted(calls.unchanged, "was", "were") + " already there";
    if (filesWithoutCalls > 0)
        text += "; " + counted(filesWithoutCalls, "history", "histories") + " held no tool call";
    if (brokenLines > 0)
        text += "; " + counted(brokenLines, "broken line") + " left out";
    if (!skipped.empty())
        text += "; " + counted(std::ssize(skipped), "file") + " skipped";
    return text + '.';
}

Strings ImportReport::notes() const
{
    Strings lines = refusals;
    lines.insert(lines.end(), skipped.begin(), skipped.end());
    lines.insert(lines.end(), brokenLineNotes.begin(), brokenLineNotes.end());
    if (const std::int64_t more = brokenLines - std::ssize(brokenLineNotes); more > 0)
        lines.push_back("and " + counted(more, "more broken line"));
    return lines;
}

Result<ImportReport> importHistories(Store &store, const Strings &paths, const ImportProgress &progress,
                                     Reread reread)
{
    TW_ASSIGN(const Rules rules, RuleStore(store).load());
    ImportReport report;
    std::vector<FoundHistory> files = listFiles(paths, report);
    if (reread == Reread::OnlyChanged) {
        TW_ASSIGN(const ImportMarks::ByPath marks, ImportMarks(store).all());
        const Scrubber scrubber(rules.settingsInForce());
        report.filesUnchanged = std::int64_t(std::erase_if(files, [&](const FoundHistory &file) {
            const auto mark = marks.find(file.path);
            return mark != marks.end() && isUnchanged(file, mark->second, scrubber);
        }));
    }
    std::int64_t totalBytes = 0;
    for (const FoundHistory &file : files)
        totalBytes += file.size;

    const std::stop_token stop = store.stopToken();
    MergeCounts counts;
    {
        BulkWriter writer(store);
        Channel<Batch> batches(2);
        HistoryParser parser(rules.settings, batches, report, stop);
        const std::jthread parsing([&] { parser.run(files); });
        const auto stopParsing = qScopeGuard([&] { batches.close(); });
        while (std::optional<Batch> batch = batches.pop()) {
            TW_TRY(writer.write(batch->calls));
            TW_TRY(ImportMarks(store).set(batch->finished));
            if (progress)
                progress(std::min(batch->bytesRead, totalBytes), totalBytes);
        }
        counts = writer.counts();
    }
    if (stop.stop_requested())
        return cancelled();
    report.calls = counts;
    return report;
}

Result<std::int64_t> importFallbacks(Store &store)
{
    const FallbackLog log(store.folder());
    std::int64_t added = 0;
    for (bool isCleared = log.size() == 0; !isCleared;) {
        const std::int64_t size = log.size();
        TW_ASSIGN(const ImportReport report, importHistories(store, {log.path()}));
        if (!report.refusals.empty())
            return invalid(report.refusals.front());
        added += report.calls.added;
        // An import does not wait for the disk, and this commit does.
        TW_TRY(store.checkWritable());
        TW_ASSIGN(isCleared, log.clearIfSizeIs(size));
    }
    return added;
}

} // namespace tw
