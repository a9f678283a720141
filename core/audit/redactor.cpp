#include "core/audit/redactor.h"

#include "core/audit/namedsecrets.h"
#include "core/text/cuefinder.h"

#include <re2/re2.h>

#include <mutex>
#include <unordered_set>

namespace tw {
namespace {

using Groups = std::array<re2::StringPiece, 2>;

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
    return isVariableReference(value)
                   || isOneOf(lowered(value), {"authentication", "authorization", "credentials"})
               ? ""
               : value;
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
            from = std::max(from + 1, endOf(std::string_view(groups[0])));
            continue;
        }
        result.append(text, copied, secret.data() - text.data() - copied).append(redactedMark);
        copied = from = endOf(secret);
    }
    if (copied > 0)
        text = std::move(result.append(text, copied));
}

/// A built-in kind of secret. Its pattern is compiled only once a text holds one of its cues, which
/// keeps a short-lived process from compiling any.
struct SecretShape {
    std::vector<std::string_view> cues;
    const char *expression;
    PickSecret pick;
    std::once_flag compiled;
    std::optional<RE2> pattern;
};

constexpr std::size_t shapeCount = 8;

std::array<SecretShape, shapeCount> &builtInShapes()
{
    static std::array<SecretShape, shapeCount> shapes{{
        {{"private key"},
         R"((?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(.*?)(?:-----END|\z))",
         firstGroup},
        {{"bearer"}, R"((?i)\bbearer +([a-z0-9._~+/=-]{8,}))", unlessProse},
        {{"://"}, R"(://[^/\s:@"']*:([^/\s"']+)@)", unlessProse},
        {{"://"}, R"(https?://([\w-]{20,})@)", firstGroup},
        {{"curl "}, R"(\s(?:-u ?|--user[ =])["']?[^\s:"']*:([^\s"']+))", unlessProse},
        {{"mysql", "mariadb"},
         R"(\b(?:mysql|mariadb)[\w-]*(?: [^\s|;&]+){0,12}? -p["']?([^\s"']+))",
         unlessProse},
        {{"sk-",    "k_live_", "k_test_", "whsec_", "ghp_", "gho_",  "ghu_", "ghs_", "ghr_",  "github_pat_",
          "glpat-", "xox",     "akia",    "asia",   "aiza", "ya29.", "npm_", "hf_",  "pypi-", "twk_"},
         R"(\b((?:sk-|[sr]k_live_|[sr]k_test_|whsec_|twk_|gh[pousr]_|github_pat_|glpat-|AIza|ya29\.|pypi-AgE))"
         R"([\w-]{16,}|xox[abeprs]-[\w-]{10,}|(?:npm_|hf_)[A-Za-z0-9]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b))",
         firstGroup},
        {{"eyj"}, R"(\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*))", firstGroup},
    }};
    return shapes;
}

struct SecretCues {
    SecretCues()
    {
        std::ranges::transform(builtInShapes(), ofShapes.begin(),
                               [this](const SecretShape &shape) { return finder.add(shape.cues); });
    }

    CueFinder finder;
    CueFinder::Cues ofNames = finder.add(secretNameCues);
    std::array<CueFinder::Cues, shapeCount> ofShapes{};
};

std::optional<json::Value> hidden(const json::Value &value)
{
    if (value.isNull() || value.boolean())
        return std::nullopt;
    return redactedMark;
}

/// Redaction can make two keys alike.
json::Value withDistinctKeys(const json::Value &object)
{
    json::Object members(object.members().begin(), object.members().end());
    std::unordered_set<std::string> keys;
    for (std::size_t i = 0; i < members.size(); ++i) {
        while (!keys.insert(members[i].key).second)
            members[i].key += ' ' + std::to_string(i + 1);
    }
    return members;
}

} // namespace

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
    static const SecretCues cues;
    const CueFinder::Cues found = cues.finder.findIn(text);
    for (std::size_t i = 0; i < shapeCount; ++i) {
        if ((found & cues.ofShapes[i]) == 0)
            continue;
        SecretShape &shape = builtInShapes()[i];
        std::call_once(shape.compiled, [&] { shape.pattern.emplace(shape.expression, RE2::Latin1); });
        replaceSecrets(text, *shape.pattern, shape.pick);
    }
    if ((found & cues.ofNames) != 0)
        redactNamedSecrets(text);
}

std::optional<std::string> Redactor::redactText(std::string_view text) const
{
    std::string copy(text);
    redact(copy);
    return copy == text ? std::nullopt : std::optional(std::move(copy));
}

json::Value Redactor::redacted(const json::Value &value) const
{
    return m_enabled ? redactValue(value).value_or(value) : value;
}

std::optional<json::Value> Redactor::redactValue(const json::Value &value) const
{
    if (value.isArray())
        return redactList(value);
    if (value.isObject())
        return redactObject(value);
    if (const std::optional<std::string> text = redactText(value.text()))
        return *text;
    return std::nullopt;
}

std::optional<json::Value> Redactor::redactList(const json::Value &list) const
{
    const std::span<const json::Value> items = list.items();
    // A header may come as a pair of name and value.
    if (items.size() == 2 && items.back().isString()
        && isOneOf(lowered(items.front().text()), {"authorization", "cookie", "x-api-key"}))
        return json::Array{items.front(), redactedMark};
    // In an argv, the secret is the word after its option.
    const bool isCurl = !items.empty() && items.front().text().ends_with("curl");
    std::string_view previous;
    return list.withItemsReplaced([&](const json::Value &item) -> std::optional<json::Value> {
        const std::string_view word = item.text();
        const std::string_view option =
            std::exchange(previous, word.find('=') == std::string_view::npos ? word : "");
        const std::size_t colon = word.find(':');
        if (option.starts_with("--") && isSecretName(option) && !word.starts_with('-'))
            return hidden(item);
        if (isCurl && isOneOf(option, {"-u", "--user"}) && colon != std::string_view::npos)
            return std::string(word.substr(0, colon + 1)).append(redactedMark);
        return redactValue(item);
    });
}

std::optional<json::Value> Redactor::redactObject(const json::Value &object) const
{
    // Headers and environments often come as {"name": "Authorization", "value": "…"}.
    const bool namesSecret = std::ranges::any_of(object.members(), [](const json::Member &member) {
        return member.key.size() <= 4 && isOneOf(lowered(member.key), {"name", "key"})
               && isSecretName(member.value.text());
    });
    bool keyChanged = false;
    const std::optional<json::Value> changed =
        object.withMembersReplaced([&](const json::Member &member) -> std::optional<json::Member> {
            const bool isSecret = isSecretName(member.key) || (namesSecret && lowered(member.key) == "value");
            const std::optional<json::Value> value =
                isSecret ? hidden(member.value) : redactValue(member.value);
            const std::optional<std::string> key = redactText(member.key);
            if (!key && !value)
                return std::nullopt;
            keyChanged |= key.has_value();
            return json::Member{key.value_or(member.key), value.value_or(member.value)};
        });
    if (keyChanged)
        return withDistinctKeys(*changed);
    return changed;
}

} // namespace tw
