#include "core/audit/redactor.h"

#include "core/text/casefold.h"

#include <re2/re2.h>

#include <mutex>
#include <unordered_set>

namespace tw {
namespace {

using Words = std::initializer_list<std::string_view>;
using Groups = std::array<re2::StringPiece, 7>;

bool endsWithAny(std::string_view text, Words endings)
{
    return std::ranges::any_of(endings, [&](std::string_view ending) { return text.ends_with(ending); });
}

bool isOneOf(std::string_view text, Words words)
{
    return std::ranges::find(words, text) != words.end();
}

/// `$TOKEN`, `${token}` and `$(cat file)` say where a secret is, not what it is.
bool isReference(std::string_view value)
{
    const auto isVariable = [](std::string_view name) {
        return !name.empty()
               && name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string_view::npos;
    };
    return value.starts_with("${") || value.starts_with("$(")
           || (value.starts_with('$') && isVariable(value.substr(1)));
}

/// Which part of a match is the secret; empty for none.
using PickSecret = std::string_view (*)(const Groups &);

std::string_view firstGroup(const Groups &groups)
{
    return std::string_view(groups[1]);
}

std::string_view groupOrWhole(const Groups &groups)
{
    return std::string_view(groups[1].data() ? groups[1] : groups[0]);
}

std::string_view unlessProse(const Groups &groups)
{
    const std::string_view value(groups[1]);
    return isReference(value)
                   || isOneOf(lowered(value),
                              {"authentication", "authorization", "credentials", "bearer", "basic", "token"})
               ? ""
               : value;
}

/// Groups: name, separator, then the value in "quotes", \"escaped quotes\", 'single quotes' or bare.
std::string_view assignedSecret(const Groups &groups)
{
    const std::string_view name(groups[1]);
    const std::string_view separator(groups[2]);
    const std::string_view bare(groups[6]);
    const std::string_view value(
        *std::find_if(groups.begin() + 3, groups.end() - 1,
                      [](const re2::StringPiece &group) { return group.data() != nullptr; }));
    if (!isSecretName(name) || isReference(value))
        return {};
    if (bare.empty())
        return value;
    if (trimmed(separator).empty())
        return name.starts_with("--") && !bare.starts_with('-') ? bare : "";
    // "Authorization: Basic x" has a shape of its own, and `token = next()` or `password: string` is code.
    const bool isCode = separator != "="
                        && (bare.find_first_of("({[") != std::string_view::npos || bare.starts_with('=')
                            || bare.starts_with(':')
                            || isOneOf(lowered(bare.substr(0, bare.find_first_of(")}"))),
                                       {"string", "str", "null", "none", "nil", "true", "false"}));
    return isCode || bare.starts_with('=') || lowered(name).ends_with("authorization") ? "" : bare;
}

void replaceSecrets(std::string &text, const RE2 &pattern, PickSecret pick)
{
    Groups groups;
    const int count = std::min(pattern.NumberOfCapturingGroups() + 1, int(groups.size()));
    std::string result;
    std::size_t copied = 0;
    for (std::size_t from = 0;
         from < text.size()
         && pattern.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(), count);) {
        const std::string_view secret = pick(groups);
        const auto endOf = [&](std::string_view part) {
            return std::size_t(part.data() - text.data()) + part.size();
        };
        if (secret.empty()) {
            // What was taken for a value may be the start of a real match.
            from = std::max(from + 1, endOf(groupOrWhole(groups)));
            continue;
        }
        result.append(text, copied, secret.data() - text.data() - copied).append(redactedMark);
        copied = from = endOf(secret);
    }
    if (copied > 0)
        text = std::move(result.append(text, copied));
}

/// The pairs of adjacent bytes in a text. One pass then rules out most cues without a search for each.
class BytePairs {
public:
    explicit BytePairs(std::string_view text)
    {
        for (std::size_t i = 1; i < text.size(); ++i)
            m_seen[slot(text[i - 1], text[i])] = true;
    }

    bool mayContain(std::string_view cue) const
    {
        return m_seen[slot(cue[0], cue[1])] && m_seen[slot(cue[1], cue[2])];
    }

private:
    static std::size_t slot(char first, char second) { return std::size_t(first & 31) << 5 | (second & 31); }

