#include "core/audit/secrets/values.h"

#include "core/audit/secrets/appearance.h"
#include "core/audit/secrets/lines.h"

namespace tw::secrets {
namespace {

constexpr Characters isBackslash("\\");
constexpr Characters isOperator("&;|<>");
constexpr Characters endsAnyValue(" \t\r\n\x1b\"'`");

Quote quoteAt(std::string_view text, std::size_t at)
{
    return {text[at], at - skipBackWhile(text, at, isBackslash)};
}

/// The apostrophe of "don't", but not the quote of `f'...'` or `-p'...'`.
bool isApostrophe(std::string_view text, std::size_t at)
{
    return text[at] == '\'' && isAlphanumeric(byteAt(text, at - 1))
           && (isAlphanumeric(byteAt(text, at - 2)) || text[at - 1] == 'I');
}

bool startsSubstitution(std::string_view text, std::size_t at)
{
    return text[at] == '$' && isAnyOf(byteAt(text, at + 1), "({");
}

bool startsPair(std::string_view text, std::size_t at)
{
    const std::size_t end = skipWhile(text.substr(0, at + 64), at, isNamePart);
    return end > at && byteAt(text, end) == '=' && byteAt(text, end + 1) != '=';
}

/// A settings file does not quote `ab&C9`. What follows is no command or file if it ends the line, and has
/// capitals or digits but no folder or extension.
bool continuesPastOperator(std::string_view text, std::size_t at)
{
    const std::size_t end = skipUntil(text.substr(0, at + 64), at + 1, endsAnyValue);
    const std::string_view rest = text.substr(at + 1, end - at - 1);
    return isLineBreak(byteAt(text, end)) && rest.size() > 1 && !isOperator(rest.front())
           && hasAny(rest, isUpper + "0123456789") && !hasAny(rest, Characters("/.="));
}

Value readBare(std::string_view text, std::size_t start, const OpenQuotes &quotes)
{
    std::size_t at = start;
    int depth = 0;
    for (; at < text.size(); ++at) {
        const char c = text[at];
        const char next = byteAt(text, at + 1);
        if (isAlphanumeric(c))
            continue;
        if (c == '\'' && !quotes.any() && at > start + 2 && isAlphanumeric(next))
            continue;
        if (endsAnyValue(c) || (c == ',' && startsPair(text, at + 1))
            || (at > start && startsSubstitution(text, at)))
            break;
        if (c == '\\'
            && (endsAnyValue(next) || next == '\\' || (quotes.any() && isAnyOf(next, "nrt"))
                || (next == 'n' && (at + 2 == text.size() || startsPair(text, at + 2)))))
            break;
        if (isAnyOf(c, "([{<") && appearanceOf(text.substr(start, at - start)) < Appearance::Mixed
            && depth == 0)
            return {};
        if (isOperator(c) && (at == start || !continuesPastOperator(text, at)))
            break;
        depth += isAnyOf(c, "([{") ? 1 : 0;
        if (isAnyOf(c, ")]}") && --depth < 0 && !isAlphanumeric(next))
            break;
    }
    if (text.substr(start, at - start).ends_with("..."))
        return {};
    while (at > start && isAnyOf(text[at - 1], ",.:"))
        --at;
    static constexpr Characters isCalleePart = isIdentifierPart + ".*";
    const std::size_t next = skipWhile(text, start, isCalleePart);
    const bool isCall =
        isAnyOf(byteAt(text, next), "([")
        && (isAnyOf(byteAt(text, at - 1), "()]") || (depth > 0 && !isLineBreak(byteAt(text, at))));
    return {{start, isCall ? start : at},
            isAnyOf(byteAt(text, at), ",)}]") && !isDigit(byteAt(text, start)) && !startsPair(text, at + 1)};
}

Value readLine(std::string_view text, std::size_t start, const OpenQuotes &quotes)
{
    static constexpr Characters isPhrasePart = isAlphanumeric + " -!";
    Value value = readBare(text, start, quotes);
    value.mayBeCode |= contains(value.span.in(text), ".");
    if (value.span.empty() || endsLine(text, value.span.end))
        return value;
    value.span.end = skipBackWhile(text, skipWhile(text, value.span.end, isPhrasePart), isBlank);
    // One line alone is more often a message, such as a commit's, than a file.
    const bool isInFile =
        value.span.end < text.size() || contains(lastBytes(text.substr(0, start), 200), "\n");
    return isInFile && endsLine(text, value.span.end) && !contains(value.span.in(text), " -") ? value
                                                                                              : Value();
}

/// How many bytes from this quote on stand for a quote inside the value; none if it closes the value.
std::size_t innerQuoteLength(std::string_view text, std::size_t at, Quote opening)
{
    const std::size_t period = 2 * (opening.backslashes + 1);
    const bool isEscaped = quoteAt(text, at).backslashes % period == period - 1;
    if (opening.character != '\'')
        return isEscaped ? 1 : 0;
    for (const std::string_view spelling : {R"('\'')", R"('"'"')", "''"}) {
        if (hasAt(text, at, spelling))
            return spelling.size();
    }
    return isEscaped && isAlphanumeric(byteAt(text, at + 1)) ? 1 : 0;
}

Value readQuoted(std::string_view text, std::size_t at, const OpenQuotes &quotes)
{
    // The mark of a raw, formatted or byte string.
    at += isAnyOf(byteAt(text, at), "$@bfruLNE") ? 1 : 0;
    const std::size_t start = skipQuote(text, at);
    if (start == at)
        return {};
    const Quote opening = quoteAt(text, start - 1);
    if (const std::string triple(3, opening.character); hasAt(text, at, triple)) {
        const std::size_t first = skipLineBreak(text, at + 3);
        const std::size_t end = std::min(text.find(triple, first), skipUntil(text, first, isLineBreak));
        return {{first, end}};
    }
    // In `grep "password:" file` the quote closes a string. In `"{"password":"abc1"}"` it only seems to.
    if (quotes.has(opening)) {
        const Span span = readBare(text, start, quotes).span;
        return isAlphanumeric(byteAt(text, start)) && skipQuote(text, span.end) > span.end ? Value{span, true}
                                                                                           : Value();
    }
    for (at = start; at < text.size() && !isLineBreak(text[at]); ++at) {
        if (text[at] == opening.character) {
            const std::size_t inner = innerQuoteLength(text, at, opening);
            if (inner == 0)
                return {{start, at - std::min(quoteAt(text, at).backslashes, opening.backslashes)}};
            at += inner - 1;
        } else if (isQuote(text[at]) && quotes.has(quoteAt(text, at)) && !isApostrophe(text, at)) {
            break;
        } else if (opening.character != '\'' && (startsSubstitution(text, at) || text[at] == '`')) {
            return {{start, at}, true};
        }
    }
    return {readBare(text, start, quotes).span, true};
}

Value readField(std::string_view text, std::size_t at)
{
    const bool hasBraces = byteAt(text, at) == '{';
    const std::size_t start = at + (hasBraces ? 1 : 0);
    const std::size_t end = skipUntil(text, start, Characters("\r\n\"'`") + (hasBraces ? "}" : ";"));
    if (hasBraces)
        return byteAt(text, end) == '}' ? Value{{start, end}, true} : Value();
    return byteAt(text, end) == ';' ? Value{{start, end}} : Value();
}

Value readElement(std::string_view text, std::size_t at)
{
    const bool isData = hasAt(text, at, "<![CDATA[");
    const std::size_t start = skipWhile(text, at + (isData ? 9 : 0), isBlank + "\r\n");
    const std::size_t end = skipUntil(text, start, Characters("<\r\n"));
    if (!hasAt(text, skipWhile(text, end, isBlank + "\r\n"), "</"))
        return {};
    const std::size_t last = skipBackWhile(text, end, isBlank);
    return {{start, isData && text.substr(0, last).ends_with("]]>") ? last - 3 : last}};
}

Value readBlock(std::string_view text, std::size_t at)
{
    if (!isAnyOf(byteAt(text, at), "|>"))
        return {};
    at += isAnyOf(byteAt(text, at + 1), "+-") ? 2 : 1;
    const std::size_t line = skipLineBreak(text, at);
    const std::size_t content = skipLineNumber(text, line);
    const std::size_t start =
        skipWhile(text, content + (isAnyOf(byteAt(text, content), "+-") ? 1 : 0), isBlank);
    const std::size_t end = skipUntil(text, start, isLineBreak);
    // A key block is found by its own rule, which keeps its first and last lines.
    if (line == at || start == content || hasAt(text, start, "-----")
        || contains(Span{start, end}.in(text), ": "))
        return {};
    const std::string_view indentation = text.substr(line, start - line);
    Span span{start, end};
    for (std::size_t next = skipLineBreak(text, end); next > span.end && hasAt(text, next, indentation);
         next = skipLineBreak(text, span.end))
        span.end = skipUntil(text, next, isLineBreak);
    return {span};
}

Value readCookies(std::string_view text, std::size_t start, bool onlyFirst)
{
    static constexpr Characters endsCookie = endsAnyValue + ";\\&|<>()";
    start = skipQuote(text, start);
    Span span{start, start};
    for (std::size_t at = start; startsPair(text, at);) {
        const std::size_t value = text.find('=', at) + 1;
        const std::size_t end = skipUntil(text, value, endsCookie);
        if (end > value && !isReference(text.substr(value, end - value)))
            span = {onlyFirst ? value : start, end};
        if (onlyFirst || byteAt(text, end) != ';')
            break;
        at = skipWhile(text, end + 1, isBlank);
    }
    return {span};
}

} // namespace

void OpenQuotes::advance(std::string_view text, std::size_t to)
{
    if (to <= m_at)
        return;
    if (const std::size_t lineBreak = text.substr(m_at, to - m_at).rfind('\n'); lineBreak != nowhere) {
        m_at += lineBreak;
        m_count = 0;
    }
    for (; m_at < to; ++m_at) {
        if (!isQuote(text[m_at]))
            continue;
        const Quote quote = quoteAt(text, m_at);
        const std::size_t index =
            std::find(m_quotes.begin(), m_quotes.begin() + m_count, quote) - m_quotes.begin();
        if (index < m_count)
            m_count = index;
        else if (m_count < m_quotes.size() && !isApostrophe(text, m_at))
            m_quotes[m_count++] = quote;
    }
}

bool OpenQuotes::has(Quote quote) const
{
    return std::count(m_quotes.begin(), m_quotes.begin() + m_count, quote) > 0;
}

std::size_t OpenQuotes::endOfInnermost(std::string_view text, std::size_t at) const
{
    for (; at < text.size(); ++at) {
        if (text[at] == '\n' && byteAt(text, at - 1) != '\\')
            break;
        if (any() && isQuote(text[at]) && has(quoteAt(text, at)))
            return at - quoteAt(text, at).backslashes;
        if (any() && hasAt(text, at, "\\n"))
            break;
    }
    return at;
}

std::size_t skipQuote(std::string_view text, std::size_t at)
{
    constexpr std::size_t mostBackslashes = 7;
    const std::size_t end = skipWhile(text.substr(0, at + mostBackslashes), at, isBackslash);
    return isQuote(byteAt(text, end)) ? end + 1 : at;
}

Value readValue(std::string_view text, std::size_t at, Ending ending, const OpenQuotes &quotes)
{
    switch (ending) {
    case Ending::Quoted:
        return readQuoted(text, at, quotes);
    case Ending::Bare:
    case Ending::Line:
        if (isAnyOf(byteAt(text, at), "$@bfruLNE") && skipQuote(text, at + 1) > at + 1)
            return {};
        return ending == Ending::Bare ? readBare(text, at, quotes) : readLine(text, at, quotes);
    case Ending::Field:
        return readField(text, at);
    case Ending::Element:
        return readElement(text, at);
    case Ending::Block:
        return readBlock(text, at);
    case Ending::Cookies:
    case Ending::FirstCookie:
        return readCookies(text, at, ending == Ending::FirstCookie);
    }
    return {};
}

} // namespace tw::secrets
