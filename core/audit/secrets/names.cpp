#include "core/audit/secrets/names.h"

namespace tw::secrets {
namespace {

struct NameRule {
    std::string_view lastWords;
    std::string_view wordsBefore; ///< One of them comes just before. `*` is any word; empty needs none.
    Certainty certainty;
};

/// The first rule that fits decides.
constexpr NameRule nameRules[] = {
    {"token tokens",
     "page next progress max min num continuation cancellation cancel sync resume pagination eos bos pad unk "
     "sep cls mask start end stop last first prev previous current per idempotency client design change key",
     Certainty::None},
    {"password passwd token secret auth credentials",
     "no has is use require requires ask prompt show hide allow forgot skip enable disable with without",
     Certainty::None},
    {"secret secrets", "existing pull tls external", Certainty::None},
    {"key keys",
     "public pub publishable primary foreign cache sort partition idempotency row hash range object routing "
     "unique index group lookup host site meta hot short translation message storage state map dedup s "
     "project issue gpg recv has",
     Certainty::None},
    {"pass", "render first second single multi one two next last compiler by low high will should",
     Certainty::None},
    {"password passwd passphrase passcode secret psk requirepass masterauth rootpw bindpw storepass keypass "
     "sshpass dbpass apikey secretkey accesskey privatekey authkey authtoken accesstoken apitoken "
     "authorization",
     "", Certainty::Sure},
    {"pass pwd pw", "*", Certainty::Sure},
    {"token",
     "api access auth refresh bearer session private personal bot oauth secret security github gitlab",
     Certainty::Sure},
    {"key keys",
     "api access secret private signing encryption auth master ssh account shared preshared license licence "
     "subscription hmac unseal recovery",
     Certainty::Sure},
    {"key",
     "client app application admin service role deploy consumer jwt crypto aes session functions webhook",
     Certainty::Likely},
    {"token secrets passwords apikeys auth credential credentials creds cookie cookies jwt bearer pepper", "",
     Certainty::Likely},
    {"pat pin", "github gh gitlab azure devops card sim user", Certainty::Likely},
    {"pass pwd salt key tokens sessionid phpsessid jsessionid", "*", Certainty::Possible},
    {"pass pwd sessionid phpsessid jsessionid", "", Certainty::Possible},
    {"key sig signature hmac code session sid otp", "", Certainty::InRequest},
};

/// After a secret's name these say which one it is, or how it is written.
constexpr std::string_view qualifiers =
    "prod production dev development staging stage test live local ci qa old new backup v b base value "
    "string "
    "str data hex raw plain plaintext hash confirm confirmation primary secondary ro rw admin";

/// A name that ends in one of these holds a fact about a secret.
constexpr std::string_view facts =
    "file files path dir url uri endpoint name names id ids arn ref type kind length len size count limit "
    "ttl expiry expires expiration at timeout lifetime header prefix suffix field label env var cmd command "
    "helper provider method mode policy algorithm version format pattern regex stdin fd fingerprint "
    "digest sha checksum commit user username email host domain region index error message class";

constexpr std::string_view secretWords =
    "password passwd passphrase secret token apikey credential credentials";

/// For names in one piece, such as PGPASSWORD.
Certainty certaintyOfEnding(std::string_view word)
{
    const auto endsWith = [&](std::string_view ending) { return word.ends_with(ending); };
    if (anyListed("password passwd passphrase secret apikey storepass keypass", endsWith))
        return word.starts_with("no") ? Certainty::None : Certainty::Sure;
    return endsWith("token") && !containsListed(word, "page progress max webtoken") ? Certainty::Likely
                                                                                    : Certainty::None;
}

} // namespace

Strings wordsOfName(std::string_view name)
{
    Strings words;
    for (std::size_t at = skipUntil(name, 0, isLetter); at < name.size();
         at = skipUntil(name, at, isLetter)) {
        const std::size_t capitalsEnd = skipWhile(name, at, isUpper);
        const bool isAcronym = capitalsEnd - at > 1 && isLower(byteAt(name, capitalsEnd));
        const std::size_t end = isAcronym ? capitalsEnd - 1 : skipWhile(name, capitalsEnd, isLower);
        words.push_back(inLowerCase(name.substr(at, end - at)));
        at = end;
    }
    return words;
}

bool isVariableName(std::string_view name)
{
    return hasAny(name, isUpper) && !hasAny(name, isLower);
}

Certainty certaintyOf(std::string_view name)
{
    constexpr std::size_t longestName = 80;
    name = lastBytes(name, longestName);
    Strings words = wordsOfName(name);
    while (words.size() > 1 && isListed(words.back(), qualifiers))
        words.pop_back();
    if (words.empty() || isListed(words.back(), facts))
        return Certainty::None;
    const std::string_view last = words.back();
    const std::string_view before = words.size() > 1 ? words[words.size() - 2] : std::string_view();
    const auto *rule = std::ranges::find_if(nameRules, [&](const NameRule &candidate) {
        return isListed(last, candidate.lastWords)
               && (candidate.wordsBefore.empty() || isListed(before, candidate.wordsBefore)
                   || (candidate.wordsBefore == "*" && !before.empty()));
    });
    if (rule != std::end(nameRules)) {
        // In an environment variable, a key is usually a credential.
        const bool isKeyVariable =
            rule->certainty == Certainty::Possible && last == "key" && isVariableName(name);
        return isKeyVariable ? Certainty::Likely : rule->certainty;
    }
    if (const Certainty certainty = certaintyOfEnding(last); certainty != Certainty::None)
        return certainty;
    return std::ranges::any_of(words, [](std::string_view word) { return isListed(word, secretWords); })
               ? Certainty::Possible
               : Certainty::None;
}

} // namespace tw::secrets
