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

OptionalText known(std::string_view text)
{
    return text.empty() ? std::nullopt : OptionalText(text);
}

} // namespace tw
