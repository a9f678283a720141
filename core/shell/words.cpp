#include "core/base/unicode.h"
#include "core/shell/parser.h"

#include <charconv>

namespace tw::shell {
namespace {

bool isNameCharacter(char c)
{
    return std::isalnum(std::uint8_t(c)) != 0 || c == '_';
}

bool isAlwaysPlain(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '+' && c <= ':') || c == '_';
}

bool endsInEscape(std::string_view line)
{
    return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
}

/// Decodes the escape that follows a backslash in $'...', and returns its length.
std::size_t decodeEscape(std::string_view rest, std::string &text)
{
    const char letter = rest.front();
    if (const std::size_t at = std::string_view("abeEfnrtv\\'\"?").find(letter);
        at != std::string_view::npos) {
        text += "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"[at];
        return 1;
    }
    if (letter == 'c' && rest.size() > 1 && rest[1] != '\'' && rest[1] != '\\') {
        text += char(rest[1] & 0x1F);
        return 2;
    }
    const bool isHex = letter == 'x' || letter == 'u' || letter == 'U';
    const std::string_view digits = rest.substr(isHex ? 1 : 0, letter == 'x'   ? 2
                                                               : letter == 'u' ? 4
                                                               : letter == 'U' ? 8
                                                                               : 3);
    std::uint32_t value = 0;
    const char *end = std::from_chars(digits.begin(), digits.end(), value, isHex ? 16 : 8).ptr;
    if (end == digits.begin()) {
        text += '\\';
        return 0;
    }
    if (letter == 'u' || letter == 'U')
        appendCodePoint(text, value <= 0x10FFFF ? value : replacementCharacter);
    else
        text += char(value);
    return end - rest.begin();
}

} // namespace

Word Parser::requireWord(std::string_view what)
{
    std::optional<Word> word = readWord();
    if (!word)
        refuse(std::string(what) + " is missing");
    return word ? std::move(*word) : Word();
}

std::optional<Word> Parser::readWord()
{
    skipBlanks();
    const std::size_t start = m_at;
    Word word;
    while (!atEnd()) {
        // Most of a word is characters that mean nothing to the shell, and those are taken at once.
        const std::string_view rest = m_text.substr(m_at);
        const std::string_view plain(rest.begin(), std::ranges::find_if_not(rest, isAlwaysPlain));
        word.append(plain, Word::Plain);
        if ((m_at += plain.size()) == m_text.size())
            break;
        const std::size_t from = m_at;
        const bool followsPlain = word.origins.ends_with(Word::Plain);
        const bool isZsh = m_dialect == Dialect::Zsh;
        if (take("<(") || take(">(") || (m_dialect == Dialect::Fish && take("("))
            || (isZsh && m_at == start && take("=("))) {
            const bool readsPipe =
                std::exchange(m_context.readsPipe, m_context.readsPipe || m_text[from] == '>');
            readSubstitution(from);
            m_context.readsPipe = readsPipe;
            word.append(m_text.substr(from, m_at - from), Word::Expansion);
        } else if (peek() == '(' && followsPlain && word.text.ends_with('=') && word.isAssignment()) {
            readArray(word);
        } else if (peek() == '(' && followsPlain && peek(1) != ')'
                   && (contains("?*+@!", {&word.text.back(), 1})
                       || (isZsh && word.findPlain("*?/.") != std::string::npos))) {
            readPatternGroup(word);
        } else if (wordEnders.find(peek()) != std::string_view::npos) {
            break;
        } else if (take("\\\n")) {
        } else if (peek() == '\\' && m_at + 1 < m_text.size()) {
            word.append(m_text.substr(m_at + 1, 1), Word::Quoted);
            m_at += 2;
        } else if (take("'")) {
            readSingleQuoted(word);
        } else if (take("$'")) {
            readAnsiQuoted(word);
        } else if (take("\"") || take("$\"")) {
            word.hasDoubleQuotes = true;
            readDoubleQuoted(word, false);
        } else if (!readExpansion(word, false)) {
            word.append(m_text.substr(m_at++, 1), Word::Plain);
        }
    }
    if (m_at == start)
        return std::nullopt;
    spend(word.text.size());
    if (--m_allowance.words < 0)
        refuse("it has more than the limit of 100,000 words");
    skipBlanks();
    return word;
}

