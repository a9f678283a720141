#include "core/policy/settings.h"

#include "core/json/objectreader.h"
#include "core/json/write.h"
#include "core/policy/toolkinds.h"

#include <re2/re2.h>

namespace tw {
namespace {

Result<> checkSecretPattern(const std::string &pattern)
{
    const RE2 expression(pattern, RE2::Quiet);
    if (!expression.ok())
        return invalid(quote(pattern) + " is not a regular expression: " + expression.error());
    if (RE2::FullMatch("", expression))
        return invalid(quote(pattern) + " matches empty text");
    return {};
}

Result<bool> parseSwitch(const std::string &text)
{
    const std::string word = lowered(trimmed(text));
    if (!isOneOf(word, {"on", "true", "off", "false"}))
        return invalid(quote(text) + " is not one of on, off");
    return word == "on" || word == "true";
}

Result<GivenKind> parseGivenKind(const std::string &text)
{
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos || text.find('/') > equals || !isToolKind(text.substr(equals + 1)))
        return invalid(quote(text)
                       + " is not SERVER/TOOL= and one of shell, file-read, file-write, web, other");
    return GivenKind{text.substr(0, equals), normalizedName(text.substr(equals + 1))};
}

Result<> applySetting(Settings &settings, const json::Member &member)
{
    const std::string text = json::plainText(member.value);
    if (member.key == "mode") {
        TW_ASSIGN(settings.mode, parseEnum<Mode>(text));
    } else if (member.key == "unmatched") {
        TW_ASSIGN(settings.unmatched, parseEnum<Action>(text));
    } else if (member.key == "redact") {
        TW_ASSIGN(settings.redact, parseSwitch(text));
    } else if (member.key == "skip_prompts") {
        TW_ASSIGN(settings.skipPrompts, parseSwitch(text));
    } else if (member.key == "ask_timeout") {
        settings.askTimeout =
            std::chrono::seconds(member.value.integer().value_or(parseInteger(trimmed(text)).value_or(0)));
        if (settings.askTimeout.count() < 1 || settings.askTimeout > std::chrono::hours(1))
            return invalid("must be from 1 to 3600 seconds");
    } else if (member.key == "tool_kinds") {
        if (!member.value.isArray())
            return invalid("must be a list");
        settings.toolKinds.clear();
        for (const json::Value &given : member.value.items()) {
            TW_ASSIGN(settings.toolKinds.emplace_back(), parseGivenKind(json::plainText(given)));
        }
    } else if (member.key == "redact_patterns") {
        if (!member.value.isArray())
            return invalid("must be a list of regular expressions");
        settings.redactPatterns.clear();
        for (const json::Value &pattern : member.value.items())
            TW_TRY(checkSecretPattern(settings.redactPatterns.emplace_back(json::plainText(pattern))));
    } else {
        Strings keys;
        std::ranges::transform(toJson(settings), std::back_inserter(keys), &json::Member::key);
        return invalid("unknown setting; the settings are " + joined(keys, ", "));
    }
    return {};
}

} // namespace

json::Object toJson(const Settings &settings)
{
    Strings kinds;
    for (const GivenKind &given : settings.toolKinds)
        kinds.push_back(given.tools + '=' + given.kind);
    return {{"mode", nameOf(settings.mode)},
            {"unmatched", nameOf(settings.unmatched)},
            {"redact", settings.redact ? "on" : "off"},
            {"redact_patterns", settings.redactPatterns},
            {"skip_prompts", settings.skipPrompts ? "on" : "off"},
            {"tool_kinds", kinds},
            {"ask_timeout", settings.askTimeout.count()}};
}

Result<Settings> withValues(Settings settings, const json::Value &object)
{
    if (!object.isObject())
        return invalid("must be a JSON object, not " + std::string(object.typeName()));
    for (const json::Member &member : object.members()) {
        if (member.value.isNull())
            continue;
        if (const Result<> applied = applySetting(settings, member); !applied)
            return invalidField(member.key, applied.error().message);
    }
    return settings;
}

} // namespace tw
