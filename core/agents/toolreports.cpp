#include "core/agents/toolreports.h"

#include "core/json/parse.h"
#include "core/json/write.h"

#include <cmath>

namespace tw {

std::optional<std::int64_t> numberAfter(std::string_view label, std::string_view text)
{
    const std::size_t at = text.rfind(label);
    if (at == std::string_view::npos || (at > 0 && text[at - 1] != '\n'))
        return std::nullopt;
    text.remove_prefix(at + label.size());
    return parseInteger(trimmed(text.substr(0, text.find('\n'))));
}

std::optional<std::int64_t> millisecondsOf(const std::optional<json::Number> &amount, double unit)
{
    const double milliseconds = amount ? amount->toDouble() * unit : -1;
    return milliseconds >= 0 && milliseconds < 1e12 ? std::optional(std::llround(milliseconds))
                                                    : std::nullopt;
}

std::optional<std::string_view> elementIn(std::string_view text, const std::string &tag)
{
    const std::size_t start = text.find('>', text.find('<' + tag));
    const std::size_t end = text.rfind("</" + tag + '>');
    if (start >= end || end == std::string_view::npos)
        return std::nullopt;
    return trimmed(text.substr(start + 1, end - start - 1));
}

std::vector<std::string_view> textBlocksOf(const json::Value &content)
{
    std::vector<std::string_view> texts;
    for (const json::Value &block : content.itemsOrSelf()) {
        const std::string_view text = trimmed((block.isString() ? block : block["text"]).text());
        if (!text.empty() && !block["thought"].isTrue()
            && isOneOf(block["type"].text(), {"", "text", "Text", "input_text", "output_text"}))
            texts.push_back(text);
    }
    return texts;
}

json::Value objectIn(std::string_view text)
{
    return text.starts_with('{') ? json::parseStored(text).value_or(json::Value()) : json::Value();
}

json::Value withCommandsAsScript(const json::Value &input)
{
    Strings lines;
    for (const json::Value &line : input["commands"].items())
        lines.emplace_back(line.isString() ? line.text() : line["command"].text());
    return lines.empty() ? input : input.with("command", joined(lines, "\n"));
}

json::Value joinedText(const json::Value &content)
{
    const auto isText = [](const json::Value &block) {
        return block["text"].isString()
               && isOneOf(block["type"].text(), {"", "text", "input_text", "output_text"});
    };
    if (isText(content) && content.find("type"))
        return content["text"];
    if (!content.isArray() || !std::ranges::all_of(content.items(), isText))
        return content;
    Strings texts;
    for (const json::Value &block : content.items())
        texts.emplace_back(block["text"].text());
    return joined(texts, "\n");
}

std::optional<std::int64_t> wholeMilliseconds(const json::Value &milliseconds)
{
    return millisecondsOf(milliseconds.number(), 1);
}

ToolReport reportOfFailure(json::Value output, Status status)
{
    if (output.isString())
        return {.status = status, .error = std::string(output.text())};
    return {.status = status, .result = std::move(output)};
}

ToolReport reportOfOutput(json::Value output, std::optional<std::int64_t> exitCode)
{
    ToolReport report = exitCode.value_or(0) == 0 ? ToolReport{.result = std::move(output)}
                                                  : reportOfFailure(std::move(output));
    report.exitCode = exitCode;
    return report;
}

ToolReport reportOfMcpResult(const json::Value &result)
{
    json::Value content = result["content"].items().empty() ? result : joinedText(result["content"]);
    ToolReport report = result["isError"].isTrue() ? reportOfFailure(content) : reportOfOutput(content);
    // Servers are asked to repeat it as text, and it is not kept twice.
    const json::Value &structured = result["structuredContent"];
    const bool repeatsText =
        structured == objectIn(content.text())
        || (structured.members().size() == 1 && structured.members()[0].value == content);
    if (!structured.isNull() && !repeatsText && !result["content"].items().empty())
        report.result = json::Object{{"content", content}, {"structuredContent", structured}};
    return report;
}

} // namespace tw
