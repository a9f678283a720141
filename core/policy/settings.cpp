#include "core/policy/settings.h"

#include "core/json/objectreader.h"
#include "core/json/write.h"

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

Result<> applySetting(Settings &settings, const json::Member &member)
{
    const std::string text = json::plainText(member.value);
    if (member.key == "mode") {
        TW_ASSIGN(settings.mode, parseEnum<Mode>(text));
    } else if (member.key == "unmatched") {
        TW_ASSIGN(settings.unmatched, parseAction(text));
    } else if (member.key == "redact") {
        const std::string word = lowered(trimmed(text));
        settings.redact = word == "on" || word == "true";
        if (!settings.redact && word != "off" && word != "false")
            return invalid(quote(text) + " is not one of on, off");
    } else if (member.key == "redact_patterns") {
        if (!member.value.array())
            return invalid("must be a list of regular expressions");
        settings.redactPatterns.clear();
        for (const json::Value &pattern : member.value.items())
            TW_TRY(checkSecretPattern(settings.redactPatterns.emplace_back(json::plainText(pattern))));
    } else {
        return invalid("unknown setting; the settings are mode, unmatched, redact, redact_patterns");
    }
    return {};
}

} // namespace

json::Object toJson(const Settings &settings)
{
    return {{"mode", nameOf(settings.mode)},
            {"unmatched", nameOf(settings.unmatched)},
            {"redact", settings.redact ? "on" : "off"},
            {"redact_patterns", settings.redactPatterns}};
}

Result<Settings> withValues(Settings settings, const json::Value &object)
{
    if (!object.object())
        return invalid("must be a JSON object, not " + std::string(object.typeName()));
    for (const json::Member &member : *object.object()) {
        if (member.value.isNull())
            continue;
        if (const Result<> applied = applySetting(settings, member); !applied)
            return invalidField(member.key, applied.error().message);
    }
    return settings;
}

} // namespace tw