void Parser::readArray(Word &word)
{
    const Level level(*this);
    take("(");
    spend(word.text.size());
    Words items;
    for (skipLines(); std::optional<Word> item = readWord(); skipLines())
        items.push_back(std::move(*item));
    if (!take(")"))
        refuse("an array is not closed");
    word.append('(' + joinedWords(items) + ')', Word::Expansion);
}

void Parser::readPatternGroup(Word &word)
{
    const std::size_t from = m_at++;
    readUntilClosing('(', ')', false);
    word.append(m_text.substr(from, m_at - from), Word::Expansion);
}

void Parser::readSingleQuoted(Word &word)
{
    const std::size_t close = m_text.find('\'', m_at);
    if (close == std::string_view::npos)
        return refuse("a single quote is not closed");
    word.append(m_text.substr(m_at, close - m_at), Word::Quoted);
    m_at = close + 1;
}

void Parser::readAnsiQuoted(Word &word)
{
    std::string text;
    while (!atEnd() && peek() != '\'') {
        if (const char c = m_text[m_at++]; c != '\\' || atEnd())
            text += c;
        else
            m_at += decodeEscape(m_text.substr(m_at), text);
    }
    if (!take("'"))
        refuse("a single quote is not closed");
    // Bash drops what follows a zero byte.
    word.append(text.substr(0, text.find('\0')), Word::Quoted);
}

void Parser::readDoubleQuoted(Word &word, bool isHereDocument)
{
    const std::string_view special = isHereDocument ? "$`\\" : "$`\\\"";
    while (!atEnd()) {
        const std::size_t next = std::min(m_text.find_first_of(special, m_at), m_text.size());
        word.append(m_text.substr(m_at, next - m_at), Word::Quoted);
        m_at = next;
        if (take("\""))
            return;
        if (atEnd() || take("\\\n") || readExpansion(word, true))
            continue;
        m_at += peek() == '\\' && special.find(peek(1)) != std::string_view::npos ? 1 : 0;
        word.append(m_text.substr(m_at++, 1), Word::Quoted);
    }
    if (!isHereDocument)
        refuse("a double quote is not closed");
}

bool Parser::readExpansion(Word &word, bool isQuoted)
{
    const std::size_t start = m_at;
    if (take("`")) {
        readBackquoted(isQuoted);
    } else if (!take("$")) {
        return false;
    } else {
        while (take("\\\n")) {}
        if (takeArithmetic()) {
        } else if (take("(")) {
            readSubstitution(start);
        } else if (sees("{ ") || sees("{\t") || sees("{\n") || sees("{|")) {
            // Bash 5.3 and ksh run these as commands.
            m_at += 2;
            const Level level(*this);
            readList();
            if (!take("}"))
                refuse("a brace is not closed");
        } else if (take("{")) {
            readUntilClosing('\0', '}', isQuoted);
        } else if (take("[")) {
            readUntilClosing('[', ']', true);
        } else if (std::string_view("@*#?$!-0123456789").find(peek()) != std::string_view::npos) {
            ++m_at;
        } else if (isNameCharacter(peek())) {
            while (isNameCharacter(peek()))
                ++m_at;
        } else {
            m_at = start;
            return false;
        }
    }
    spend(m_at - start);
    word.append(m_text.substr(start, m_at - start), Word::Expansion);
    return true;
}