    std::array<bool, 1024> m_seen{};
};

/// A built-in kind of secret. Its pattern is compiled only once a text holds one of its cues, which
/// keeps a short-lived process from compiling any.
struct Shape {
    std::vector<std::string_view> cues;
    const char *expression;
    PickSecret pick;
    std::once_flag compiled;
    std::optional<RE2> pattern;
};

std::array<Shape, 9> &builtInShapes()
{
    static std::array<Shape, 9> shapes{{
        {{"private key"},
         R"((?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(.*?)(?:-----END|\z))",
         firstGroup},
        {{"bearer"}, R"((?i)\bbearer +([a-z0-9._~+/=-]{8,}))", unlessProse},
        {{"authorization"},
         R"((?i)authorization[ \t]*[:=][ \t]*(?:(?:bearer|basic|token|digest|negotiate|apikey) +)?([^\s"'\\]+))",
         unlessProse},
        {{"cookie:"}, R"((?i)cookie:[ \t]*([^\r\n"'=]+=[^\r\n"']*))", firstGroup},
        {{"://"}, R"(://[^/\s:@"']*:([^/\s"']+)@)", unlessProse},
        {{"curl "}, R"(\s(?:-u|--user)[ =]["']?[^\s:"']*:([^\s"']+))", unlessProse},
        {{"sk-", "k_live_", "k_test_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_",
          "glpat-", "xox", "akia", "asia", "aiza", "ya29.", "npm_", "hf_", "pypi-"},
         R"(\b((?:sk-|[sr]k_live_|[sr]k_test_|whsec_|gh[pousr]_|github_pat_|glpat-|AIza|ya29\.|pypi-AgE)[\w-]{16,})"
         R"(|xox[abeprs]-[\w-]{10,}|(?:npm_|hf_)[A-Za-z0-9]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b))",
         firstGroup},
        {{"eyj"}, R"(\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*))", firstGroup},
        {{"token", "secret", "pass", "key", "credential", "_pwd", "auth", "cookie"},
         R"re((?i)([\w.-]*(?:token|secret|pass|key|credential|_pwd|auth|cookie)[\w-]*)(\\?["']?[ \t]*[:=][ \t]*| +))re"
         R"re((?:"((?:[^"\\\n]|\\.)*)|\\"((?:[^"\\\n]|\\[^"])*)|'([^'\n]*)|((?:[^\s"'&;\\]|\\[^\s"n])+)))re",
         assignedSecret},
    }};
    return shapes;
}

void hide(json::Value &value)
{
    if (!value.isNull() && !value.boolean())
        value = redactedMark;
}

} // namespace

bool isSecretName(std::string_view name)
{
    std::string letters;
    for (const char c : lastBytes(name, 64)) {
        if (std::isalpha(static_cast<unsigned char>(c)) != 0)
            letters += static_cast<char>(c | 0x20);
    }
    if (endsWithAny(letters, {"pagetoken", "progresstoken", "maxtoken", "file", "path", "length", "stdin"}))
        return false;
    const std::string_view lastWord = name.substr(name.find_last_of("_-.") + 1);
    return letters.find("password") != std::string::npos || letters == "auth"
           || (lastWord.size() < name.size() && isOneOf(lowered(lastWord), {"pwd", "pass", "auth"}))
           || endsWithAny(letters,
                          {"token",         "secret",        "secrets",   "passwd",     "passphrase",
                           "authorization", "cookie",        "cookies",   "credential", "credentials",
                           "apikey",        "apikeys",       "accesskey", "secretkey",  "privatekey",
                           "signingkey",    "encryptionkey", "authkey",   "masterkey",  "sshkey"});
}

Redactor::Redactor(const Settings &settings)
    : m_enabled(settings.redact)
{
    for (const std::string &pattern : settings.redactPatterns)
        m_userPatterns.push_back(std::make_shared<const RE2>(pattern, RE2::Quiet));
}

void Redactor::redact(std::string &text) const
{
    if (!m_enabled)
        return;
    for (const auto &pattern : m_userPatterns)
        replaceSecrets(text, *pattern, groupOrWhole);

    constexpr std::size_t shortestSecret = std::string_view("auth=x").size();
    if (text.size() < shortestSecret)
        return;
    const std::string folded = foldCase(text);
    const BytePairs pairs(folded);
    for (Shape &shape : builtInShapes()) {
        if (std::ranges::none_of(shape.cues, [&](std::string_view cue) {
                return pairs.mayContain(cue) && containsBytes(folded, cue);
            }))
            continue;
        std::call_once(shape.compiled, [&] { shape.pattern.emplace(shape.expression, RE2::Latin1); });
        replaceSecrets(text, *shape.pattern, shape.pick);
    }
}

void Redactor::redact(json::Value &value) const
{
    if (!m_enabled)
        return;
    if (std::string *text = value.string()) {
        redact(*text);
    } else if (json::Object *members = value.object()) {
        redactObject(*members);
    } else if (json::Array *items = value.array()) {
        // In an argv, the secret is the word after its option.
        const bool isCurl = !items->empty() && items->front().text().ends_with("curl");
        std::string option;
        for (json::Value &item : *items) {
            const std::string_view word = item.text();
            const std::size_t colon = word.find(':');
            if (option.starts_with("--") && isSecretName(option) && !word.starts_with('-'))
                hide(item);
            else if (isCurl && isOneOf(option, {"-u", "--user"}) && colon != std::string_view::npos)
                item = std::string(word.substr(0, colon + 1)).append(redactedMark);
            else
                redact(item);
            option = item.text().starts_with('-') && item.text().find('=') == std::string_view::npos
                         ? item.text()
                         : "";
        }
    }
}

void Redactor::redactObject(json::Object &members) const
{
    // Headers and environments often come as {"name": "Authorization", "value": "…"}.
    const bool namesSecret = std::ranges::any_of(members, [](const json::Member &member) {
        return isOneOf(member.key, {"name", "key"}) && isSecretName(member.value.text());
    });
    bool keyChanged = false;
    for (json::Member &member : members) {
        if (isSecretName(member.key) || (namesSecret && member.key == "value"))
            hide(member.value);
        else
            redact(member.value);
        redact(member.key);
        keyChanged |= member.key.find(redactedMark) != std::string::npos;
    }
    if (!keyChanged)
        return;
    std::unordered_set<std::string> keys;
    for (std::size_t i = 0; i < members.size(); ++i) {
        while (!keys.insert(members[i].key).second)
            members[i].key += ' ' + std::to_string(i + 1);
    }
}

} // namespace tw
