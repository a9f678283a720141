#pragma once

#include <QString>

#include <string>
#include <string_view>

namespace tw {

struct CodePoint {
    char32_t value;
    std::size_t size; ///< Bytes that it took.
};

constexpr char32_t replacementCharacter = 0xFFFD;

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// For a text that keeps its byte order mark, as one does that is edited in place.
constexpr std::size_t sizeOfByteOrderMark(std::string_view text)
{
    return text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
}

constexpr bool isContinuationByte(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// The first character of a text that is not empty. A byte that starts none reads as U+FFFD.
CodePoint firstCodePoint(std::string_view text);
void appendCodePoint(std::string &text, char32_t value);

/// Replaces what is not UTF-8, and the non-characters U+FFFE and U+FFFF, with U+FFFD.
/// SQLite would replace those when reading, and the text would no longer fit its hash.
void repairUtf8(std::string &text);
/// False if repairUtf8 would leave it as it is.
bool mayNeedRepair(std::string_view text);

/// Whether a character moves the cursor, changes text direction or hides itself.
bool isControlOrInvisible(char32_t value);

enum class LineBreaks { Escape, Keep };

/// Spells out control and invisible characters (`\x1b`, `\u202e`), for a terminal or a widget.
std::string visible(std::string_view text, LineBreaks lineBreaks = LineBreaks::Escape);

/// For a command that a person is to approve. It also spells out what could pass for a space or for
/// nothing, such as a no-break space before a #, since a shell sees the difference.
std::string visibleCommand(std::string_view text);

/// Unlike QString::fromUtf8, keeps a leading U+FEFF.
QString toQString(std::string_view text);

} // namespace tw