/// Within double quotes, single quotes keep the closing character from counting, but not substitutions.
void Parser::readUntilClosing(char open, char close, bool isQuoted)
{
    const Level level(*this);
    Word inner;
    bool isSingleQuoted = false;
    for (int depth = 1; !atEnd();) {
        const char c = peek();
        if (readExpansion(inner, isQuoted))
            continue;
        if (!isQuoted && take("$'")) {
            readAnsiQuoted(inner);
            continue;
        }
        if (!isQuoted && (take("<(") || take(">("))) {
            readSubstitution(m_at - 2);
            continue;
        }
        m_at = std::min(m_at + (c == '\\' && !isSingleQuoted ? 2 : 1), m_text.size());
        if (c == '\'' && isQuoted)
            isSingleQuoted = !isSingleQuoted;
        else if (c == '\'')
            readSingleQuoted(inner);
        else if (c == '"' && !isSingleQuoted)
            readDoubleQuoted(inner, false);
        else if (!isSingleQuoted && (depth += c == close ? -1 : c == open && c != '\0' ? 1 : 0) == 0)
            return;
    }
    refuse(quote(std::string(1, close)) + " is missing");
}

/// At a `((`. As in bash, it is arithmetic if its two parentheses close together, and else two subshells.
bool Parser::takeArithmetic()
{
    if (!sees("(("))
        return false;
    std::size_t at = m_at + 2;
    for (int depth = 1; at < m_text.size() && depth > 0; ++at) {
        const char c = m_text[at];
        if (c == '\'' || c == '"')
            at = std::min(m_text.find(c, at + 1), m_text.size());
        at += c == '\\' ? 1 : 0;
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    }
    spend(at - m_at);
    if (atEnd() || at >= m_text.size() || m_text[at] != ')')
        return false;
    m_at += 2;
    readUntilClosing('(', ')', true);
    if (!take(")"))
        refuse("an arithmetic expression is not closed");
    return true;
}

void Parser::readNested(std::string_view text, const std::function<void(Parser &)> &read)
{
    const Level level(*this);
    spend(text.size());
    Parser nested(m_script.problem.empty() ? text : "", m_script, m_allowance, m_dialect);
    nested.m_context = m_context;
    nested.m_chain = m_chain;
    read(nested);
    if (!m_script.problem.empty())
        m_at = m_text.size();
}

void Parser::readBackquoted(bool isQuoted)
{
    const std::size_t start = m_at - 1;
    std::string text;
    for (; !atEnd() && peek() != '`'; text += m_text[m_at++]) {
        if (peek() == '\\'
            && (peek(1) == '`' || peek(1) == '\\' || peek(1) == '$' || (isQuoted && peek(1) == '"')))
            ++m_at;
    }
    if (!take("`"))
        return refuse("a backquote is not closed");
    const std::size_t stream = m_script.streamCount++;
    m_script.substitutions.push_back({std::string(m_text.substr(start, m_at - start)), stream});
    readNested(text, [&](Parser &nested) {
        nested.m_context.writesTo = stream;
        nested.m_script.parentScopes.push_back(
            std::exchange(nested.m_context.scope, nested.m_script.parentScopes.size()));
        nested.readAll();
    });
}

void Parser::readHereDocuments()
{
    for (const HereDocument &document : std::exchange(m_pending, {})) {
        std::string body;
        // Without its last line it runs to the end, as in bash.
        for (std::string line; !atEnd();) {
            const std::size_t start = m_at;
            const std::size_t end = std::min(m_text.find('\n', m_at), m_text.size());
            std::string_view piece = m_text.substr(start, end - start);
            m_at = std::min(end + 1, m_text.size());
            if (document.stripsTabs && line.empty())
                piece.remove_prefix(std::min(piece.find_first_not_of('\t'), piece.size()));
            if (document.expands && endsInEscape(piece)) {
                line += piece.substr(0, piece.size() - 1);
                continue;
            }
            if ((line += piece) == document.delimiter)
                break;
            // Bash lets a substitution's parenthesis follow the delimiter on its line.
            if (m_context.scope != 0 && piece.starts_with(document.delimiter + ')')) {
                m_at = end - piece.size() + document.delimiter.size();
                break;
            }
            body += std::exchange(line, {}) + '\n';
        }
        Word text = document.expands ? Word() : Word::literal(body);
        if (document.expands)
            readNested(body, [&](Parser &nested) { nested.readDoubleQuoted(text, true); });
        m_script.hereTexts[document.slot] = std::move(text);
    }
}

} // namespace tw::shell
