#pragma once

#include "core/platform/bytesource.h"

#include <QStringDecoder>

#include <optional>

namespace tw {

/// Reads a file or a pipe as UTF-8, or as its byte order mark says, with LF,
/// CRLF or CR line ends. A line is returned as soon as it has arrived, so it suits a dialogue.
class TextReader {
public:
    /// The path "-" is standard input.
    static Result<TextReader> open(const std::string &path);

    struct Line {
        std::string_view text; ///< Without its line end; valid until the next read.
        bool tooLong = false; ///< The line was passed over and `text` is empty.
    };

    /// The next line, or nothing at the end.
    Result<std::optional<Line>> readLine(std::size_t maxBytes);
    Result<std::string> readAll(std::size_t maxBytes);

    /// Goes on at the line that starts at this offset, if that is further on in a plain file. Line numbers
    /// leave out what was skipped.
    void skipTo(std::int64_t offset);

    std::int64_t lineNumber() const { return m_lineNumber; }
    std::int64_t bytesRead() const { return m_source.bytesRead(); }
    /// In a file that is still being written, a line counts only once its end is there.
    void setGrowing(bool growing) { m_isGrowing = growing; }
    /// Whether another line can be had without waiting for the writer.
    bool hasBufferedLine() const { return m_buffer.find('\n', m_position) != std::string::npos; }

private:
    explicit TextReader(ByteSource source)
        : m_source(std::move(source))
    {
    }

    Result<> fill();
    void takeByteOrderMark(std::string &start);

    ByteSource m_source;
    std::optional<QStringDecoder> m_wideDecoder;
    std::string m_buffer;
    std::size_t m_position = 0;
    std::int64_t m_lineNumber = 0;
    bool m_isGrowing = false;
    bool m_afterCarriageReturn = false;
    bool m_atEnd = false;
};

/// The same reading, for the bytes of a file that is already in memory. Lines end in line feeds.
std::string decodedText(std::string_view bytes);

/// The whole of a file, or of standard input for "-". Errors name the file.
Result<std::string> readTextFile(const std::string &path, std::size_t maxBytes);

} // namespace tw
