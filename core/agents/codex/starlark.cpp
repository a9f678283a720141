#include "core/agents/codex/starlark.h"

#include "core/json/parse.h"
#include "core/json/write.h"

#include <re2/re2.h>

namespace tw {
namespace {

using Tokens = std::vector<std::string_view>;

/// As JSON, which has the same escapes but for a single quote's.
std::string stringAsJson(std::string_view token)
{
    if (token.starts_with('r'))
        return json::write(token.substr(2, token.size() - 3));
    const std::size_t quotes = token.size() >= 6 && token[1] == token[0] && token[2] == token[0] ? 3 : 1;
    std::string text = "\"";
    for (std::size_t i = quotes; i + quotes < token.size(); ++i) {
        const bool isEscaped = token[i] == '\\';
        const char c = token[isEscaped ? ++i : i];
        text += c == '\n'                              ? "\\n"
                : c == '\t'                            ? "\\t"
                : (isEscaped && c != '\'') || c == '"' ? std::string{'\\', c}
                                                       : std::string{c};
    }
    return text + '"';
}

/// Respells `f(a=[…])` as a JSON object, which fails to parse if there is anything but literals in it.
StarlarkStatement statementOf(const Tokens &tokens)
{
    StarlarkStatement statement{std::string(tokens.front().begin(), tokens.back().end())};
    if (tokens.size() < 3 || tokens[1] != "(" || tokens.back() != ")")
        return statement;
    std::string object = "{";
    for (std::size_t i = 2; i + 1 < tokens.size(); ++i) {
        if (tokens[i].ends_with('"') || tokens[i].ends_with('\''))
            object += stringAsJson(tokens[i]);
        else if (tokens[i + 1] == "=")
            object += json::write(tokens[i++]) + ':';
        else if (tokens[i] != "," || (tokens[i + 1] != "]" && tokens[i + 1] != ")"))
            object += tokens[i];
    }
    if (Result<json::Value> arguments = json::parse(object + '}')) {
        statement.function = tokens.front();
        statement.arguments = std::move(*arguments);
    }
    return statement;
}

} // namespace

Result<std::vector<StarlarkStatement>> readStarlark(std::string_view text)
{
    static const RE2 nextToken(
        R"re((?s)((?:\s|#[^\n]*)*)(""".*?"""|\'{3}.*?\'{3}|r?"(?:[^"\\\n]|\\.)*"|r?'(?:[^'\\\n]|\\.)*'|\w+|[^\s#]|$))re");
    std::vector<StarlarkStatement> statements;
    Tokens tokens;
    std::int64_t depth = 0;
    re2::StringPiece rest(text.data(), text.size());
    for (re2::StringPiece gap, piece; RE2::Consume(&rest, nextToken, &gap, &piece) && !piece.empty();) {
        const std::string_view token(piece.data(), piece.size());
        if (token == "\"" || token == "'")
            return invalid("line " + std::to_string(std::count(text.data(), token.data(), '\n') + 1)
                           + ": a string is not closed");
        // An indented line belongs to the statement above it.
        if (depth == 0 && !tokens.empty() && gap.ends_with("\n"))
            statements.push_back(statementOf(std::exchange(tokens, {})));
        depth += isOneOf(token, {"(", "[", "{"}) ? 1 : isOneOf(token, {")", "]", "}"}) ? -1 : 0;
        tokens.push_back(token);
    }
    if (!rest.empty())
        return invalid("it is not UTF-8 text");
    if (depth != 0)
        return invalid("its brackets do not match");
    if (!tokens.empty())
        statements.push_back(statementOf(tokens));
    return statements;
}

} // namespace tw
