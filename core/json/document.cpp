#include "core/json/document.h"

#include "core/json/parse.h"
#include "core/json/yaml.h"

namespace tw::json {
namespace {

/// Without trailing commas, and as a list if there are several values, as in JSON Lines.
std::string asStrictJson(const std::string &text)
{
    std::string strict;
    int depth = 0;
    bool isSequence = false;
    for (std::size_t at = 0; at < text.size();) {
        const char c = text[at];
        const std::size_t end = c == '"' ? endOfString(text, at) : at + 1;
        const bool closes = c == ']' || c == '}';
        const std::size_t next =
            closes || c == ',' ? text.find_first_not_of(" \t\r\n", end) : std::string::npos;
        const bool hasNext = next != std::string::npos;
        if (c != ',' || !hasNext || (text[next] != ']' && text[next] != '}'))
            strict.append(text, at, end - at);
        depth += c == '[' || c == '{' ? 1 : closes ? -1 : 0;
        if (closes && depth == 0 && hasNext && (text[next] == '{' || text[next] == '[')) {
            strict += ',';
            isSequence = true;
        }
        at = end;
    }
    return isSequence ? '[' + strict + ']' : strict;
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
    // YAML would read strict JSON too, but not the comments and the lines that people's files have.
    const bool isYaml = !contains({"{[/\0", 4}, start.substr(0, 1));
    return isYaml ? parseYaml(text) : parse(asStrictJson(withoutComments(text)));
}

} // namespace tw::json
