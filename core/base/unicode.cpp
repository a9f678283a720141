#include "core/base/unicode.h"

#include <QUtf8StringView>

#include <algorithm>
#include <array>
#include <utf8proc.h>

namespace tw {

CodePoint firstCodePoint(std::string_view text)
{
    utf8proc_int32_t value = 0;
    const auto size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t *>(text.data()), std::ssize(text), &value);
    return size > 0 ? CodePoint{char32_t(value), std::size_t(size)} : CodePoint{replacementCharacter, 1};
}

void appendCodePoint(std::string &text, char32_t value)
{
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(utf8proc_int32_t(value), bytes.data());
    text.append(reinterpret_cast<const char *>(bytes.data()), size);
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
    return text.starts_with(byteOrderMark) ? QChar(QChar::ByteOrderMark) + converted : converted;
}

} // namespace tw
