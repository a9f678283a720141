#include "core/policy/settings.h"

#include "core/json/objectreader.h"
#include "core/json/write.h"
#include "core/policy/toolkinds.h"

#include <re2/re2.h>

namespace tw {
namespace {

// A setting is read and written by the type of its member.

Result<> parseInto(bool &flag, const std::string &text)
{
    const std::string word = lowered(trimmed(text));
    flag = word == "on" || word == "true";
    return flag || word == "off" || word == "false" ? Result<>()
                                                    : invalid(quote(text) + " is not one of on, off");
}

Result<> parseInto(std::chrono::seconds &time, const std::string &text)
{
    time = std::chrono::seconds(json::Value(json::Number::parse(trimmed(text))).integer().value_or(0));
    return time.count() >= 1 && time <= std::chrono::hours(1) ? Result<>()
                                                              : invalid("must be from 1 to 3600 seconds");
}

template<NamedEnum Enum>
Result<> parseInto(Enum &choice, const std::string &text)
{
    TW_ASSIGN(choice, parseEnum<Enum>(text));
    return {};
}

Result<> parseInto(GivenKind &kind, const std::string &text)
{
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos || text.find('/') > equals || !isToolKind(text.substr(equals + 1)))
        return invalid(quote(text)
                       + " is not SERVER/TOOL= and one of shell, file-read, file-write, web, other");
    kind = {text.substr(0, equals), normalizedName(text.substr(equals + 1))};
    return {};
}

/// A pattern for secrets.
Result<> parseInto(std::string &pattern, const std::string &text)
{
    pattern = text;
    const RE2 expression(pattern, RE2::Quiet);
    if (!expression.ok())
        return invalid(quote(pattern) + " is not a regular expression: " + expression.error());
    return RE2::FullMatch("", expression) ? invalid(quote(pattern) + " matches empty text") : Result<>();
}

template<class T>
constexpr bool isListSetting = std::same_as<T, Strings> || std::same_as<T, std::vector<GivenKind>>;

template<class T>
json::Value settingToJson(const T &value)
{
    if constexpr (isListSetting<T>) {
        json::Array items;
        std::ranges::transform(value, std::back_inserter(items), settingToJson<typename T::value_type>);
        return items;
    } else if constexpr (std::same_as<T, bool>) {
        return value ? "on" : "off";
    } else if constexpr (std::same_as<T, GivenKind>) {
        return value.tools + '=' + value.kind;
    } else if constexpr (NamedEnum<T>) {
        return nameOf(value);
    } else if constexpr (std::same_as<T, std::chrono::seconds>) {
        return value.count();
    } else {
        return value;
    }
}

template<auto Member>
constexpr Setting settingFor(std::string_view key, Setting::Group group, std::string_view title,
                             std::string_view help)
{
    using T = std::remove_cvref_t<decltype(std::declval<Settings>().*Member)>;
    using enum Setting::Type;
    const auto set = [](Settings &settings, const json::Value &value) -> Result<> {
        if constexpr (isListSetting<T>) {
            (settings.*Member).clear();
            for (const json::Value &item : value.items())
                TW_TRY(parseInto((settings.*Member).emplace_back(), json::plainText(item)));
            return value.isArray() ? Result<>() : invalid("must be a list");
        } else {
            return parseInto(settings.*Member, json::plainText(value));
        }
    };
    std::span<const std::string_view> choices;
    if constexpr (NamedEnum<T>)
        choices = EnumNames<T>::names;
    return {key,   isListSetting<T> ? List : NamedEnum<T> ? Choice : std::same_as<T, bool> ? Switch : Number,
            group, title,
            help,  [](const Settings &settings) { return settingToJson(settings.*Member); },
            set,   choices};
}

constexpr std::array settingTable{
    settingFor<&Settings::mode>("mode", Setting::Group::Rules, "Mode",
                                "Either enforce, or observe, which records decisions and blocks nothing."),
    settingFor<&Settings::unmatched>("unmatched", Setting::Group::Rules, "Unmatched calls",
                                     "The answer when no policy decides: allow, deny or ask."),
    settingFor<&Settings::redact>("redact", Setting::Group::Secrets, "Redact secrets before they are stored",
                                  "Passwords, tokens and keys are found by their names and shapes. Decisions "
                                  "still see the real values. Rows that are already stored do not change."),
    settingFor<&Settings::redactPatterns>("redact_patterns", Setting::Group::Secrets, "Your own patterns",
                                          "RE2 regular expressions, such as acme_[0-9a-f]{32}. If one has a "
                                          "group, only the first group is hidden."),
    settingFor<&Settings::recordPrompts>(
        "record_prompts", Setting::Group::Secrets, "Record prompts and replies",
        "What you type and what the agent answers, from hooks and histories. They are redacted like calls."),
    settingFor<&Settings::skipPrompts>("skip_prompts", Setting::Group::Calls, "Skip the agent's own prompt",
                                       "For a call that a policy allows, in agents that offer this."),
    settingFor<&Settings::toolKinds>(
        "tool_kinds", Setting::Group::Calls, "Kinds of MCP tools",
        "SERVER/TOOL=KIND, such as ops/run_*=shell. The first that fits counts."),
    settingFor<&Settings::askTimeout>("ask_timeout", Setting::Group::Calls, "Time to answer",
                                      "How many seconds a call waits for a person, from 1 to 3600."),
};

} // namespace

std::span<const Setting> allSettings()
{
    return settingTable;
}

Result<const Setting *> findSetting(std::string_view key)
{
    Strings keys;
    for (const Setting &setting : settingTable) {
        if (setting.key == key)
            return &setting;
        keys.emplace_back(setting.key);
    }
    return invalidField(key, "unknown setting; the settings are " + joined(keys, ", "));
}

json::Object toJson(const Settings &settings)
{
    json::Object object;
    for (const Setting &setting : settingTable)
        object.push_back({std::string(setting.key), setting.get(settings)});
    return object;
}

Result<Settings> withValues(Settings settings, const json::Value &object)
{
    if (!object.isObject())
        return invalid("must be a JSON object, not " + std::string(object.typeName()));
    for (const json::Member &member : object.members()) {
        if (member.value.isNull())
            continue;
        TW_ASSIGN(const Setting *setting, findSetting(member.key));
        if (const Result<> applied = setting->set(settings, member.value); !applied)
            return invalidField(member.key, applied.error().message);
    }
    return settings;
}

} // namespace tw
