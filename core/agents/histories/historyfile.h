#pragma once

#include "core/agents/histories/historyformat.h"
#include "core/platform/textreader.h"
#include "core/store/state/importmarks.h"

namespace tw {

/// One history on disk. It finds out how the records are laid out, and whose they are.
class HistoryFile {
public:
    /// A file that `isLive` may still be growing: a last line without its end is left for the next read.
    HistoryFile(std::string path, const Scrubber &scrubber, std::function<void(ImportedCall)> sink,
                bool isLive);

    /// Reads on from where it stopped, for as long as `proceed` says so. It gets the bytes read so far.
    /// Fails if the file is no history. A broken record is only noted.
    Result<> read(const std::function<bool(std::int64_t)> &proceed);

    /// Whether reading again would give what was appended. A document is rewritten instead.
    bool canReadOn() const { return m_reader && !m_document && !m_path.ends_with(".zst"); }

    /// Before the first read: what the mark covers is passed over, if the file has only grown since and its
    /// format allows that.
    void resumeAt(const ImportMark &mark);

    /// For the mark of a file of that size. Null if more than that has been read.
    json::Value positionAt(std::int64_t size) const
    {
        return m_reader && m_text && m_text->bytesRead() == size ? m_reader->position() : json::Value();
    }

    std::int64_t brokenCount() const { return m_brokenCount; }
    /// The first few, each with its place and cause.
    const Strings &brokenNotes() const { return m_brokenNotes; }

private:
    Result<> readDatabase(const std::function<bool(std::int64_t)> &proceed);
    Result<> readLines(const std::function<bool(std::int64_t)> &proceed);
    void readLine(std::string_view text, std::int64_t number);
    /// A broken item is noted at `place`, or else by its own number.
    void readItems(const json::Value &list, std::string_view unit, std::optional<std::int64_t> place);
    Result<> readDocument();
    Result<> readRecord(json::Value record);
    void noteIfBroken(const Result<> &outcome, std::string_view unit, std::int64_t number);

    std::string m_path;
    HistoryContext m_context;
    bool m_isLive;
    std::unique_ptr<HistoryReader> m_reader;
    std::optional<TextReader> m_text;
    std::optional<std::string> m_document; ///< The lines so far, if the first was only the start of a value.
    std::int64_t m_documentStart = 0;
    std::int64_t m_lastRow = 0;
    std::optional<ImportMark> m_resumeMark;
    std::int64_t m_brokenCount = 0;
    Strings m_brokenNotes;
};

struct FoundHistory {
    std::string path;
    bool named; ///< As opposed to found in a folder.
    std::int64_t size = 0;
    Timestamp modified;
    std::uint64_t inode = 0;
};

/// For a database, the size and time include those of its log.
FoundHistory examineHistory(std::string path, bool named);
/// For the file as it was found, once that much has been read.
ImportMark markOf(const FoundHistory &file, const HistoryFile &read, const Scrubber &scrubber);
/// Whether reading it again would add nothing.
bool isUnchanged(const FoundHistory &file, const ImportMark &mark, const Scrubber &scrubber);

/// The path itself, or for a folder the files under it that may be histories, by name.
Result<std::vector<FoundHistory>> findHistories(const std::string &path);

} // namespace tw
