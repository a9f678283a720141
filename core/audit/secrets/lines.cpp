#include "core/audit/secrets/lines.h"

namespace tw::secrets {

std::size_t skipColours(std::string_view text, std::size_t at)
{
    static constexpr Characters isParameter = isDigit + ";";
    while (hasAt(text, at, "\x1b["))
        at = std::min(skipWhile(text, at + 2, isParameter) + 1, text.size());
    return at;
}

std::size_t skipSpacing(std::string_view text, std::size_t at)
{
    for (std::size_t before = nowhere; before != at;) {
        before = at;
        at = skipColours(text, skipWhile(text, at, isBlank));
    }
    return at;
}

std::size_t skipLineBreak(std::string_view text, std::size_t at)
{
    for (const std::string_view lineBreak : {"\n", "\r\n", R"(\n)", R"(\r\n)", R"(\\n)"}) {
        if (hasAt(text, at, lineBreak))
            return at + lineBreak.size();
    }
    return at;
}

std::size_t skipLineNumber(std::string_view text, std::size_t at)
{
    constexpr std::size_t longestPrefix = 200;
    text = text.substr(0, at + longestPrefix);
    const std::size_t start = skipSpacing(text, at);
    if (const std::size_t end = skipWhile(text, start, isDigit); end > start) {
        const std::size_t after = skipColours(text, end);
        for (const std::string_view separator : {"\t", "\u2192", ":", "-", "|", " |"}) {
            if (hasAt(text, after, separator))
                return after + separator.size();
        }
    }
    static constexpr Characters isFilePart = isNamePart + "/:";
    const std::size_t limit = skipWhile(text, at, isFilePart);
    for (std::size_t i = at + 1; i < limit; ++i) {
        const std::size_t end = skipWhile(text, i + 1, isDigit);
        if (isAnyOf(text[i], ":-") && end > i + 1 && byteAt(text, end) == text[i])
            return end + 1;
    }
    // Without line numbers, grep prints only the file's name and a colon or hyphen.
    const std::string_view file = text.substr(at, limit - at);
    const std::size_t end = file.find_first_of(":-", file.rfind('.'));
    return end != nowhere ? at + end + 1 : at;
}

bool startsLine(std::string_view text, std::size_t at)
{
    const std::size_t end = skipBackWhile(text, at, isBlank);
    const std::string_view before = text.substr(0, end);
    const char last = byteAt(text, end - 1);
    return isAnyOf(last, "\n+->#|") || before.ends_with("\u2192") || before.ends_with("\\n")
           || before.ends_with("\x1b[K") || (isDigit(last) && byteAt(text, end) == '\t')
           || (last == ':' && (end == at || isDigit(byteAt(text, end - 2))));
}

bool endsLine(std::string_view text, std::size_t at)
{
    const std::size_t next = skipSpacing(text, at);
    return isLineBreak(byteAt(text, next)) || hasAt(text, next, "\\n") || (next > at && text[next] == '#');
}

} // namespace tw::secrets
