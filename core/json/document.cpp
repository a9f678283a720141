#include "core/json/document.h"

#include "core/json/parse.h"
#include "core/json/yaml.h"

namespace tw::json {
namespace {

Result<Value> parseJsonOrLines(std::string_view text)
{
    Result<Value> whole = parse(text);
    if (whole)
        return whole;

    Array lines;
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
        if (trimmed(line).empty())
            continue;
        Result<Value> value = parse(line).within("line " + std::to_string(number));
        if (!value)
            return lines.empty() ? whole : value;
        lines.push_back(std::move(*value));
    }
    return lines;
}

} // namespace

Result<Value> parseDocument(const std::string &text)
{
    const std::string_view start = trimmed(text);
    if (start.empty())
        return invalid("the file is empty");
    if (start.starts_with("//") || start.starts_with("/*") || start.starts_with("```"))
        return invalid("line 1: neither JSON nor YAML can start with "
                       + quote(start.substr(0, start.starts_with('`') ? 3 : 2)));
    return start.starts_with('{') || start.starts_with('[') ? parseJsonOrLines(text) : parseYaml(text);
}

} // namespace tw::json
