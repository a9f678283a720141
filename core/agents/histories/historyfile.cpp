#include "core/agents/histories/historyfile.h"

#include "core/agents/knownagent.h"
#include "core/json/parse.h"
#include "core/platform/clock.h"
#include "core/platform/folders.h"
#include "core/platform/livedatabase.h"
#include "core/platform/system.h"
#include "core/store/sql/database.h"

#include <filesystem>
#include <xxhash.h>

namespace tw {
namespace {

constexpr std::size_t maxLineBytes = 2 * maxCallBytes;
constexpr std::size_t maxDocumentBytes = std::size_t(256) << 20;

/// Only SQLite may open a file that could be a database in use; LiveDatabase says why.
Result<bool> isSqliteFile(const std::string &path)
{
    TW_TRY(checkNotLiveDatabase(path));
    if (path.ends_with("-wal") || path.ends_with("-shm"))
        return invalid("is a part of an SQLite database; name the database itself");
    // Looking into a pipe would take its first bytes away.
    return isRegularFile(path) && statusOfFile(path).size > 0 && Database::isDatabase(path);
}

/// Agents keep other JSON beside their histories, which is not worth a word in the report.
bool mayBeHistory(const std::filesystem::path &path)
{
    const std::string name = lowered(path.filename().string());
    bool isNamedByAgent = false;
    for (const KnownAgent *agent : knownAgents()) {
        if (agent->isOtherFile(path.native()))
            return false;
        isNamedByAgent |= path.has_extension() && std::ranges::count(agent->about.histories, name) > 0;
    }
    return isNamedByAgent || name.ends_with(".jsonl") || name.ends_with(".jsonl.zst")
           || name.ends_with(".json");
}

std::unique_ptr<HistoryReader> readerFor(const json::Value &firstRecord, const HistoryContext &context)
{
    if (auto reader = toolwardenHistoryReader(firstRecord, context))
        return reader;
    for (const KnownAgent *agent : knownAgents()) {
        if (auto reader = agent->historyReader(firstRecord, context))
            return reader;
    }
    return messageLogReader(firstRecord, context);
}

tl::unexpected<Error> tooLong(std::string_view what, std::size_t limit)
{
    return fail(ErrorCode::TooLarge,
                std::string(what) + " than the limit of " + formatBytes(std::int64_t(limit)));
}

/// Raise the number when a reader learns to take more from the same files, so that a scan reads them again.
std::int64_t readingOf(const Scrubber &scrubber)
{
    constexpr std::int64_t readerVersion = 1;
    return 2 * readerVersion + (scrubber.keeps(Kind::Prompt) ? 1 : 0);
}

std::int64_t hashOfLineEnd(const std::string &path, std::int64_t offset)
{
    const std::int64_t length = std::min<std::int64_t>(offset, 512);
    if (!path.ends_with(".jsonl") || length == 0)
        return 0;
    const std::string end = readFileBytes(path, offset - length, length).value_or("");
    return end.ends_with('\n') ? std::int64_t(XXH3_64bits(end.data(), end.size()) | 1U) : 0;
}

} // namespace

ImportMark markOf(const FoundHistory &file, const HistoryFile &read, const Scrubber &scrubber)
{
    return {{file.size, file.modified, file.inode},
            hashOfLineEnd(file.path, file.size),
            readingOf(scrubber),
            read.positionAt(file.size)};
}

bool isUnchanged(const FoundHistory &file, const ImportMark &mark, const Scrubber &scrubber)
{
    return file.size == mark.file.size && file.modified == mark.file.modified && file.inode == mark.file.inode
           && mark.reading == readingOf(scrubber);
}

FoundHistory examineHistory(std::string path, bool named)
{
    const FileStatus file = statusOfFile(path);
    const FileStatus log = path.ends_with(".db") ? statusOfFile(path + "-wal") : FileStatus();
    return {std::move(path), named, file.size + log.size, std::max(file.modified, log.modified), file.inode};
}

Result<std::vector<FoundHistory>> findHistories(const std::string &path)
{
    if (!localFileSystem().isFolder(path))
        return std::vector{examineHistory(path, true)};
    TW_ASSIGN(Strings paths, filesUnder(path, mayBeHistory));
    std::vector<FoundHistory> files;
    for (std::string &each : paths)
        files.push_back(examineHistory(std::move(each), false));
    std::ranges::sort(files, {}, &FoundHistory::path);
    return files;
}

HistoryFile::HistoryFile(std::string path, const Scrubber &scrubber, std::function<void(ImportedCall)> sink,
                         bool isLive)
    : m_path(std::move(path))
    , m_context{scrubber, std::move(sink), m_path,
                m_path == "-" ? now() : examineHistory(m_path, true).modified}
    , m_isLive(isLive)
{
}

void HistoryFile::resumeAt(const ImportMark &mark)
{
    if (mark.endHash != 0 && mark.endHash == hashOfLineEnd(m_path, mark.file.size))
        m_resumeMark = mark;
}

Result<> HistoryFile::read(const std::function<bool(std::int64_t)> &proceed)
{
    TW_ASSIGN(const bool isDatabase, m_text || m_reader ? !m_text : isSqliteFile(m_path));
    Result<> outcome = isDatabase ? readDatabase(proceed) : readLines(proceed);
    if (m_reader)
        m_reader->flush(m_isLive);
    if (!outcome || m_reader || isDatabase)
        return outcome;
    return invalid(m_brokenNotes.empty() ? "the file is empty"
                                         : "not a history of a known kind (" + m_brokenNotes.front() + ')');
}

Result<> HistoryFile::readDatabase(const std::function<bool(std::int64_t)> &proceed)
{
    const auto visit = [&](Result<json::Value> record) {
        noteIfBroken(record ? readRecord(std::move(*record)) : fail(record.error()), "row", m_lastRow);
        return proceed(0) ? Result<>() : cancelled();
    };
    // An agent refuses a database that is not its own as invalid.
    Strings tried;
    for (const KnownAgent *agent : knownAgents()) {
        const std::optional<Result<>> read = agent->readDatabase(m_path, m_lastRow, visit);
        if (read && (*read || read->error().code != ErrorCode::Invalid))
            return *read;
        if (read)
            tried.push_back(agent->about.title);
    }
    return invalid("an SQLite database, but not that of " + joined(tried, " or "));
}

Result<> HistoryFile::readLines(const std::function<bool(std::int64_t)> &proceed)
{
    if (!m_text) {
        TW_ASSIGN(m_text, TextReader::open(m_path));
    }
    m_text->setGrowing(m_isLive && !m_path.ends_with(".json") && !m_path.ends_with(".zst"));
    for (;;) {
        if (m_reader && m_resumeMark && m_reader->resume(m_resumeMark->position))
            m_text->skipTo(std::exchange(m_resumeMark, std::nullopt)->file.size);
        TW_ASSIGN(const auto line, m_text->readLine(m_reader ? maxLineBytes : maxDocumentBytes));
        if (!proceed(m_text->bytesRead()))
            return cancelled();
        if (!line)
            return m_document ? readDocument() : Result<>();

        const std::string_view text = trimmed(line->text);
        const bool opensValue =
            text.starts_with('[') || (text.starts_with('{') && text.find_last_of("{[,") == text.size() - 1);
        if (opensValue && !m_document && !m_reader && m_brokenCount == 0) {
            m_document.emplace();
            m_documentStart = m_text->lineNumber();
        }
        if (line->tooLong)
            noteIfBroken(tooLong("is longer", m_reader ? maxLineBytes : maxDocumentBytes), "line",
                         m_text->lineNumber());
        else if (!m_document)
            readLine(text, m_text->lineNumber());
        else if (m_document->append(text).append("\n").size() > maxDocumentBytes)
            return tooLong("as one JSON document it is larger", maxDocumentBytes);
    }
}

void HistoryFile::readLine(std::string_view text, std::int64_t number)
{
    if (text.empty())
        return;
    Result<json::Value> record = json::parseStored(text);
    if (!record)
        return noteIfBroken(fail(record.error()), "line", number);
    if (!record->isArray())
        return noteIfBroken(readRecord(std::move(*record)), "line", number);
    // A log may hold a whole conversation on each line.
    readItems(*record, "line", number);
}

void HistoryFile::readItems(const json::Value &list, std::string_view unit, std::optional<std::int64_t> place)
{
    // A list that starts with this many items of no known kind is some other data.
    constexpr std::int64_t mostTried = 1000;
    for (std::int64_t number = 0; const json::Value &item : list.items()) {
        if (++number > mostTried && !m_reader)
            return;
        noteIfBroken(readRecord(item), unit, place.value_or(number));
    }
}

Result<> HistoryFile::readDocument()
{
    m_document->shrink_to_fit();
    // A list of numbers or texts is other data, whose tree is not worth the memory.
    if (m_document->starts_with('[')
        && !contains("{[]", trimmed(std::string_view(*m_document).substr(1)).substr(0, 1)))
        return invalid("not a history of a known kind (it is a list of plain values)");
    Result<json::Value> whole = json::parseStored(*m_document);
    if (whole && whole->isArray()) {
        readItems(*whole, "item", std::nullopt);
    } else if (whole) {
        noteIfBroken(readRecord(std::move(*whole)), "line", m_documentStart);
    } else if (whole.error().code == ErrorCode::TooLarge) {
        return fail(whole.error());
    } else {
        // They may be JSON Lines after all, of which the first is broken.
        std::int64_t number = m_documentStart;
        for (const std::string_view line : splitLines(*m_document))
            readLine(line, number++);
        if (!m_reader)
            return fail(whole.error());
    }
    return {};
}

Result<> HistoryFile::readRecord(json::Value record)
{
    if (!m_reader)
        m_reader = readerFor(record, m_context);
    if (m_reader)
        return m_reader->read(std::move(record));
    Strings titles;
    for (const KnownAgent *agent : knownAgents()) {
        if (!agent->about.histories.empty())
            titles.push_back(agent->about.title);
    }
    return invalid("is no record of " + joined(titles, ", ") + ", a message log or Toolwarden");
}

void HistoryFile::noteIfBroken(const Result<> &outcome, std::string_view unit, std::int64_t number)
{
    constexpr std::int64_t maxNotes = 20;
    if (outcome || ++m_brokenCount > maxNotes)
        return;
    m_brokenNotes.push_back(std::string(unit) + ' ' + std::to_string(number) + ": "
                            + outcome.error().message);
    m_context.scrubber.scrub(m_brokenNotes.back());
}

} // namespace tw
