#include "core/audit/secrets/appearance.h"

#include "core/audit/secrets/names.h"
#include "core/audit/secrets/secrets.h"

#include <utility>

namespace tw::secrets {
namespace {

constexpr std::size_t judgedBytes = 128;

constexpr std::string_view keywords =
    "true false yes no on off null nil none undefined nan empty unset default auto required optional enabled "
    "disabled string str text bytes int integer number bool boolean any object char varchar unknown void "
    "await new self this not missing invalid expired hidden masked omit include same-origin inherit always "
    "never read write prompt ask basic bearer value name input args todo tbd changeme change-me change_me "
    "n/a ok error failed incorrect found set data payload result response raw val arg pwd files compat "
    "ldap oauth oauth2 oidc saml jwt sessionid";
constexpr std::string_view proseWords =
    "the a an is are was were be been to for of in on with and or if that must should can cannot will has "
    "have from by as at it you your please enter option options flag argument";
/// Words whose digits or capitals are no sign of a secret.
constexpr std::string_view technicalWords =
    "sha1 sha224 sha256 sha384 sha512 md5 base32 base64 b64 utf8 utf16 oauth1 oauth2 auth0 x509 pkcs8 pkcs11 "
    "pkcs12 int8 int16 int32 int64 uint8 uint16 uint32 uint64 u8 u16 u32 u64 i32 i64 aes128 aes256 argon2 "
    "argon2id pbkdf2 hs256 rs256 es256 ed25519 ipv4 ipv6 s3 ec2 k8s v1 v2 v3 v4 2fa krb5 latin1 python3";
constexpr std::string_view acronyms =
    "HTTP JSON XML HTML URL URI API JWT AWS SSL TLS SSH SQL RSA UUID OA NS CF";
constexpr std::string_view fileTypes =
    "txt json yaml yml toml ini conf cfg env pem key crt cer pub p12 pfx jks gpg enc xml csv log md sh py js "
    "ts tsx go rs rb java c h cpp html sql db zip gz tar";

bool isPlaceholder(std::string_view lower)
{
    const bool isCrossedOut =
        contains(lower, "xxx") && std::ranges::count(lower, 'x') * 2 >= std::ssize(lower);
    return isCrossedOut || containsListed(lower, "*** ... \u2026 \u2022\u2022 placeholder redacted")
           || startsWithListed(
               lower, "your_ your- yourp yourt youra yours insert_ insert- replace_ replace- replaceme")
           || lower.ends_with("_here") || lower.ends_with("-here")
           || (lower.starts_with("__") && lower.ends_with("__"));
}

bool isPattern(std::string_view value)
{
    return containsListed(value, R"(.* .+ ]+ ]* ]{ [^ \w+ \S+ \s* \s+ \d+ \| (?)");
}

/// A version, a range of them, a duration or a constant in hexadecimal.
bool isQuantity(std::string_view value)
{
    constexpr Characters isNumberPart = isDigit + ".";
    const std::size_t start = skipWhile(value, 0, [](char c) { return isAnyOf(c, "^~<>=v- "); });
    const std::size_t end = skipWhile(value, start, isNumberPart);
    const std::string_view number = value.substr(start, end - start);
    if (number.empty() || (end > 12 && !contains(number, ".")))
        return false;
    if (contains(number, "."))
        return isAnyOf(byteAt(value, end), "\n-+ ,x*");
    return (end == value.size() && number.size() < 4) || isListed(value.substr(end), "s ms m h d L U")
           || (value.starts_with("0x") && value.size() <= 18);
}

/// How often the text turns from letters to digits or back, or from small letters to capitals.
std::size_t turnsIn(std::string_view value)
{
    std::size_t turns = 0;
    for (std::size_t i = 1; i < value.size(); ++i) {
        const char a = value[i - 1];
        const char b = value[i];
        turns += (isLetter(a) && isDigit(b)) || (isDigit(a) && isLetter(b)) || (isLower(a) && isUpper(b));
    }
    return turns;
}

/// Capitals that neither start a word nor spell a known acronym.
bool hasIrregularCase(std::string_view part)
{
    for (std::size_t at = skipUntil(part, 0, isUpper); at < part.size(); at = skipUntil(part, at, isUpper)) {
        const std::size_t start = std::exchange(at, skipWhile(part, at, isUpper));
        if (at - start > 3 && isLower(byteAt(part, at)) && !startsWithListed(part.substr(start), acronyms))
            return true;
    }
    const bool isTooLongForAWord = part.size() >= 18 && (!hasAny(part, isUpper) || !hasAny(part, isLower));
    return isTooLongForAWord || (part.size() >= 12 && turnsIn(part) * 4 >= part.size());
}

bool isIrregular(std::string_view value, int digitsAllowed = 0)
{
    // The parts of a name are all in capitals, or none is.
    bool hasCapitalPart = false;
    bool hasSmallPart = false;
    for (std::size_t at = 0; at < value.size(); ++at) {
        const std::size_t start = std::exchange(at, skipWhile(value, at, isAlphanumeric));
        const std::string_view part = value.substr(start, at - start);
        if (std::ranges::count_if(part, isDigit) > digitsAllowed
                ? !isListed(inLowerCase(part), technicalWords)
                : hasIrregularCase(part))
            return true;
        hasCapitalPart |= part.size() > 3 && consistsOf(part, isUpper) && !startsWithListed(part, acronyms);
        hasSmallPart |= part.size() > 2 && consistsOf(part, isLower);
    }
    return hasCapitalPart && hasSmallPart && consistsOf(value, isIdentifierPart + "-");
}

Appearance appearanceOfPhrase(std::string_view phrase)
{
    const bool isProse = anyListed(inLowerCase(phrase), [](std::string_view word) {
        word = word.substr(0, word.find_first_of(":.,"));
        return isListed(word, proseWords) || isListed(word, keywords)
               || isListed(word, "password token key passphrase credentials authentication");
    });
    const std::string_view first = phrase.substr(0, phrase.find(' '));
    if (first.size() >= 6 && isIrregular(first))
        return Appearance::Mixed;
    if (first.empty())
        return Appearance::Harmless;
    const bool isSentence = isUpper(phrase.front()) && consistsOf(phrase.substr(1), isLower + " .,!?");
    return isProse || isSentence ? Appearance::Prose : Appearance::Word;
}

bool isIdentifier(std::string_view value)
{
    constexpr Characters isExpressionPart = isIdentifierPart + ".:?>-";
    value = value.substr(skipWhile(value, 0, [](char c) { return isAnyOf(c, "&*!@:"); }));
    if (value.ends_with('!'))
        value.remove_suffix(1);
    if (startsWithListed(value, "self. this. var. local. data. process.env."))
        return true;
    if (!consistsOf(value, isExpressionPart))
        return false;
    // A name of several parts may have a few digits, as `win32api.open` has.
    const bool hasParts =
        !contains(value, "-") && (contains(value, ".") || std::ranges::count(value, '_') > 1);
    if (isIrregular(value, hasParts ? 2 : 0))
        return false;
    const Strings words = wordsOfName(value);
    // Code has no hyphens in its names, but a cluster's objects do.
    if (contains(value, "-") && !contains(value, "->"))
        return !words.empty() && isListed(words.back(), "secret secrets credentials creds tls");
    return words.size() > 1 || hasAny(value, Characters("_."));
}

} // namespace

bool isReference(std::string_view value)
{
    value = value.substr(0, judgedBytes);
    if (value.starts_with("\\$"))
        value.remove_prefix(1);
    if (value.starts_with('$')) {
        const std::size_t end = skipWhile(value, 1, isIdentifierPart);
        const std::string_view name = value.substr(1, end - 1);
        if (name.empty())
            return isAnyOf(byteAt(value, 1), "{(@*\n")
                   || (hasAt(value, 1, "$") && isReference(value.substr(1)));
        if (isDigit(name.front()))
            return name.size() <= 2 && byteAt(value, end) != '$';
        return isVariableName(name) || !isIrregular(name);
    }
    if (value.starts_with('%'))
        return value.ends_with('%') || value.size() <= 3 || isAnyOf(value[1], "({")
               || (isAnyOf(value[1], "sdv") && !isAlphanumeric(value[2]));
    if (value.starts_with("{\"") || value.starts_with("{\\\""))
        return false;
    for (const std::string_view pair : {"{}", "<>", "[]", "()", "@@"}) {
        if (value.starts_with(pair.front()) && (value.ends_with(pair.back()) || !isIrregular(value)))
            return true;
    }
    return startsWithListed(value,
                            "{{ #{ <% ` !! !Ref !Sub !GetAtt !vault !secret !env env: file: fd: vault: "
                            "arn: ref+ ENC[ ENC( os.environ/ projects/ secretref:");
}

bool readsAsPath(std::string_view value)
{
    value = value.substr(0, judgedBytes);
    if (startsWithListed(value, R"(./ ../ ~/ .\ ..\)") || isListed(value, ". .. ~")
        || (isLetter(byteAt(value, 0)) && hasAt(value, 1, ":\\")))
        return true;
    // Base64 has slashes too.
    const bool isEncoded = value.size() >= 20 && consistsOf(value, isBase64) && hasAny(value, isUpper);
    const std::string_view folder = value.substr(0, value.find('/', 1));
    if (value.starts_with('/'))
        return !isEncoded || !isIrregular(folder);
    constexpr Characters isPathPart = isNamePart + "/*";
    if (!consistsOf(value, isPathPart))
        return false;
    if (const std::size_t dot = value.rfind('.');
        dot != nowhere && isListed(value.substr(dot + 1), fileTypes))
        return true;
    return folder.size() < value.size() && !isEncoded && !isIrregular(folder)
           && (value.ends_with('/') || value.starts_with('.') || std::ranges::count(value, '/') > 1
               || isListed(folder,
                           "src lib bin build dist out tmp test tests docs config data secrets keys certs"));
}

Appearance appearanceOf(std::string_view value)
{
    value = value.substr(0, judgedBytes);
    const bool hasText = hasAny(value, [](char c) { return isAlphanumeric(c) || std::uint8_t(c) >= 0x80; });
    const std::string lower = inLowerCase(value);
    const bool isAddress = hasAt(value, skipWhile(value, 0, isLower), "://");
    const bool isOptionName =
        value.starts_with('-') && consistsOf(value, isLetter + "-") && !isIrregular(value);
    const std::string_view type = std::string_view(lower).substr(0, lower.find_last_not_of("!?") + 1);
    if (!hasText || isListed(type, keywords) || isListed(lower, proseWords) || isAddress || isReference(value)
        || isPlaceholder(lower) || isQuantity(value) || readsAsPath(value) || isOptionName
        || (isPattern(value)
            && !(isAlphanumeric(value.front()) && isIrregular(value) && !contains(value, "]"))))
        return Appearance::Harmless;
    if (contains(value, " "))
        return appearanceOfPhrase(value);
    if (isIdentifier(value)) {
        const bool namesVariable = isVariableName(value) && contains(value, "_") && isSecretName(value);
        return namesVariable ? Appearance::Harmless : Appearance::Identifier;
    }
    const bool hasSymbols = hasAny(value.substr(1, value.size() - 2), Characters("!@#$%^&*+~"));
    if (value.size() < 5 || (consistsOf(value, isDigit) && value.size() < 16)
        || !(isIrregular(value) || hasSymbols))
        return Appearance::Word;
    return value.size() >= 16 && (turnsIn(value) >= 3 || std::ranges::count_if(value, isDigit) >= 6)
               ? Appearance::Random
               : Appearance::Mixed;
}

} // namespace tw::secrets
