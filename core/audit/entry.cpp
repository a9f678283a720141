#include "core/audit/entry.h"

#include "core/json/parse.h"
#include "core/json/write.h"

namespace tw {

std::optional<JsonText> JsonText::of(const json::Value &value)
{
    return value.isNull() ? std::nullopt : std::optional(JsonText{json::write(value)});
}

json::Value valueOf(const std::optional<JsonText> &text)
{
    if (!text)
        return {};
    Result<json::Value> value = json::parseStored(text->text);
    return value ? std::move(*value) : json::Value(text->text);
}

std::optional<Strings> tagsIn(const std::optional<JsonText> &text)
{
    const json::Value list = valueOf(text);
    if (!list.isArray())
        return std::nullopt;
    Strings tags;
    std::ranges::transform(list.items(), std::back_inserter(tags), json::plainText);
    return tags;
}

OptionalText sessionIdOf(const Entry &row)
{
    return row.session && row.machine ? *row.session + '@' + *row.machine : row.session;
}

std::string toolNameOf(const Entry &call)
{
    return call.target ? *call.target + '/' + call.function : call.function;
}

OptionalText known(std::string_view text)
{
    return text.empty() ? std::nullopt : OptionalText(text);
}

} // namespace tw
