#include "core/json/document.h"

#include "core/json/parse.h"
#include "core/json/yaml.h"

namespace tw::json {
namespace {

std::string withoutTrailingCommas(std::string text)
{
    for (std::size_t at = text.find_first_of("\","); at != std::string::npos;
         at = text.find_first_of("\",", at)) {
        const std::size_t next = text.find_first_not_of(" \t\r\n", at + 1);
        if (text[at] == ',' && next != std::string::npos && (text[next] == ']' || text[next] == '}'))
            text[at] = ' ';
        at = text[at] == '"' ? endOfString(text, at) : at + 1;
    }
    return text;
}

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

std::size_t endOfString(std::string_view text, std::size_t quoteAt)
{
    std::size_t at = quoteAt + 1;
    while (at < text.size() && text[at] != '"')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at + 1, text.size());
}

std::string withoutComments(std::string text)
{
    for (std::size_t at = text.find_first_of("\"/"); at != std::string::npos;
         at = text.find_first_of("\"/", at)) {
        const std::string_view rest = std::string_view(text).substr(at);
        const std::size_t length = rest.starts_with("//") ? std::min(rest.find_first_of("\r\n"), rest.size())
                                   : rest.starts_with("/*") && rest.find("*/", 2) != std::string_view::npos
                                       ? rest.find("*/", 2) + 2
                                       : 0;
        std::replace_if(
            text.data() + at, text.data() + at + length, [](char c) { return c != '\n'; }, ' ');
        at = text[at] == '"' ? endOfString(text, at) : at + 1;
    }
    return text;
}

Result<Value> parseDocument(const std::string &text)
{
    const std::string_view start = trimmed(text);
    if (start.empty())
        return invalid("the file is empty");
    if (start.starts_with("```"))
        return invalid("line 1: neither JSON nor YAML can start with \"```\"");
    const bool isJson = start.starts_with('{') || start.starts_with('[') || start.starts_with("//")
                        || start.starts_with("/*");
    return isJson ? parseJsonOrLines(withoutTrailingCommas(withoutComments(text))) : parseYaml(text);
}

} // namespace tw::json
