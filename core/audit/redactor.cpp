#include "core/audit/redactor.h"

#include <re2/re2.h>

#include <deque>
#include <unordered_set>

namespace tw {
namespace {

/// Hides each match's first group, or all of it if it has none. Nothing if there is no match.
std::optional<std::string> withoutMatches(std::string_view text, const RE2 &pattern)
{
    std::array<re2::StringPiece, 2> groups;
    const int count = std::min(pattern.NumberOfCapturingGroups() + 1, int(groups.size()));
    const auto startOf = [&](re2::StringPiece part) { return std::size_t(part.data() - text.data()); };
    std::string result;
    std::size_t copied = 0;
    for (std::size_t from = 0; from < text.size()
                               && pattern.Match({text.data(), text.size()}, from, text.size(),
                                                RE2::UNANCHORED, groups.data(), count);) {
        const re2::StringPiece secret = groups[1].data() ? groups[1] : groups[0];
        if (secret.empty()) {
            from = std::max(from + 1, startOf(groups[0]) + groups[0].size());
            continue;
        }
        result.append(text.substr(copied, startOf(secret) - copied)).append(redactedMark);
        copied = from = startOf(secret) + secret.size();
    }
    return copied > 0 ? std::optional(std::move(result.append(text.substr(copied)))) : std::nullopt;
}

/// Any list might be an argv, in which a secret is known by the words before it.
std::optional<json::Value> withoutSecretArguments(const json::Value &list)
{
    constexpr std::size_t longestArgv = 10'000;
    if (list.items().size() > longestArgv || std::ranges::none_of(list.items(), &json::Value::isString))
        return std::nullopt;
    std::deque<std::string> numbers;
    std::vector<std::string_view> words;
    for (const json::Value &item : list.items())
        words.push_back(item.isNumber() ? numbers.emplace_back(item.number()->text) : item.text());
    const std::optional<Strings> cleaned = argvWithoutSecrets(words);
    if (!cleaned)
        return std::nullopt;
    std::size_t index = 0;
    return list.withItemsReplaced([&](const json::Value &) {
        const std::size_t at = index++;
        return (*cleaned)[at] == words[at] ? std::nullopt : std::optional<json::Value>((*cleaned)[at]);
    });
}

/// As in `bash -lc SCRIPT`.
bool introducesScript(std::string_view option)
{
    return option.size() <= 5 && option.starts_with('-') && !option.starts_with("--")
           && option.ends_with('c');
}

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
    if (std::optional<std::string> cleaned = m_enabled ? redactText(text, Syntax::Text) : std::nullopt)
        text = std::move(*cleaned);
}

json::Value Redactor::redacted(const json::Value &value) const
{
    return m_enabled ? redactValue(value, Syntax::Text).value_or(value) : value;
}

std::optional<std::string> Redactor::redactText(std::string_view text, Syntax syntax) const
{
    std::optional<std::string> cleaned;
    const auto keep = [&](std::optional<std::string> further) {
        if (further)
            text = *(cleaned = std::move(further));
    };
    for (const auto &pattern : m_userPatterns)
        keep(withoutMatches(text, *pattern));
    keep(withoutSecrets(text, syntax));
    return cleaned;
}

std::optional<json::Value> Redactor::redactValue(const json::Value &value, Syntax syntax) const
{
    if (value.isArray())
        return redactList(value, syntax);
    if (value.isObject())
        return redactObject(value);
    if (const auto text = value.isString() ? redactText(value.text(), syntax) : std::nullopt)
        return *text;
    return std::nullopt;
}

std::optional<json::Value> Redactor::redactList(const json::Value &list, Syntax syntax) const
{
    const std::span<const json::Value> items = list.items();
    // A header may come as a pair of name and value.
    if (items.size() == 2 && items.back().isString()
        && isOneOf(lowered(items.front().text()), {"authorization", "cookie", "x-api-key"}))
        return json::Array{items.front(), redactedMark};

    const std::optional<json::Value> argv = withoutSecretArguments(list);
    std::string_view previous;
    std::optional<json::Value> cleaned =
        (argv ? *argv : list).withItemsReplaced([&](const json::Value &item) {
            return redactValue(item, introducesScript(std::exchange(previous, item.text())) ? syntax
                                                                                            : Syntax::Text);
        });
    return cleaned ? cleaned : argv;
}

std::optional<json::Value> Redactor::redactObject(const json::Value &object) const
{
    // Headers and environments often come as {"name": "Authorization", "value": "…"}.
    const bool namesSecret = std::ranges::any_of(object.members(), [](const json::Member &member) {
        return member.key.size() <= 4 && isOneOf(lowered(member.key), {"name", "key"})
               && isSecretName(member.value.text());
    });
    bool keyChanged = false;
    std::optional<json::Value> changed =
        object.withMembersReplaced([&](const json::Member &member) -> std::optional<json::Member> {
            const bool isSecret = isSecretName(member.key) || (namesSecret && lowered(member.key) == "value");
            const std::optional<json::Value> value =
                isSecret ? hidden(member.value)
                         : redactValue(member.value, isOneOf(member.key, {"command", "cmd"}) ? Syntax::Shell
                                                                                             : Syntax::Text);
            const std::optional<std::string> key = redactText(member.key, Syntax::Text);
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
