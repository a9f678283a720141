#include "core/audit/secrets/formats.h"

#include "core/audit/secrets/appearance.h"
#include "core/audit/secrets/kinds.h"
#include "core/audit/secrets/lines.h"

#include <utility>

namespace tw::secrets {
namespace {

constexpr TokenFormat formatTable[] = {
    {"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 16, "_", "GitHub token"},
    {"glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- GR1348941", 16, "_-.", "GitLab token"},
    {"sk-ant-", 12, "_-", "Anthropic API key"},
    {"sk- gsk_ xai- pplx- nvapi- tvly- lsv2_ pcsk_", 16, "_-", "AI provider's API key"},
    {"hf_", 30, "", "Hugging Face token"},
    {"r8_", 30, "", "Replicate token"},
    {"npm_", 30, "", "npm token"},
    {"sk_live_ sk_test_ rk_live_ rk_test_ whsec_", 16, "_-", "Stripe key"},
    {"sq0atp- sq0csp-", 16, "_-", "Square key"},
    {"xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", 10, "-", "Slack token"},
    {"AKIA ASIA", 16, "", "AWS access key"},
    {"AIza GOCSPX-", 16, "_-", "Google key"},
    {"ya29. 1//0", 20, "_-.", "Google token"},
    {"pypi-Ag rubygems_ dckr_pat_ dckr_oat_ AKCp", 20, "_-", "package registry's token"},
    {"dop_v1_ doo_v1_ dor_v1_ nfp_ sbp_ sb_secret_ pscale_tkn_ pscale_pw_ tskey- HRKU-", 20, "_-",
     "hosting provider's token"},
    {"shpat_ shpss_ shpca_ shppa_ lin_api_ ntn_ figd_ PMAK- NRAK- xkeysib- pul- sqp_ squ_ CCIPAT_", 20, "_-",
     "service's API token"},
    {"hvs. hvb. hvr. dp.st. dp.pt.", 20, "_-.", "Vault or Doppler token"},
    {"SG.", 20, "_-.", "SendGrid key"},
    {"glsa_ glc_", 24, "_-=+/", "Grafana token"},
    {"sntrys_ sntryu_", 24, "_-=+/", "Sentry token"},
    {"ATATT ATBB", 24, "_-=+/", "Atlassian token"},
    {"ops_eyJ", 24, "_-=+/", "1Password token"},
    {"dapi key-", 32, "", "Databricks or Mailgun key"},
    {"AGE-SECRET-KEY-1", 20, "", privateKeyKind},
    {"twk_", 16, "_-", "Toolwarden key"},
    {"eyJ", 16, "_-.", webTokenKind},
    {"$2a$ $2b$ $2y$ $apr1$ $6$ $5$ $y$", 20, "$./"}, // Password hashes
    {"LS0tLS1CRUdJTiBQUklWQVRF LS0tLS1CRUdJTiBSU0EgUFJJVkFU LS0tLS1CRUdJTiBFQyBQUklWQVRF "
     "LS0tLS1CRUdJTiBPUEVOU1NI",
     16, "+/=", privateKeyKind}, // Key files in Base64
};

constexpr Characters endsAddress(" \t\r\n\x1b\"'`<>\\|");
constexpr std::size_t longestAddress = 2048;
constexpr std::size_t shortestKeyLine = 16;

/// `sk-learn-compatible-estimator` is made of words, and a token is not.
bool isTokenBody(std::string_view prefix, std::string_view body)
{
    if (prefix == "eyJ")
        return std::ranges::count(body, '.') >= 2;
    if (prefix == "AKIA" || prefix == "ASIA")
        return !hasAny(body, isLower) && body.size() <= 20;
    if (prefix == "SG.")
        return contains(body, ".") && hasAny(body, isLower);
    if (consistsOf(body, Characters("xX_-")))
        return false;
    for (std::size_t at = 0; at < body.size(); ++at) {
        const std::size_t end = skipWhile(body, at, isAlphanumeric);
        const std::string_view part = body.substr(at, end - at);
        if (part.size() >= 16 || (part.size() >= 8 && appearanceOf(part) >= Appearance::Mixed))
            return true;
        at = end;
    }
    return false;
}

void findInWebhook(std::string_view address, std::size_t offset, Spans &found)
{
    address = address.substr(0, address.find_first_of("?#),;&"));
    if (const std::size_t bot = address.find("/bot"); bot != nowhere) {
        const std::size_t colon = skipWhile(address, bot + 4, isDigit);
        const std::size_t end = skipWhile(address, colon + 1, isNamePart);
        if (byteAt(address, colon) == ':' && end > colon + 16)
            found.push_back({offset + colon + 1, offset + end});
    }
    if (!containsListed(address, "hooks. /webhooks/ /webhook/ webhook. /hooks/"))
        return;
    const std::size_t end = skipBackWhile(address, address.size(), Characters("/."));
    const std::size_t start = skipBackWhile(address, end, isAlphanumeric + "_-");
    const std::string_view last = address.substr(start, end - start);
    if (byteAt(address, start - 1) == '/' && last.size() >= 16 && appearanceOf(last) >= Appearance::Mixed)
        found.push_back({offset + start, offset + end});
}

/// Past what separates the lines of a key: line breaks, what tools print before a line, and the quotes and
/// plus signs of source code.
std::size_t skipToKeyLine(std::string_view text, std::size_t at, bool isInDiff)
{
    static constexpr Characters isPunctuation(" \t\"',");
    for (std::size_t before = nowhere; before != at;) {
        before = at;
        at = skipColours(text, skipWhile(text, at, isPunctuation));
        if (const std::size_t line = skipLineBreak(text, at); line > at) {
            at = skipLineNumber(text, line);
            const bool hasSign = isAnyOf(byteAt(text, at), "+-") && !(hasAt(text, at, "-----E"));
            at += isInDiff && hasSign ? 1 : 0;
            if (startsWithListed(text.substr(skipWhile(text, at, isBlank)),
                                 "Proc-Type: DEK-Info: Version: Comment:"))
                at = skipUntil(text, at, Characters("\r\n\\"));
        } else if (isAnyOf(byteAt(text, at), "+\\") && isAnyOf(byteAt(text, at + 1), " \n\"")) {
            ++at;
        }
    }
    return at;
}

/// The lines of a key whose start has been cut off.
void findBeforeKeyEnd(std::string_view text, std::size_t lastLine, Spans &found)
{
    std::size_t start = lastLine;
    bool hasFullLine = false;
    while (start > 0 && text[start - 1] == '\n') {
        const std::size_t line = skipBackWhile(text, start - 1, isBase64);
        const bool isFull = start - 1 - line >= shortestKeyLine;
        if (byteAt(text, line - 1) != '\n' || (!isFull && start != lastLine))
            break;
        hasFullLine |= isFull;
        start = line;
    }
    if (hasFullLine)
        found.push_back({start, lastLine - 1});
}

std::pair<const TokenFormat *, Span> formatAndTokenAt(std::string_view text, std::size_t at)
{
    constexpr std::size_t maxTokenBytes = 2048;
    Span token;
    for (const TokenFormat &format : formatTable) {
        if (!contains(format.prefixes, text.substr(at, 3)))
            continue;
        const auto isPart = [&](char c) { return isAlphanumeric(c) || isAnyOf(c, format.symbols); };
        const bool isFound = anyListed(format.prefixes, [&](std::string_view prefix) {
            if (!hasAt(text, at, prefix))
                return false;
            const std::size_t start = at + prefix.size();
            const std::size_t end = skipWhile(text.substr(0, start + maxTokenBytes), start, isPart);
            return end - start >= format.leastAfter
                   && (end - start == maxTokenBytes || isTokenBody(prefix, text.substr(start, end - start)))
                   && (token = {at, skipBackWhile(text, skipWhile(text, end, isPart), Characters("."))},
                       true);
        });
        if (isFound)
            return {&format, token};
    }
    return {};
}

} // namespace

std::span<const TokenFormat> tokenFormats()
{
    return formatTable;
}

Span tokenAt(std::string_view text, std::size_t at)
{
    return formatAndTokenAt(text, at).second;
}

std::optional<std::string_view> kindOfTokenAt(std::string_view text, std::size_t at)
{
    const TokenFormat *format = formatAndTokenAt(text, at).first;
    return format ? std::optional(format->kind) : std::nullopt;
}

void findInAddress(std::string_view text, std::size_t at, Spans &found)
{
    const std::size_t start = at + 3;
    std::size_t end = start;
    while (end < std::min(text.size(), start + longestAddress) && !endsAddress(text[end])
           && !hasAt(text, end, "://"))
        ++end;
    const std::string_view address = text.substr(start, end - start);
    findInWebhook(address, start, found);

    const std::size_t colon = address.find_first_of(":/?");
    const bool hasPassword = byteAt(address, colon) == ':' && !address.starts_with('[')
                             && !isAnyOf(byteAt(address, skipWhile(address, colon + 1, isDigit)), "/?,;");
    // A password may hold an `@` or a `/` that nobody has encoded.
    const std::size_t hostEnd = address.find_first_of("/?", hasPassword ? address.find('@') : 0);
    const std::size_t sign = address.substr(0, hostEnd).rfind('@');
    if (sign == nowhere)
        return;
    const std::string_view user = address.substr(0, std::min(colon, sign));
    const std::string_view password = colon < sign ? address.substr(colon + 1, sign - colon - 1) : "";
    if (password.empty() || password == "x-oauth-basic") {
        if (user.size() >= 20 && consistsOf(user, isAlphanumeric + "_-"))
            found.push_back({start, start + user.size()});
    } else if (appearanceOf(password) != Appearance::Harmless && !containsListed(password, "$( ${ &&")
               && !isListed(inLowerCase(password), "password pass passwd pwd token secret")) {
        found.push_back({start + colon + 1, start + sign});
    }
}

Span passwordOfDataSource(std::string_view text, std::size_t at)
{
    if (!hasAt(text, at, "@tcp("))
        return {};
    const std::string_view before = lastBytes(text.substr(0, at), 128);
    const std::size_t colon =
        before.find(':', skipBackWhile(before, before.size(), [](char c) { return !endsAddress(c); }));
    if (colon == nowhere || appearanceOf(before.substr(colon + 1)) == Appearance::Harmless)
        return {};
    return {at - (before.size() - colon - 1), at};
}

Span passwordOfPgpassLine(std::string_view text, std::size_t at)
{
    static constexpr Characters isFieldPart = isNamePart + "*";
    const std::string_view near = text.substr(0, at + 256);
    const std::size_t portEnd = skipWhile(near, at + 1, isFieldPart);
    const std::string_view port = near.substr(at + 1, portEnd - at - 1);
    if (!isFieldPart(byteAt(text, at - 1)) || (port != "*" && (port.size() != 4 || !hasAt(port, 1, "43"))))
        return {};
    at = portEnd;
    for (int field = 0; field < 2; ++field) {
        if (byteAt(near, at) != ':' || !isFieldPart(byteAt(near, at + 1)))
            return {};
        at = skipWhile(near, at + 1, isFieldPart);
    }
    if (byteAt(near, at) != ':')
        return {};
    const Span password{at + 1, skipUntil(near, at + 1, isQuote + " \t\r\n")};
    return appearanceOf(password.in(text)) >= Appearance::Identifier ? password : Span();
}

std::size_t findInKeyBlock(std::string_view text, std::size_t at, Spans &found)
{
    const std::string_view before = lastBytes(text.substr(0, at), 40);
    const std::size_t begin = before.rfind("BEGIN ");
    std::size_t next = at;
    if (hasAt(text, at, "Private-Lines: "))
        next = skipWhile(text, at + 15, isDigit);
    else if (begin != nowhere && hasAt(text, at, "PRIVATE KEY"))
        next = skipWhile(text, at + (hasAt(text, at, "PRIVATE KEY BLOCK") ? 17 : 11), Characters("-"));
    else if (contains(before, "-----END "))
        findBeforeKeyEnd(text, at - before.size() + before.rfind("-----END "), found);
    if (next == at)
        return at;
    const bool isInDiff = begin != nowhere
                          && (contains(before, "------BEGIN") || contains(before, "+-----")
                              || contains(before, "+ ") || contains(before, "- "));

    // A short line could be a command or a word, so it counts only if more of the key follows it.

    std::size_t read = next;
    Spans unconfirmed;
    while (unconfirmed.size() < 3) {
        const std::size_t start = skipToKeyLine(text, next, isInDiff);
        const Span line{start, skipWhile(text, start, isBase64)};
        const std::string_view body = line.in(text);
        const bool isAtEnd = hasAt(text, start, "-----END");
        const bool isWhole = isAnyOf(byteAt(text, line.end), "\r\n\\\"' \x1b")
                             || hasAt(text, line.end, "-----END") || hasAt(text, line.end, "...");
        const bool isFull = body.size() >= shortestKeyLine && hasAny(body, isUpper) && !readsAsPath(body);
        if (!isAtEnd
            && (line.empty() || !isWhole
                || (!isFull && consistsOf(body, isLower) && isBlank(text[start - 1])
                    && isBlank(byteAt(text, line.end)))))
            break;
        if (!isAtEnd)
            unconfirmed.push_back(line);
        if (isAtEnd || (isFull && unconfirmed.size() == 1) || (body.ends_with('=') && read == next)) {
            for (const Span part : std::exchange(unconfirmed, {})) {
                // Lines with only white space between them share a mark.
                const bool joins = !found.empty() && found.back().end == read
                                   && consistsOf(Span{read, part.start}.in(text), isBlank + "\r\n");
                found.push_back({joins ? read : part.start, part.end});
                read = part.end;
            }
        }
        if (isAtEnd)
            break;
        next = line.end;
    }
    return read;
}

} // namespace tw::secrets
