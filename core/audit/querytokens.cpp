#include "core/audit/querytokens.h"

#include "core/base/spelling.h"

namespace tw {
namespace {

using Type = QueryToken::Type;

enum class Parentheses { AreText, Group };

std::string_view firstWordOf(std::string_view text)
{
    return text.substr(0, text.find_first_of(" \t\r\n"));
}

/// Those that open, less those that close.
std::ptrdiff_t openParenthesesIn(std::string_view word)
{
    return std::ranges::count(word, '(') - std::ranges::count(word, ')');
}

std::optional<QueryField> fieldAtStartOf(std::string_view word)
{
    const std::size_t colon = word.find(':');
    if (colon == std::string_view::npos || word.substr(colon).starts_with("::"))
        return std::nullopt;
    const auto field = parseEnum<QueryField>(word.substr(0, colon));
    return field ? std::optional(*field) : std::nullopt;
}

/// `(void)` is a word of its own, and `(tool:Bash)` is a group.
bool opensGroup(std::string_view word)
{
    const std::string_view inner = word.substr(std::min(word.find_first_not_of('('), word.size()));
    return word.starts_with('(')
           && (openParenthesesIn(word) > 0 || inner.starts_with('"') || fieldAtStartOf(inner));
}

/// Reads from an opening quote to its closing one. Two quotes inside stand for one.
Result<std::string> takePhrase(std::string_view &rest)
{
    std::string phrase;
    for (rest.remove_prefix(1);; rest.remove_prefix(1)) {
        const std::size_t end = rest.find('"');
        if (end == std::string_view::npos)
            return invalid("a phrase has no closing quote");
        phrase.append(rest.substr(0, end));
        rest.remove_prefix(end + 1);
        if (!rest.starts_with('"'))
            return phrase;
        phrase += '"';
    }
}

Result<> takeTerm(std::string_view &rest, QueryToken &token)
{
    if ((token.field = fieldAtStartOf(firstWordOf(rest))))
        rest.remove_prefix(rest.find(':') + 1);
    token.quoted = rest.starts_with('"');
    if (token.quoted) {
        TW_ASSIGN(token.value, takePhrase(rest));
        return {};
    }
    std::string_view word = firstWordOf(rest);
    for (auto closed = std::min(std::ptrdiff_t(token.depth), -openParenthesesIn(word));
         closed > 0 && word.ends_with(')'); --closed)
        word.remove_suffix(1);
    token.value = word;
    rest.remove_prefix(word.size());
    if (!token.field && isOneOf(word, {"OR", "NOT"}))
        token.type = word == "OR" ? Type::Or : Type::Not;
    return {};
}

Result<std::vector<QueryToken>> tokensOf(std::string_view rest, Parentheses parentheses)
{
    constexpr std::size_t maxDepth = 20;
    std::vector<QueryToken> tokens;
    std::size_t depth = 0;
    while (!(rest = trimmed(rest)).empty()) {
        QueryToken &token = tokens.emplace_back(QueryToken{.depth = depth, .source = rest});
        if (parentheses == Parentheses::Group && depth < maxDepth && opensGroup(firstWordOf(rest))) {
            token.type = Type::Open;
            ++depth;
            rest.remove_prefix(1);
        } else if (depth > 0 && rest.starts_with(')')) {
            token.type = Type::Close;
            --depth;
            rest.remove_prefix(1);
        } else {
            TW_TRY(takeTerm(rest, token));
        }
        token.source.remove_suffix(rest.size());
    }
    if (depth > 0)
        return invalid("a group is not closed");
    return tokens;
}

} // namespace

Result<std::vector<QueryToken>> tokenizeQuery(std::string_view text)
{
    const auto callsForGroups = [](const QueryToken &token) {
        return token.type == Type::Or || token.type == Type::Not || (token.field && token.depth > 0);
    };
    if (auto grouped = tokensOf(text, Parentheses::Group);
        grouped && std::ranges::any_of(*grouped, callsForGroups))
        return grouped;
    return tokensOf(text, Parentheses::AreText);
}

std::string hintFor(std::span<const QueryToken> tokens)
{
    const bool hasOr = std::ranges::count(tokens, Type::Or, &QueryToken::type) > 0;
    for (const QueryToken &token : tokens) {
        if (token.type != Type::Term || token.field || token.quoted)
            continue;
        const std::string_view word = token.value;
        if (opensGroup(word) && (hasOr || fieldAtStartOf(word.substr(1))))
            return quote(word) + " is searched as text, since its parenthesis is not closed";
        const std::size_t colon = word.find(':');
        if (colon < 3 || colon >= word.size() - 1 || contains(":/", word.substr(colon + 1, 1)))
            continue;
        if (const auto name = nearestName(word.substr(0, colon), EnumNames<QueryField>::names))
            return quote(word) + " is searched as text; did you mean "
                   + quote(*name + std::string(word.substr(colon))) + '?';
    }
    return {};
}

} // namespace tw
