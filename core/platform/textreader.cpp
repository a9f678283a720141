#include "core/platform/textreader.h"

#include "core/base/strings.h"

namespace tw {

Result<TextReader> TextReader::open(const std::string &path)
{
    TW_ASSIGN(ByteSource source, ByteSource::open(path));
    return TextReader(std::move(source));
}

std::string decodedText(std::string_view bytes)
{
    QString text =
        QStringDecoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8))(bytes);
    text.replace(QStringLiteral("\r\n"), QStringLiteral("\n"));
    return (text.contains(u'\n') ? text : text.replace(u'\r', u'\n')).toStdString();
}

void TextReader::takeByteOrderMark(std::string &start)
{
    const auto encoding = QStringConverter::encodingForData(start);
    if (encoding == QStringConverter::Utf8)
        start.erase(0, 3);
    else if (encoding)
        m_wideDecoder.emplace(*encoding);
}

Result<> TextReader::fill()
{
    constexpr std::size_t chunkSize = 65'536;
    const bool first = bytesRead() == 0;
    std::string chunk(chunkSize, '\0');
    std::size_t size = 0;
    // The first bytes tell the encoding; a pipe may deliver them one by one.
    const auto needsMore = [&] { return size == 0 || (first && size < 4 && chunk[size - 1] != '\n'); };
    while (!m_atEnd && needsMore()) {
        TW_ASSIGN(const std::size_t count, m_source.read(std::span(chunk).subspan(size)));
        m_atEnd = count == 0;
        size += count;
    }
    chunk.resize(size);
    if (first)
        takeByteOrderMark(chunk);

    m_buffer.erase(0, std::exchange(m_position, 0));
    m_buffer += m_wideDecoder ? QString(m_wideDecoder->decode(chunk)).toStdString() : chunk;
    return {};
}

Result<std::optional<TextReader::Line>> TextReader::readLine(std::size_t maxBytes)
{
    bool tooLong = false;
    for (std::size_t searched = 0;;) {
        if (m_position < m_buffer.size() && std::exchange(m_afterCarriageReturn, false)
            && m_buffer[m_position] == '\n')
            ++m_position;
        const std::string_view rest = std::string_view(m_buffer).substr(m_position);
        const std::size_t lineFeed = rest.find('\n', searched);
        const std::size_t end = std::min(lineFeed, rest.substr(0, lineFeed).find('\r', searched));

        if (end == std::string_view::npos && m_isGrowing && std::exchange(m_atEnd, false))
            return std::nullopt;
        if (end != std::string_view::npos || m_atEnd) {
            if (rest.empty() && !tooLong) {
                // It is as large as the longest line, and the caller may now parse a whole document.
                std::string().swap(m_buffer);
                m_position = 0;
                return std::nullopt;
            }
            const std::string_view text = rest.substr(0, end);
            m_afterCarriageReturn = end != lineFeed;
            m_position += std::min(rest.size(), text.size() + 1);
            ++m_lineNumber;
            return tooLong || text.size() > maxBytes ? Line{{}, true} : Line{text};
        }
        searched = rest.size();
        if (rest.size() > maxBytes) {
            tooLong = true;
            m_position = m_buffer.size();
            searched = 0;
        }
        TW_TRY(fill());
    }
}

void TextReader::skipTo(std::int64_t offset)
{
    const std::int64_t reached = bytesRead() - std::int64_t(m_buffer.size() - m_position);
    if (m_wideDecoder || offset <= reached || !m_source.seek(offset))
        return;
    m_buffer.clear();
    m_position = 0;
    m_atEnd = false;
}

Result<std::string> TextReader::readAll(std::size_t maxBytes)
{
    while (!m_atEnd) {
        TW_TRY(fill());
        if (m_buffer.size() > maxBytes)
            return fail(ErrorCode::TooLarge,
                        "is larger than the limit of " + formatBytes(std::int64_t(maxBytes)));
    }
    return std::exchange(m_buffer, {}).substr(std::exchange(m_position, 0));
}

Result<std::string> readTextFile(const std::string &path, std::size_t maxBytes)
{
    const std::string name = path == "-" ? "standard input" : path;
    TW_ASSIGN(TextReader reader, TextReader::open(path).within(name));
    return reader.readAll(maxBytes).within(name);
}

} // namespace tw
