#include "core/audit/outputtext.h"

namespace tw {
namespace {

std::optional<std::string> linesOf(const json::Value &list)
{
    Strings lines;
    for (const json::Value &item : list.items()) {
        std::optional<std::string> text = outputTextOf(item);
        if (!text)
            return std::nullopt;
        lines.push_back(std::move(*text));
    }
    return list.isArray() ? std::optional(joined(lines, "\n")) : std::nullopt;
}

} // namespace

std::optional<std::string> outputTextOf(const json::Value &result)
{
    if (result.isString())
        return std::string(result.text());
    if (result.isArray())
        return result.items().empty() || !result.items().front().isObject() ? std::nullopt : linesOf(result);
    if (result["stdout"].isString()) {
        std::string text(result["stdout"].text());
        if (!text.empty() && !text.ends_with('\n') && !result["stderr"].text().empty())
            text += '\n';
        return text.append(result["stderr"].text());
    }
    if (!result["structuredPatch"].items().empty())
        return linesOf(result["structuredPatch"]);
    for (const std::string_view key :
         {"content", "output", "text", "file", "llmContent", "lines", "filenames"}) {
        const json::Value &inner = result[key];
        if (auto text = inner.isNull()    ? std::nullopt
                        : inner.isArray() ? linesOf(inner)
                                          : outputTextOf(inner))
            return text;
    }
    // A page that was fetched.
    return result.find("url") && result["result"].isString() ? outputTextOf(result["result"]) : std::nullopt;
}

} // namespace tw
