#include "core/audit/namedsecrets.h"

#include "core/text/strings.h"

#include <algorithm>

namespace tw {
namespace {

constexpr auto notFound = std::string_view::npos;
constexpr std::string_view spaces = " \t";
/// Judging whether a value is a secret looks no further, so that passing one over is cheap.
constexpr std::size_t lookAhead = 64;

bool endsWithAny(std::string_view text, std::initializer_list<std::string_view> endings)
{
    return !text.empty() && std::ranges::any_of(endings, [&](std::string_view ending) {
        return text.back() == ending.back() && text.ends_with(ending);
    });
}

bool isLetter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

bool isNameCharacter(char c)
{
    return isLetter(c) || (c >= '0' && c <= '9') || c == '_' || c == '-' || c == '.';
}

std::string_view leadingName(std::string_view text)
{
    return text.substr(0, std::ranges::find_if_not(text, isNameCharacter) - text.begin());
}

std::string_view upToAny(std::string_view text, std::string_view stops)
{
    return text.substr(0, text.find_first_of(stops));
}

bool skip(std::string_view &text, std::string_view prefix)
{
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// Also skips the colour codes that grep and the like put around a match.
void skipAny(std::string_view &text, std::string_view characters)
{
    while (!text.empty()) {
        if (skip(text, "\x1b["))
            text.remove_prefix(std::min(text.find_first_not_of("0123456789;"), text.size() - 1) + 1);
        else if (characters.find(text.front()) != notFound)
            text.remove_prefix(1);
        else
            return;
    }
}

std::string_view quotedValue(std::string_view text)
{
    skip(text, "$");
    for (const std::string_view quote : {R"(""")", "'''", R"(\")"}) {
        if (skip(text, quote))
            return text.substr(0, text.find(quote));
    }
    const char quote = text.front();
    std::size_t end = 1;
    while (end < text.size() && text[end] != quote && text[end] != '\n')
        end += text[end] == '\\' && quote == '"' ? 2 : 1;
    return text.substr(1, end - 1);
}

/// The lines of a YAML block scalar: those that are indented as far as its first.
std::string_view blockValue(std::string_view lines)
{
    const std::size_t indent = std::min(lines.find_first_not_of(' '), lines.size());
    std::size_t end = lines.find('\n');
    while (end != notFound && lines.substr(end + 1).starts_with(lines.substr(0, indent)) && indent > 0)
        end = lines.find('\n', end + 1);
    return indent > 0 ? lines.substr(0, end).substr(indent) : "";
}

std::string_view bareValue(std::string_view text)
{
    const std::string_view value = upToAny(text, " \t\r\n\"'&;\x1b");
    return value.ends_with('\\') ? value.substr(0, value.size() - 1) : value;
}

/// `token = next()` and `password: string` are code.
bool looksLikeCode(std::string_view start)
{
    const std::string_view value = bareValue(start);
    return value.find_first_of("({[") != notFound
           || isOneOf(lowered(upToAny(value, ")},")),
                      {"string", "str", "null", "none", "nil", "true", "false"});
}

/// A header's secret runs to the end of its line; an authorization scheme before it is no secret.
std::string_view headerValue(std::string_view text, bool hasScheme)
{
    const std::string_view scheme = leadingName(text.substr(0, 20));
    if (hasScheme && !scheme.empty() && text.substr(scheme.size()).starts_with(' '))
        text.remove_prefix(scheme.size() + 1);
    const std::string_view value =
        isVariableReference(bareValue(text.substr(0, lookAhead))) ? "" : upToAny(text, "\r\n\"'\\");
    return trimmed(value);
}

bool startsQuoted(std::string_view text)
{
    return text.starts_with('"') || text.starts_with('\'') || text.starts_with("\\\"")
           || text.starts_with("$'");
}

/// The secret that `rest` gives to the name before it; empty if it gives none.
std::string_view secretAfter(std::string_view name, std::string_view rest)
{
    const std::size_t fullSize = rest.size();
    const bool nameIsQuoted = startsQuoted(rest);
    skipAny(rest, nameIsQuoted ? "\\\"'] \t" : spaces);
    const bool adjoins = rest.size() == fullSize;
    const bool colon = !rest.starts_with(":=") && !rest.starts_with("::") && skip(rest, ":");
    const bool assigns =
        colon || (!rest.starts_with("==") && (skip(rest, ":=") || skip(rest, "=>") || skip(rest, "=")));
    const bool isOption = !assigns && !adjoins && !nameIsQuoted
                          && (name.starts_with("--") || name == "aws_secret_access_key")
                          && !rest.starts_with('-');
    const bool isShellStyle = assigns && !colon && adjoins && !rest.starts_with(' ');
    if (!(assigns || isOption)
        || !(isSecretName(name) || (isShellStyle && isOneOf(name, {"PASS", "pass", "Pwd", "pwd"}))))
        return {};

    skipAny(rest, nameIsQuoted && colon ? " \t\r\n" : spaces);
    if (std::string_view typed = rest.substr(leadingName(rest.substr(0, lookAhead)).size());
        colon && skip(typed, " = ") && startsQuoted(typed))
        rest = typed;
    if (startsQuoted(rest)) {
        const std::string_view value = quotedValue(rest);
        return isVariableReference(value) ? "" : value;
    }
    if (const std::string_view line = upToAny(rest.substr(0, 4), "\r\n");
        colon && isOneOf(line, {"|", "|-", "|+", ">", ">-"}) && rest.find('\n') != notFound)
        return blockValue(rest.substr(rest.find('\n') + 1));
    if (const std::string header = lowered(name); colon && endsWithAny(header, {"authorization", "cookie"}))
        return headerValue(rest, header.ends_with("authorization"));
    const std::string_view start = rest.substr(0, lookAhead);
    return isVariableReference(bareValue(start)) || (!isShellStyle && !isOption && looksLikeCode(start))
               ? ""
               : bareValue(rest);
}

} // namespace

bool isSecretName(std::string_view name)
{
    std::string letters;
    for (const char c : lastBytes(name, lookAhead)) {
        if (isLetter(c))
            letters += static_cast<char>(c | 0x20);
    }
    if (endsWithAny(letters, {"pagetoken", "progresstoken", "maxtoken", "file", "path", "length", "stdin"}))
        return false;
    const std::string_view lastWord = name.substr(name.find_last_of("_-.") + 1);
    // In an environment variable, a key is usually a credential.
    if (lastWord == "KEY" && lastWord.size() < name.size())
        return !endsWithAny(letters,
                            {"publickey", "primarykey", "foreignkey", "cachekey", "sortkey", "partitionkey"});
    return letters.find("password") != notFound || letters == "auth"
           || (lastWord.size() < name.size() && isOneOf(lowered(lastWord), {"pwd", "pass", "auth"}))
           || endsWithAny(letters,
                          {"token",         "secret",     "secrets",     "secretvalue",   "secretstring",
                           "secretkeybase", "passwd",     "passphrase",  "authorization", "cookie",
                           "cookies",       "credential", "credentials", "apikey",        "apikeys",
                           "accesskey",     "secretkey",  "privatekey",  "signingkey",    "encryptionkey",
                           "authkey",       "masterkey",  "sshkey"});
}

bool isVariableReference(std::string_view value)
{
    if (!skip(value, "$") || value.empty())
        return false;
    return value.starts_with('{') || value.starts_with('(')
           || value.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == notFound;
}

void redactNamedSecrets(std::string &text)
{
    std::string result;
    std::size_t copied = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view name = leadingName(rest);
        rest.remove_prefix(std::max<std::size_t>(name.size(), 1));
        const std::string_view secret = name.size() < 3 ? "" : secretAfter(name, rest);
        if (secret.empty())
            continue;
        const std::size_t start = secret.data() - text.data();
        result.append(text, copied, start - copied).append(redactedMark);
        copied = start + secret.size();
        rest = std::string_view(text).substr(copied);
    }
    if (copied > 0)
        text = std::move(result.append(text, copied));
}

} // namespace tw
