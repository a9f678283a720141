#include "core/json/toml.h"

#include "core/base/unicode.h"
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

/// Its columns are characters, and a byte order mark is not one of them.
std::size_t offsetOf(std::string_view text, toml::source_position position)
{
    std::size_t at = sizeOfByteOrderMark(text);
    for (std::size_t line = 1; line < position.line; ++line)
        at = text.find('\n', at) + 1;
    for (std::size_t column = 1; column < position.column && at < text.size(); ++column) {
        while (++at < text.size() && isContinuationByte(text[at])) {}
    }
    return at;
}

} // namespace

std::optional<TomlSpan> tomlSpanOf(std::string_view text, const Strings &tables, std::string_view key)
{
    const toml::parse_result parsed = toml::parse(text);
    const toml::table *table = parsed ? &parsed.table() : nullptr;
    for (const std::string &name : tables)
        table = table ? table->get_as<toml::table>(name) : nullptr;
    const toml::node *node = table ? table->get(key) : nullptr;
    if (!node)
        return std::nullopt;
    return TomlSpan{offsetOf(text, node->source().begin), offsetOf(text, node->source().end),
                    table->is_inline()};
}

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
