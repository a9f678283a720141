#include "core/text/unicode.h"

#include <QUtf8StringView>

#include <algorithm>

namespace tw {

CodePoint firstCodePoint(std::string_view text)
{
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80)
        return {lead, 1};

    constexpr CodePoint broken{replacementCharacter, 1};
    const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < size)
        return broken;
    char32_t value = lead & (0x7F >> size);
    for (const char byte : text.substr(1, size - 1)) {
        if (!isContinuationByte(byte))
            return broken;
        value = value << 6 | (byte & 0x3F);
    }
    const bool overlong = (size == 3 && value < 0x800) || (size == 4 && value < 0x10000);
    if (overlong || QChar::isSurrogate(value) || value > QChar::LastValidCodePoint)
        return broken;
    return {value, size};
}

void appendCodePoint(std::string &text, char32_t value)
{
    if (value < 0x80) {
        text += static_cast<char>(value);
        return;
    }
    const int following = value < 0x800 ? 1 : value < 0x10000 ? 2 : 3;
    text += static_cast<char>(0xFF80 >> following | value >> 6 * following);
    for (int shift = 6 * (following - 1); shift >= 0; shift -= 6)
        text += static_cast<char>(0x80 | (value >> shift & 0x3F));
}

bool mayNeedRepair(std::string_view text)
{
    return !QUtf8StringView(text).isValidUtf8() || text.find("\xEF\xBF") != std::string_view::npos;
}

void repairUtf8(std::string &text)
{
    if (!mayNeedRepair(text))
        return;
    std::string repaired;
    repaired.reserve(text.size());
    for (std::string_view rest = text; !rest.empty();) {
        const CodePoint next = firstCodePoint(rest);
        appendCodePoint(repaired,
                        next.value == 0xFFFE || next.value == 0xFFFF ? replacementCharacter : next.value);
        rest.remove_prefix(next.size);
    }
    text = std::move(repaired);
}

bool isControlOrInvisible(char32_t value)
{
    if (value < 0x80)
        return value < 0x20 || value == 0x7F;
    // The joiners are ordinary spelling in Persian, Indic scripts and emoji.
    if (value == 0x200C || value == 0x200D)
        return false;
    const QChar::Category category = QChar::category(value);
    return category == QChar::Other_Control || category == QChar::Other_Format
           || category == QChar::Separator_Line || category == QChar::Separator_Paragraph || value == 0xFFFE
           || value == 0xFFFF;
}

std::string visible(std::string_view text, LineBreaks lineBreaks)
{
    const bool keep = lineBreaks == LineBreaks::Keep;
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) {
        if (keep && text.starts_with("\r\n"))
            text.remove_prefix(1);
        const auto [value, size] = firstCodePoint(text);
        text.remove_prefix(size);
        if (!isControlOrInvisible(value) || (keep && (value == '\n' || value == '\t')))
            appendCodePoint(shown, value);
        else if (value == '\n' || value == '\t' || value == '\r')
            shown += value == '\n' ? "\\n" : value == '\t' ? "\\t" : "\\r";
        else
            shown += QString::asprintf(value < 0x80 ? "\\x%02x" : "\\u%04x", unsigned(value)).toStdString();
    }
    return shown;
}

std::string visibleCommand(std::string_view text)
{
    constexpr std::u32string_view blankLetters = U"\u115f\u1160\u2800\u3164\uffa0";
    std::string plain;
    while (!text.empty()) {
        const auto [value, size] = firstCodePoint(text);
        const bool isEvident = (value < 0x80 && value != '\r') || QChar::isLetterOrNumber(value)
                               || QChar::isPunct(value) || QChar::isSymbol(value);
        if (isEvident && blankLetters.find(value) == std::u32string_view::npos)
            plain += text.substr(0, size);
        else
            plain += QString::asprintf(value > 0xFFFF ? "\\U%08x" : "\\u%04x", unsigned(value)).toStdString();
        text.remove_prefix(size);
    }
    return visible(plain, LineBreaks::Keep);
}

QString toQString(std::string_view text)
{
    // An empty view may have no data, which Qt would take for a null string.
    const QString converted = QString::fromUtf8(text.empty() ? "" : text.data(), std::ssize(text));
    return text.starts_with("\xEF\xBB\xBF") ? QChar(QChar::ByteOrderMark) + converted : converted;
}

} // namespace tw
