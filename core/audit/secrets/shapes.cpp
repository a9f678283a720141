#include "core/audit/secrets/shapes.h"

#include "core/audit/secrets/appearance.h"
#include "core/audit/secrets/lines.h"
#include "core/audit/secrets/names.h"
#include "core/audit/secrets/secrets.h"
#include "core/audit/secrets/shapetable.h"

namespace tw::secrets {
namespace {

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
    case '^': {
        const std::size_t next = skipToNextContent(text, at);
        return next > skipSpacing(text, at) && isBlank(text[next - 1]) ? next : at;
    }
    case '%':
        return skipUntil(text, at, isBlank + "\r\n");
    case '*': {
        const std::size_t end = skipUntil(text, at, Characters(",(){}\n"));
        return byteAt(text, end) == ',' ? end + 1 : at;
    }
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
               && anyListed("ENV setx setenv SetEnv -x -gx -Ux ", [&](std::string_view setter) {
                      return before.substr(0, before.size() - 1).ends_with(setter);
                  });
    case Place::Netrc:
        return contains(before, "machine ") && contains(before, "login ");
    case Place::ConnectionString:
        return before.substr(0, skipBackWhile(before, before.size(), isBlank)).ends_with(';')
               && containsListed(inLowerCase(before),
                                 "server= source= database= catalog= uid= id= username=");
    case Place::Sql:
        return isVariableName(name.in(text)) || containsListed(inLowerCase(before), "create alter grant");
    case Place::Expansion:
        return before.ends_with("${");
    }
    return false;
}

/// `/etc/passwd:`, `arn:aws:secret:`, `ok ? "password" :`, `Unexpected token:` and a test's `PASS:` assign
/// nothing.
bool onlySeemsAssigned(std::string_view text, Span name)
{
    const std::string_view before = text.substr(0, name.start);
    const char previous = byteAt(text, name.start - 1);
    const bool hasColon = byteAt(text, name.end) == ':';
    return (hasColon && previous == '/' && byteAt(text, name.start - 2) != '/')
           || (hasColon && previous == ':' && !isBlank(byteAt(text, name.end + 1)))
           || (isQuote(previous) && before.substr(0, before.size() - 1).ends_with("? "))
           || before.ends_with("nexpected ") || (name.in(text) == "PASS" && hasColon);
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
    const std::string whole = joined(wordsOfName(name), "");
    const bool isLabel = isUpper(value.front()) && consistsOf(value.substr(1), isLower);
    return name.ends_with(value)
           || (!hasAny(value, isDigit) && !letters.empty()
               && (isLabel ? contains(whole, letters) : whole.ends_with(letters)));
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
    if (hasAt(near, start, redactedMark))
        return {start, start + redactedMark.size()};
    const std::string scheme = inLowerCase(near.substr(at, schemeEnd - at));
    const std::string_view first = readValue(near, start, Ending::Bare, quotes).span.in(near);
    if (isListed(scheme, "digest oauth signature hawk aws4-hmac-sha256") && contains(first, "="))
        return {start, quotes.endOfInnermost(text, start)};
    const bool isKnown = isListed(scheme, schemes);
    if (appearanceOf(first) < (isKnown ? Appearance::Identifier : Appearance::Mixed)
        || (!isKnown && appearanceOf(scheme) >= Appearance::Mixed))
        return {};
    return readValue(text, start, Ending::Bare, quotes).span;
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
    if (appearance
        < (value.mayBeCode && shape.place != Place::Expansion ? std::max(least, Appearance::Mixed) : least))
        return {};
    const bool isAssignedInShell = shape.place == Place::Variable && shape.lead == "=";
    if (appearance != Appearance::Harmless && !isAssignedInShell && repeatsName(judged, name.in(text)))
        return {};
    return {start, readValue(text, at, shape.ending, quotes).span.end};
}

} // namespace

Spans secretsOfName(std::string_view text, Span name, OpenQuotes &quotes)
{
    const std::string_view near = text.substr(0, name.end + lookAhead);
    const std::size_t nameEnd = skipColours(near, name.end);
    if (!isAnyOf(byteAt(near, nameEnd), " \t\r\n=:?\"'`\\])([<>") || onlySeemsAssigned(text, name))
        return {};
    const std::string lower = inLowerCase(lastBytes(name.in(text), 80));
    const std::string_view member = std::string_view(lower).substr(lower.rfind('.') + 1);
    const Certainty certainty = certaintyOf(name.in(text));
    const bool isInQuery = isAt(Place::Query, text, name) && byteAt(text, nameEnd) == '=';

    for (const Shape &shape : shapeTable::shapes) {
        const Appearance least = requirement(shape, certainty, isInQuery);
        if (least == Appearance::Unreachable || (!shape.names.empty() && !isListed(member, shape.names)))
            continue;
        std::size_t at = matchLead(near, nameEnd, shape.lead);
        if (at >= near.size() || !isAt(shape.place, text, name))
            continue;
        quotes.advance(text, name.start);
        OpenQuotes atValue = quotes;
        atValue.advance(text, at);
        if (lower.ends_with("authorization") && contains(shape.lead, "#")) {
            if (const Span secret = credentialAt(text, at, atValue); !secret.empty())
                return {secret};
        }
        Spans secrets;
        while (at < text.size()) {
            const Span secret = secretAt(text, name, at, shape, least, atValue);
            if (secret.empty())
                break;
            secrets.push_back(secret);
            at = shape.nextLead.empty()
                     ? nowhere
                     : matchLead(text.substr(0, secret.end + lookAhead), secret.end, shape.nextLead);
        }
        if (!secrets.empty())
            return secrets;
    }
    return {};
}

} // namespace tw::secrets
