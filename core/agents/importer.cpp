#include "core/agents/importer.h"

#include "core/agents/historyformat.h"
#include "core/base/channel.h"
#include "core/json/parse.h"
#include "core/store/bulkwriter.h"
#include "core/store/rulestore.h"
#include "core/text/textreader.h"

#include <filesystem>
#include <thread>

namespace tw {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxLineBytes = 2 * maxCallBytes;
constexpr std::size_t maxNotes = 20;
// A batch holds the write lock, so it is kept short enough that a live call hardly notices.
constexpr std::size_t callsPerBatch = 1000;
constexpr std::size_t bytesPerBatch = std::size_t(4) << 20;

struct HistoryFile {
    std::string path;
    bool named; ///< As opposed to found in a folder.
    std::int64_t size;
};

struct Batch {
    std::vector<ImportedCall> calls;
    std::int64_t bytesRead = 0;
};

std::vector<HistoryFile> listFiles(const Strings &paths, ImportReport &report)
{
    std::vector<HistoryFile> files;
    const auto add = [&](const fs::path &path, bool named) {
        std::error_code noSize;
        const auto size = fs::file_size(path, noSize);
        files.push_back({path.string(), named, noSize ? 0 : std::int64_t(size)});
    };
    for (const std::string &path : paths) {
        std::error_code error;
        if (!fs::is_directory(path, error)) {
            add(path, true);
            continue;
        }
        const auto first = std::ssize(files);
        for (fs::recursive_directory_iterator it(path, fs::directory_options::skip_permission_denied, error),
             end;
             !error && it != end; it.increment(error)) {
            std::error_code unreadable;
            if (lowered(it->path().extension().string()) == ".jsonl" && it->is_regular_file(unreadable))
                add(it->path(), false);
        }
        std::ranges::sort(files.begin() + first, files.end(), {}, &HistoryFile::path);
        if (error || std::ssize(files) == first)
            report.refusals.push_back(path + ": "
                                      + (error ? error.message() : "the folder holds no .jsonl files"));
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

    void run(const std::vector<HistoryFile> &files)
    {
        for (const HistoryFile &file : files) {
            const Result<> read = readFile(file.path).within(file.path);
            if (!m_wanted)
                break;
            if (read)
                ++m_report.files;
            else
                (file.named ? m_report.refusals : m_report.skipped).push_back(read.error().message);
            m_bytesBefore += file.size;
        }
        flush();
        m_batches.close();
    }

private:
    Result<> readFile(const std::string &path)
    {
        TW_ASSIGN(TextReader text, TextReader::open(path));
        std::unique_ptr<HistoryReader> reader;
        std::int64_t broken = 0;
        Strings notes;
        while ((m_wanted = m_wanted && !m_stop.stop_requested())) {
            TW_ASSIGN(const auto line, text.readLine(maxLineBytes));
            if (!line)
                break;
            m_batch.bytesRead = m_bytesBefore + text.bytesRead();
            if (const Result<> read = readLine(*line, reader); !read && ++broken <= std::int64_t(maxNotes))
                notes.push_back("line " + std::to_string(text.lineNumber()) + ": " + read.error().message);
        }
        if (!reader)
            return invalid(broken == 0 ? "the file is empty"
                                       : "not a Claude Code transcript or Toolwarden's JSON Lines ("
                                             + notes.front() + ')');
        reader->finish();
        m_report.brokenLines += broken;
        for (std::string &note : notes) {
            m_scrubber.scrub(note);
            if (m_report.brokenLineNotes.size() < maxNotes)
                m_report.brokenLineNotes.push_back(std::string(path).append(": ").append(note));
        }
        return {};
    }

    Result<> readLine(const TextReader::Line &line, std::unique_ptr<HistoryReader> &reader)
    {
        if (line.tooLong)
            return fail(ErrorCode::TooLarge,
                        "is longer than the limit of " + formatBytes(std::int64_t(maxLineBytes)));
        if (trimmed(line.text).empty())
            return {};
        if (!reader && trimmed(line.text).starts_with('['))
            return invalid("starts a JSON array, but a history has one record a line");
        TW_ASSIGN(json::Value record, json::parseStored(line.text));
        for (const HistoryFormat &format : {claudeHistoryFormat(), toolwardenHistoryFormat()}) {
            if (!reader && format.recognises(record))
                reader = format.makeReader(m_scrubber, [this](ImportedCall call) { add(std::move(call)); });
        }
        return reader ? reader->read(std::move(record)) : invalid("is not a record of a known history");
    }

    void add(ImportedCall call)
    {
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
        if (!m_batch.calls.empty())
            m_wanted &= m_batches.push(std::exchange(m_batch, {.bytesRead = m_batch.bytesRead}));
    }

    const Scrubber m_scrubber;
    Channel<Batch> &m_batches;
    ImportReport &m_report;
    const std::stop_token m_stop;
    Batch m_batch;
    std::size_t m_batchBytes = 0;
    std::int64_t m_bytesBefore = 0;
    bool m_wanted = true;
};

} // namespace

std::string ImportReport::describe() const
{
    std::string text = "Imported " + counted(calls.added, "call") + " from " + counted(files, "file");
    if (calls.completed > 0)
        text += "; completed " + grouped(calls.completed) + " already there";
    if (calls.unchanged > 0)
        text += "; " + counted(calls.unchanged, "was", "were") + " already there";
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

Result<ImportReport> importHistories(Store &store, const Strings &paths, const ImportProgress &progress)
{
    TW_ASSIGN(const Rules rules, RuleStore(store).load());
    ImportReport report;
    const std::vector<HistoryFile> files = listFiles(paths, report);
    std::int64_t totalBytes = 0;
    for (const HistoryFile &file : files)
        totalBytes += file.size;

    const std::stop_token stop = store.database().stopToken();
    MergeCounts counts;
    {
        BulkWriter writer(store);
        Channel<Batch> batches(2);
        HistoryParser parser(rules.settings, batches, report, stop);
        const std::jthread parsing([&] { parser.run(files); });
        const auto stopParsing = qScopeGuard([&] { batches.close(); });
        while (std::optional<Batch> batch = batches.pop()) {
            TW_TRY(writer.write(std::move(batch->calls)));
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

} // namespace tw
