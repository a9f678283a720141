#include "core/json/toml.h"

#include "core/json/write.h"

#define TOML_EXCEPTIONS 0
#include <toml++/toml.h>

#include <sstream>

namespace tw::json {
namespace {

Value valueOfToml(const toml::node &node)
{
    if (const toml::table *table = node.as_table()) {
        Object members;
        for (const auto &[key, value] : *table)
            members.push_back({std::string(key.str()), valueOfToml(value)});
        return members;
    }
    if (const toml::array *array = node.as_array()) {
        Array items;
        std::ranges::transform(*array, std::back_inserter(items), valueOfToml);
        return items;
    }
    if (node.is_boolean())
        return node.as_boolean()->get();
    if (node.is_integer())
        return node.as_integer()->get();
    if (node.is_string())
        return node.as_string()->get();
    std::ostringstream text;
    text << toml::node_view(node);
    return text.str();
}

} // namespace

Result<Value> parseToml(std::string_view text)
{
    const toml::parse_result parsed = toml::parse(text);
    if (!parsed)
        return invalid("line " + std::to_string(parsed.error().source().begin.line) + ": "
                       + std::string(parsed.error().description()));
    return valueOfToml(parsed.table());
}

std::string writeInlineToml(const Value &value)
{
    Strings parts;
    std::ranges::transform(value.items(), std::back_inserter(parts), writeInlineToml);
    for (const Member &member : value.members())
        parts.push_back(member.key + " = " + writeInlineToml(member.value));
    return value.isArray()    ? '[' + joined(parts, ", ") + ']'
           : value.isObject() ? "{ " + joined(parts, ", ") + " }"
                              : write(value);
}

} // namespace tw::json
