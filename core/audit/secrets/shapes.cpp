#include "core/audit/secrets/shapes.h"

#include "core/audit/secrets/appearance.h"
#include "core/audit/secrets/lines.h"
#include "core/audit/secrets/names.h"

namespace tw::secrets {
namespace {

/// What must be true of the name.
enum class Place { Anywhere, Variable, Option, Query, LineStart, InQuotes, AfterSetter, Netrc, Expansion };

/// One way of giving a value to a name. The lead is what stands between the two, in any case of letters:
///
///     space  any blanks or none       '  a quote, escaped or not     #  one of  =  :  :=  =>  ?=
///     _      one blank                @  a word, such as a type      ?  the symbol before is optional
///     ~      white space, which may go on to the next line
struct Shape {
    std::string_view lead;
    Place place;
    Ending ending;
    Appearance ifSure; ///< The least that the value must look like, by how certain the name is.
    Appearance ifLikely;
    std::string_view names = {}; ///< If given, the shape is only for these, and they count as sure.
};

namespace table {

using enum Place;
using enum Ending;
using enum Appearance;

/// The first shape that finds a secret decides.
constexpr Shape shapes[] = {
    {"'? : ", Anywhere, Cookies, Harmless, Harmless, "cookie"}, // Cookie: a=1; b=2
    {"'? : ", Anywhere, FirstCookie, Harmless, Harmless, "set-cookie"},
    {"=", Variable, Bare, Identifier, Identifier}, // API_TOKEN=abc
    {"=", Variable, Quoted, Identifier, Identifier},
    {"=", Anywhere, Bare, Word, Word, "pass pwd"}, // Server=db;Pwd=abc
    {"=", Query, Bare, Word, Word}, // ?token=abc
    {"=", Option, Bare, Word, Word}, // --token=abc
    {"=", Anywhere, Bare, Word, Mixed}, // password=abc
    {":?-", Expansion, Bare, Word, Word}, // ${PASSWORD:-abc}
    {"'?]? # ", Anywhere, Quoted, Identifier, Mixed}, // env["password"] = "abc"
    {"' :~", InQuotes, Quoted, Identifier, Mixed},
    {"'?]? # ", Anywhere, Quoted, Mixed, Mixed, "pass pwd"},
    {" # ", LineStart, Line, Word, Mixed}, // password: two words
    {"'?]? # ", Anywhere, Bare, Mixed, Mixed}, // with password: abc123, and so on
    {" : ", Anywhere, Bare, Mixed, Mixed, "pass"},
    {" : ", Anywhere, Block, Identifier, Word}, // password: |
    {" :? @ = ", Anywhere, Quoted, Word, Mixed}, // password: str = "abc"
    {"[] = ", Anywhere, Quoted, Word, Mixed}, // char password[] = "abc"
    {"'?]? # @( ", Anywhere, Quoted, Random, Random}, // secret = []byte("...")
    {"'?]?)? ===? ", Anywhere, Quoted, Mixed, Random}, // password == "abc123"
    {"')? || ", InQuotes, Quoted, Mixed, Mixed}, // env("PASSWORD") || "abc123"
    {" || ", Variable, Quoted, Mixed, Mixed},
    {"' , ", InQuotes, Quoted, Mixed, Mixed}, // define("DB_PASSWORD", "abc123")
    {"( ", Anywhere, Quoted, Mixed, Random}, // setPassword("abc123")
    {">", Anywhere, Element, Identifier, Mixed}, // <password>abc</password>
    {"'>", InQuotes, Element, Mixed, Mixed}, // <entry key="password">abc123</entry>
    {"</@>~<@>", Anywhere, Element, Word, Mixed}, // <key>Password</key> <string>abc</string>
    {"'?,?~'?value'? # ", Anywhere, Quoted, Identifier, Word}, // name: PASSWORD, value: "abc"
    {"'?,?~'?value'? # ", Anywhere, Bare, Identifier, Word},
    {"' {~default = ", InQuotes, Quoted, Word, Mixed}, // variable "password" { default = "abc" }
    {"_by_", Anywhere, Quoted, Identifier, Identifier, "identified"}, // IDENTIFIED BY 'abc'
    {"_by_", Anywhere, Bare, Mixed, Mixed, "identified"},
    {"_with_@_by_", Anywhere, Quoted, Identifier, Identifier, "identified"},
    {"_", Anywhere, Quoted, Word, Word, "password"}, // CREATE ROLE app PASSWORD 'abc'
    {"_", Anywhere, Bare, Mixed, Mixed, "bearer"},
    {"_ ", AfterSetter, Quoted, Word, Word}, // ENV API_TOKEN abc
    {"_ ", AfterSetter, Bare, Word, Word},
    {"_ ", Netrc, Bare, Word, Word, "password"},
    {"_", Option, Quoted, Word, Word}, // --token abc123
    {"_", Option, Bare, Mixed, Mixed},
    {"_ ", LineStart, Quoted, Mixed, Random}, // requirepass abc123
    {"_ ", LineStart, Line, Mixed, Random},
    {"_", Anywhere, Bare, Mixed, Random, "password passphrase secret"},
    {"_is:?_", Anywhere, Quoted, Mixed, Random}, // The password is abc123.
    {"_is:?_", Anywhere, Bare, Mixed, Random},
};

} // namespace table

/// These come before a credential and are no secret.
constexpr std::string_view schemes =
    "bearer basic token api-key apikey key digest negotiate ntlm oauth bot ssws splunk";

/// A value is judged by this much of it, so that passing over one that is no secret is cheap.
constexpr std::size_t lookAhead = 256;

std::size_t skipAssignment(std::string_view text, std::size_t at)
{
    const char c = byteAt(text, at);
    const char next = byteAt(text, at + 1);
    if ((next == '=' && (c == ':' || c == '?')) || (c == '=' && next == '>'))
        return at + 2;
    return (c == '=' || c == ':') && next != c ? at + 1 : at;
}

std::size_t skipToNextContent(std::string_view text, std::size_t at)
{
    at = skipSpacing(text, at);
    const std::size_t line = skipLineBreak(text, at);
    if (line == at)
        return at;
    at = skipLineNumber(text, line);
    return skipSpacing(text, at + (isAnyOf(byteAt(text, at), "+-") ? 1 : 0));
}

std::size_t skipSymbol(std::string_view text, std::size_t at, char symbol)
{
    static constexpr Characters isTypePart = isIdentifierPart + ".&[]?";
    switch (symbol) {
    case ' ':
        return skipSpacing(text, at);
    case '~':
        return skipToNextContent(text, at);
    case '_':
        return at + (isBlank(byteAt(text, at)) ? 1 : 0);
    case '\'':
        return skipQuote(text, at);
    case '#':
        return skipAssignment(text, at);
    case '@':
        return skipWhile(text, at, isTypePart);
    default:
        return at + (loweredAscii(byteAt(text, at)) == symbol ? 1 : 0);
    }
}

/// Where the value starts, or nowhere.
std::size_t matchLead(std::string_view text, std::size_t at, std::string_view lead)
{
    for (std::size_t i = 0; i < lead.size(); ++i) {
        const bool isOptional = byteAt(lead, i + 1) == '?';
        const std::size_t next = skipSymbol(text, at, lead[i]);
        if (next == at && !isOptional && lead[i] != ' ' && lead[i] != '~')
            return nowhere;
        at = next;
        i += isOptional ? 1 : 0;
    }
    return skipColours(text, at);
}

bool isAt(Place place, std::string_view text, Span name)
{
    const std::string_view before = lastBytes(text.substr(0, name.start), 80);
    const char previous = byteAt(text, name.start - 1);
    switch (place) {
    case Place::Anywhere:
        return true;
    case Place::Variable:
        return isVariableName(name.in(text));
    case Place::Option:
        return text[name.start] == '-';
    case Place::Query:
        return previous == '?' || previous == '&' || before.ends_with("&amp;");
    case Place::LineStart:
        return startsLine(text, name.start);
    case Place::InQuotes:
        return isQuote(previous) || previous == ':';
    case Place::AfterSetter:
        return previous == ' ' && isVariableName(name.in(text))
               && anyListed("ENV setx setenv SetEnv -x -gx -Ux", [&](std::string_view setter) {
                      return before.substr(0, before.size() - 1).ends_with(setter);
                  });
    case Place::Netrc:
        return contains(before, "machine ") && contains(before, "login ");
    case Place::Expansion:
        return before.ends_with("${");
    }
    return false;
}

/// `/etc/passwd:`, `arn:aws:secret:`, `ok ? "password" :` and `Unexpected token:` assign nothing.
bool onlySeemsAssigned(std::string_view text, Span name)
{
    const std::string_view before = text.substr(0, name.start);
    const char previous = byteAt(text, name.start - 1);
    const bool hasColon = byteAt(text, name.end) == ':';
    return (hasColon && previous == '/' && byteAt(text, name.start - 2) != '/')
           || (hasColon && previous == ':' && !isBlank(byteAt(text, name.end + 1)))
           || (isQuote(previous) && before.substr(0, before.size() - 1).ends_with("? "))
           || before.ends_with("nexpected ");
}

Appearance requirement(const Shape &shape, Certainty certainty, bool isInQuery)
{
    if (!shape.names.empty() || certainty == Certainty::Sure)
        return shape.ifSure;
    if (certainty == Certainty::Likely)
        return shape.ifLikely;
    if (isInQuery && certainty != Certainty::None)
        return Appearance::Mixed;
    return certainty == Certainty::Possible && shape.ifLikely < Appearance::Random ? Appearance::Random
                                                                                   : Appearance::Unreachable;
}

/// `password=password` passes a variable on, and `ACCESS_TOKEN = "access_token"` names a field.
bool repeatsName(std::string_view value, std::string_view name)
{
    const std::string letters = joined(wordsOfName(value), "");
    return std::ranges::count_if(value, isDigit) == 0 && joined(wordsOfName(name), "").ends_with(letters);
}

std::size_t skipScheme(std::string_view text, std::size_t at)
{
    const std::size_t end = skipWhile(text, at, isNamePart);
    return byteAt(text, end) == ' ' && isListed(inLowerCase(text.substr(at, end - at)), schemes) ? end + 1
                                                                                                 : at;
}

/// What follows `Authorization:` and a scheme. Some schemes have a list of parameters for a credential.
Span credentialAt(std::string_view text, std::size_t at, const OpenQuotes &quotes)
{
    const std::string_view near = text.substr(0, at + lookAhead);
    const std::size_t schemeEnd = skipWhile(near, at, isNamePart);
    if (schemeEnd == at || byteAt(near, schemeEnd) != ' ')
        return {};
    const std::size_t start = skipWhile(near, schemeEnd, isBlank);
    const Appearance least = skipScheme(near, at) > at ? Appearance::Identifier : Appearance::Mixed;
    if (appearanceOf(readValue(near, start, Ending::Bare, quotes).span.in(near)) < least
        || (least == Appearance::Mixed
            && appearanceOf(near.substr(at, schemeEnd - at)) == Appearance::Random))
        return {};
    Span span = readValue(text, start, Ending::Bare, quotes).span;
    if (contains(span.in(text), "=") && isAnyOf(byteAt(text, span.end), ",\"")
        && byteAt(text, span.end + 1) > ',')
        span.end = quotes.endOfInnermost(text, span.end);
    return span;
}

Span secretAt(std::string_view text, Span name, std::size_t at, const Shape &shape, Appearance least,
              const OpenQuotes &quotes)
{
    const std::string_view near = text.substr(0, at + lookAhead);
    const Value value = readValue(near, at, shape.ending, quotes);
    if (value.span.empty())
        return {};
    const std::size_t start = skipScheme(near.substr(0, value.span.end), value.span.start);
    std::string_view judged = Span{start, value.span.end}.in(near);
    judged = judged.substr(0, judged.find('\n'));
    const Appearance appearance = appearanceOf(judged);
    if (appearance < (value.mayBeCode ? std::max(least, Appearance::Mixed) : least))
        return {};
    const bool isAssignedInShell = shape.place == Place::Variable && shape.lead == "=";
    if (least != Appearance::Harmless && appearance < Appearance::Mixed && !isAssignedInShell
        && repeatsName(judged, name.in(text)))
        return {};
    return {start, readValue(text, at, shape.ending, quotes).span.end};
}

} // namespace

Span secretOfName(std::string_view text, Span name, OpenQuotes &quotes)
{
    const std::string_view near = text.substr(0, name.end + lookAhead);
    const std::size_t nameEnd = skipColours(near, name.end);
    if (isAnyOf(byteAt(near, nameEnd), ";./*&") || onlySeemsAssigned(text, name))
        return {};
    const std::string lower = inLowerCase(lastBytes(name.in(text), 80));
    const Certainty certainty = certaintyOf(name.in(text));
    const bool isInQuery = isAt(Place::Query, text, name) && byteAt(text, nameEnd) == '=';
    if (certainty <= Certainty::InRequest && !isInQuery && lower != "identified")
        return {};
    // The working folder, and a test runner's verdict.
    if (name.in(text) == "PWD" ? startsLine(text, name.start)
                               : name.in(text) == "PASS" && text.substr(nameEnd).starts_with(':'))
        return {};

    for (const Shape &shape : table::shapes) {
        const Appearance least = requirement(shape, certainty, isInQuery);
        if (least == Appearance::Unreachable || (!shape.names.empty() && !isListed(lower, shape.names)))
            continue;
        const std::size_t at = matchLead(near, nameEnd, shape.lead);
        if (at >= near.size() || !isAt(shape.place, text, name))
            continue;
        quotes.advance(text, name.start);
        OpenQuotes atValue = quotes;
        atValue.advance(text, at);
        if (lower.ends_with("authorization") && contains(shape.lead, "#")) {
            if (const Span secret = credentialAt(text, at, atValue); !secret.empty())
                return secret;
        }
        if (const Span secret = secretAt(text, name, at, shape, least, atValue); !secret.empty())
            return secret;
    }
    return {};
}

} // namespace tw::secrets
