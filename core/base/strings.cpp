#include "core/base/strings.h"

#include "core/base/unicode.h"

#include <QLocale>

#include <charconv>

namespace tw {

std::string_view trimmed(std::string_view text)
{
    while (!text.empty()) {
        const CodePoint first = firstCodePoint(text);
        if (!QChar::isSpace(first.value))
            break;
        text.remove_prefix(first.size);
    }
    while (!text.empty()) {
        std::size_t start = text.size() - 1;
        while (start > 0 && isContinuationByte(text[start]))
            --start;
        if (!QChar::isSpace(firstCodePoint(text.substr(start)).value))
            break;
        text = text.substr(0, start);
    }
    return text;
}

std::string lowered(std::string_view text)
{
    // Most text is ASCII throughout, and needs no decoding.
    std::string result(text.begin(), std::ranges::find_if(text, [](char c) { return (c & 0x80) != 0; }));
    std::ranges::transform(result, result.begin(), loweredAscii);
    text.remove_prefix(result.size());
    while (!text.empty()) {
        const CodePoint next = firstCodePoint(text);
        appendCodePoint(result, QChar::toLower(next.value));
        text.remove_prefix(next.size);
    }
    return result;
}

std::string foldCase(std::string_view text)
{
    return toQString(text).toCaseFolded().toStdString();
}

std::string_view firstBytes(std::string_view text, std::size_t bytes)
{
    while (bytes > 0 && bytes < text.size() && isContinuationByte(text[bytes]))
        --bytes;
    return text.substr(0, bytes);
}

std::string_view lastBytes(std::string_view text, std::size_t bytes)
{
    if (bytes >= text.size())
        return text;
    text.remove_prefix(text.size() - bytes);
    while (!text.empty() && isContinuationByte(text.front()))
        text.remove_prefix(1);
    return text;
}

std::string shortened(std::string_view text, std::size_t bytes)
{
    return text.size() <= bytes ? std::string(text) : std::string(firstBytes(text, bytes)) + "…";
}

std::string quote(std::string_view text)
{
    return '"' + shortened(text, 200) + '"';
}

Strings splitList(std::string_view text)
{
    Strings parts;
    while (!text.empty()) {
        const std::string_view part = text.substr(0, text.find(','));
        text.remove_prefix(std::min(text.size(), part.size() + 1));
        if (!trimmed(part).empty())
            parts.emplace_back(trimmed(part));
    }
    return parts;
}

std::vector<std::string_view> splitLines(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
    }
    return lines;
}

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words)
{
    return std::ranges::find(words, text) != words.end();
}

void addOnce(Strings &items, std::string item)
{
    if (std::ranges::find(items, item) == items.end())
        items.push_back(std::move(item));
}

std::optional<std::int64_t> parseInteger(std::string_view text)
{
    std::int64_t number = 0;
    const char *end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc() || stop != end)
        return std::nullopt;
    return number;
}

std::string grouped(std::int64_t number)
{
    return QLocale(QLocale::English).toString(qint64(number)).toStdString();
}

std::string counted(std::int64_t number, std::string_view singular, std::string_view plural)
{
    const std::string noun = number == 1      ? std::string(singular)
                             : plural.empty() ? std::string(singular) + 's'
                                              : std::string(plural);
    return grouped(number) + ' ' + noun;
}

std::string formatBytes(std::int64_t bytes)
{
    return QLocale(QLocale::English).formattedDataSize(bytes, 1).toStdString();
}

bool matchesWildcard(std::string_view pattern, std::string_view text)
{
    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos)
        return pattern == text;
    if (!text.starts_with(pattern.substr(0, star)))
        return false;
    text.remove_prefix(star);
    pattern.remove_prefix(star + 1);

    // Taking each middle piece at its first occurrence leaves the most room for the rest.
    while ((star = pattern.find('*')) != std::string_view::npos) {
        const std::size_t found = text.find(pattern.substr(0, star));
        if (found == std::string_view::npos)
            return false;
        text.remove_prefix(found + star);
        pattern.remove_prefix(star + 1);
    }
    return text.ends_with(pattern);
}

} // namespace tw
