#include "core/audit/secrets/shellreader.h"

#include <charconv>
#include <utility>

namespace tw::secrets {
namespace {

constexpr Characters endsShellWord(" \t\n;&|()<>");
/// What a word holds in place of a substitution. It reads as a reference, and as one word in a script.
constexpr std::string_view substituted = "${_}";
/// These bound the stack and the memory.
constexpr int deepestSubstitution = 64;
constexpr std::size_t mostWords = 10'000;

} // namespace

void SourceWord::append(std::string_view bytes, Span source)
{
    const Span text{m_text.size(), m_text.size() + bytes.size()};
    m_text += bytes;
    if (!text.empty())
        m_pieces.push_back({text, source});
}

void SourceWord::append(const SourceWord &other)
{
    for (const Piece &piece : other.m_pieces)
        m_pieces.push_back(
            {{m_text.size() + piece.text.start, m_text.size() + piece.text.end}, piece.source});
    m_text += other.m_text;
}

void SourceWord::locate(Span part, Spans &places) const
{
    if (part.empty())
        return;
    auto piece =
        std::ranges::partition_point(m_pieces, [&](const Piece &p) { return p.text.end <= part.start; });
    for (; piece != m_pieces.end() && piece->text.start < part.end; ++piece) {
        const Span place{piece->source.start + (std::max(part.start, piece->text.start) - piece->text.start),
                         piece->source.end - (piece->text.end - std::min(part.end, piece->text.end))};
        if (!places.empty() && places.back().end == place.start)
            places.back().end = place.end;
        else
            places.push_back(place);
    }
}

bool ShellReader::take(std::string_view part)
{
    const bool isThere = hasAt(m_script, m_at, part);
    m_at += isThere ? part.size() : 0;
    return isThere;
}

void ShellReader::copy(SourceWord &word, std::size_t bytes)
{
    const Span span{m_at, std::min(m_at + bytes, m_script.size())};
    word.append(span.in(m_script), span);
    m_at = span.end;
}

void ShellReader::copyEscaped(SourceWord &word)
{
    const Span span{m_at, std::min(m_at + 2, m_script.size())};
    word.append(m_script.substr(span.end - 1, 1), span);
    m_at = span.end;
}

void ShellReader::reportText(Span span)
{
    SourceWord text;
    text.append(span.in(m_script), span);
    m_listener.text(text);
}

void ShellReader::readList(bool isSubstitution)
{
    SourceCommand command;
    bool runsInput = false;
    int parentheses = 0;
    int cases = 0;
    const auto finish = [&](bool pipes) {
        if (command.words.empty() && command.hereStrings.empty()) {
            command.readsPipe |= pipes;
            return;
        }
        runsInput |= m_listener.command(command);
        command = {.readsPipe = pipes};
    };
    while ((m_at = skipWhile(m_script, m_at, isBlank)) < m_script.size()) {
        const char c = peek();
        if (take("\\\n") || skipArithmetic() || readRedirection(command))
            continue;
        if (c == '#') {
            const std::size_t start =
                std::exchange(m_at, std::min(m_script.find('\n', m_at), m_script.size()));
            reportText({start, m_at});
        } else if (endsShellWord(c) && c != '<' && c != '>') {
            ++m_at;
            finish(c == '|' && !take("|"));
            if (c == '\n')
                readHereDocuments(std::exchange(runsInput, false));
            // The parenthesis after a pattern of `case` closes nothing.
            if (c == ')' && parentheses == 0 && cases == 0 && isSubstitution)
                return;
            parentheses = std::max(0, parentheses + (c == '(') - (c == ')'));
        } else {
            SourceWord word = readWord();
            const bool mayBeKeyword = command.words.empty() && word.firstQuote == nowhere;
            if (mayBeKeyword)
                cases = std::max(0, cases + (word.text() == "case") - (word.text() == "esac"));
            if (!mayBeKeyword || !isListed(word.text(), "if then else elif while until do ! { time coproc"))
                command.words.push_back(std::move(word));
            if (command.words.size() >= mostWords)
                finish(false);
        }
    }
    finish(false);
}

bool ShellReader::readRedirection(SourceCommand &command)
{
    const std::size_t sign = hasAt(m_script, m_at, "&>") ? m_at + 1 : skipWhile(m_script, m_at, isDigit);
    if (!isAnyOf(byteAt(m_script, sign), "<>") || (byteAt(m_script, sign + 1) == '(' && sign == m_at))
        return false;
    m_at = sign;
    const bool isHereString = take("<<<");
    const bool isHereDocument = !isHereString && take("<<");
    const bool stripsTabs = isHereDocument && take("-");
    if (!isHereString && !isHereDocument)
        m_at += isAnyOf(peek(1), ">&|") ? 2 : 1;
    m_at = skipWhile(m_script, m_at, isBlank);
    while (take("\\\n"))
        m_at = skipWhile(m_script, m_at, isBlank);
    SourceWord word = readWord();
    if (isHereDocument)
        m_pending.push_back({word.text(), stripsTabs, word.firstQuote == nowhere});
    else if (isHereString)
        command.hereStrings.push_back(std::move(word));
    return true;
}

void ShellReader::readHereDocuments(bool areScripts)
{
    const std::string_view whole = m_script;
    for (const HereDocument &document : std::exchange(m_pending, {})) {
        std::size_t end = m_at;
        std::size_t resume = whole.size();
        while (end < whole.size()) {
            const std::size_t lineEnd = std::min(whole.find('\n', end), whole.size());
            const std::size_t start =
                skipWhile(whole, end, [&](char c) { return document.stripsTabs && c == '\t'; });
            const std::size_t after = start + document.delimiter.size();
            // Bash lets a substitution's parenthesis follow the delimiter on its line.
            if (hasAt(whole, start, document.delimiter)
                && (after == lineEnd || (m_depth > 0 && byteAt(whole, after) == ')'))) {
                resume = std::min(after + (after == lineEnd ? 1 : 0), whole.size());
                break;
            }
            end = std::min(lineEnd + 1, whole.size());
        }
        m_script = whole.substr(0, end);
        SourceWord body;
        if (document.expands)
            readExpanding(body, true);
        while (!atEnd()) {
            copy(body, std::min(m_script.find('\n', m_at), end) - m_at);
            body.appendWithoutSource(take("\n") ? "\n" : "");
        }
        m_script = whole;
        m_at = resume;
        if (areScripts)
            m_listener.script(body);
        else
            m_listener.text(body);
    }
}

SourceWord ShellReader::readWord()
{
    static constexpr Characters isSpecial = endsShellWord + "\\'\"$`?*+@!=";
    SourceWord word;
    while (!atEnd()) {
        const char c = peek();
        // A process substitution, an array or a group of patterns.
        if (peek(1) == '(' && isAnyOf(c, "<>=?*+@!")) {
            m_at += 2;
            readSubstitution();
            word.appendWithoutSource(c == '=' ? "=" : "");
            word.appendWithoutSource(substituted);
            continue;
        }
        if (endsShellWord(c))
            break;
        if (take("\\\n"))
            continue;
        if (isAnyOf(c, "\\'\"") || (c == '$' && isAnyOf(peek(1), "'\"")))
            word.firstQuote = std::min(word.firstQuote, word.text().size());
        if (c == '\\')
            copyEscaped(word);
        else if (take("'"))
            readSingleQuoted(word);
        else if (take("$'"))
            readAnsiQuoted(word);
        else if (take("\"") || take("$\""))
            readExpanding(word, false);
        else if (!readExpansion(word, false))
            copy(word, skipUntil(m_script, m_at + 1, isSpecial) - m_at);
    }
    return word;
}

void ShellReader::readSingleQuoted(SourceWord &word)
{
    copy(word, std::min(m_script.find('\'', m_at), m_script.size()) - m_at);
    word.isClosed = take("'");
}

void ShellReader::readAnsiQuoted(SourceWord &word)
{
    static constexpr Characters isSpecial("\\'");
    while (!atEnd() && peek() != '\'') {
        if (peek() != '\\' || m_at + 1 == m_script.size()) {
            copy(word, skipUntil(m_script, m_at + 1, isSpecial) - m_at);
            continue;
        }
        const char letter = peek(1);
        const bool isHex = isAnyOf(letter, "xuU");
        const std::string_view digits = m_script.substr(m_at + (isHex ? 2 : 1), letter == 'x'   ? 2
                                                                                : letter == 'u' ? 4
                                                                                : isHex         ? 8
                                                                                                : 3);
        unsigned code = std::uint8_t(letter == 'n' ? '\n' : letter == 't' ? '\t' : letter);
        const char *end = std::from_chars(digits.begin(), digits.end(), code, isHex ? 16 : 8).ptr;
        const Span source{m_at, std::max<std::size_t>(m_at + 2, end - m_script.data())};
        word.append(std::string(1, char(std::min(code, 0xFFU))), source);
        m_at = source.end;
    }
    word.isClosed = take("'");
}

void ShellReader::readExpanding(SourceWord &word, bool isHereDocument)
{
    static constexpr Characters isSpecial("\\\"$`\n");
    while (!atEnd()) {
        if (!isHereDocument && take("\""))
            return;
        if (isHereDocument && take("\n"))
            word.appendWithoutSource("\n");
        else if (peek() == '\\' && isAnyOf(peek(1), isHereDocument ? "$`\\" : "$`\\\""))
            copyEscaped(word);
        else if (!take("\\\n") && !readExpansion(word, true))
            copy(word, skipUntil(m_script, m_at + 1, isSpecial) - m_at);
    }
    word.isClosed = isHereDocument;
}

/// A plain `$name` is left as text: in the middle of a password it is more often part of it.
bool ShellReader::readExpansion(SourceWord &word, bool isQuoted)
{
    if (take("`")) {
        readBackquoted(isQuoted);
    } else if (hasAt(m_script, m_at, "$$")) {
        copy(word, 2);
        return true;
    } else if (hasAt(m_script, m_at, "$(")) {
        ++m_at;
        if (!skipArithmetic() && take("("))
            readSubstitution();
    } else if (take("${")) {
        readBraces();
    } else {
        return false;
    }
    word.appendWithoutSource(substituted);
    return true;
}

void ShellReader::readBackquoted(bool isQuoted)
{
    static constexpr Characters isSpecial("\\`");
    SourceWord script;
    while (!atEnd() && !take("`")) {
        if (peek() == '\\' && isAnyOf(peek(1), isQuoted ? "$`\\\"" : "$`\\"))
            copyEscaped(script);
        else
            copy(script, skipUntil(m_script, m_at + 1, isSpecial) - m_at);
    }
    m_listener.script(script);
}

void ShellReader::readBraces()
{
    static constexpr Characters isPlain = isNamePart + ":!@#%^*+=~/,";
    const std::size_t start = m_at - 2;
    m_at = skipWhile(m_script, m_at, isPlain);
    if (take("}"))
        return reportText({start, m_at});
    if (++m_depth > deepestSubstitution)
        m_at = m_script.size();
    for (SourceWord ignored; !atEnd() && !take("}"); ignored = {}) {
        if (take("\""))
            readExpanding(ignored, false);
        else if (!readExpansion(ignored, false))
            m_at = std::min(m_at + (peek() == '\\' ? 2 : 1), m_script.size());
    }
    --m_depth;
}

void ShellReader::readSubstitution()
{
    if (++m_depth > deepestSubstitution)
        m_at = m_script.size();
    std::vector<HereDocument> outer = std::exchange(m_pending, {});
    readList(true);
    m_pending = std::move(outer);
    --m_depth;
}

/// So that the `<<` of `((1 << 2))` starts no here-document.
bool ShellReader::skipArithmetic()
{
    constexpr std::size_t longestExpression = 256;
    if (!hasAt(m_script, m_at, "(("))
        return false;
    const std::string_view rest = m_script.substr(m_at + 2, longestExpression);
    int depth = 0;
    const std::size_t end =
        skipWhile(rest, 0, [&](char c) { return (depth += (c == '(') - (c == ')')) >= 0; });
    if (!hasAt(rest, end, "))"))
        return false;
    m_at += end + 4;
    return true;
}

} // namespace tw::secrets
