#include "core/agents/toolreports.h"

#include "core/json/parse.h"
#include "core/json/write.h"

#include <cmath>

namespace tw {
namespace {

/// The number that fills the last line that starts with `label`.
std::optional<std::int64_t> numberAfter(std::string_view label, std::string_view text)
{
    const std::size_t at = text.rfind(label);
    if (at == std::string_view::npos || (at > 0 && text[at - 1] != '\n'))
        return std::nullopt;
    text.remove_prefix(at + label.size());
    return parseInteger(trimmed(text.substr(0, text.find('\n'))));
}

std::optional<std::int64_t> millisecondsOf(const std::optional<json::Number> &amount, double unit = 1000)
{
    const double milliseconds = amount ? amount->toDouble() * unit : -1;
    return milliseconds >= 0 && milliseconds < 1e12 ? std::optional(std::llround(milliseconds))
                                                    : std::nullopt;
}

json::Value objectIn(std::string_view text)
{
    return text.starts_with('{') ? json::parseStored(text).value_or(json::Value()) : json::Value();
}

} // namespace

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

/// Only a failure states the code: success may hide a 1 from grep, or a command still in the background.
ToolReport reportOfClaudeFailure(json::Value content)
{
    constexpr std::string_view open = "<tool_use_error>";
    constexpr std::string_view close = "</tool_use_error>";
    if (const std::string_view text = content.text(); text.starts_with(open) && text.ends_with(close))
        content = json::Value(text.substr(open.size(), text.size() - open.size() - close.size()));

    const std::string_view firstLine = content.text().substr(0, content.text().find('\n'));
    const auto exitCode =
        numberAfter("Exit code ", firstLine.substr(firstLine.starts_with("Error: ") ? 7 : 0));
    const bool rejected = firstLine.starts_with("The user doesn't want to proceed");
    ToolReport report = reportOfFailure(std::move(content), rejected ? Status::Denied : Status::Error);
    report.exitCode = exitCode;
    return report;
}

ToolReport reportOfCodexOutput(const json::Value &output)
{
    const json::Value content = joinedText(output);
    const std::string_view text = content.text();
    if (const json::Value wrapper = content.isObject() ? content : objectIn(text);
        wrapper["metadata"]["exit_code"].integer()) {
        ToolReport report = reportOfOutput(wrapper["output"], wrapper["metadata"]["exit_code"].integer());
        report.durationMs = millisecondsOf(wrapper["metadata"]["duration_seconds"].number());
        return report;
    }
    if (text.starts_with("apply_patch verification failed"))
        return reportOfFailure(content);

    // Only the header is Codex's own; the command's output could say anything.
    const bool hasHeader =
        text.starts_with("Exit code: ") || text.starts_with("Chunk ID: ") || text.starts_with("Wall time: ");
    const std::string_view header = hasHeader ? text.substr(0, text.find("\nOutput:")) : "";
    const auto stated = numberAfter("Exit code: ", header.substr(0, header.find('\n')));
    ToolReport report =
        reportOfOutput(content, stated ? stated : numberAfter("Process exited with code ", header));
    if (const std::size_t at = header.find("Wall time: "); at != std::string_view::npos) {
        const std::string_view seconds = header.substr(at + 11);
        report.durationMs = millisecondsOf(json::Number::parse(seconds.substr(0, seconds.find(' '))));
    }
    return report;
}

ToolReport reportOfGeminiOutput(const json::Value &output, const json::Value &error, bool isShell)
{
    const json::Value content = joinedText(output);
    ToolReport report =
        reportOfOutput(content, isShell ? numberAfter("Exit Code: ", content.text()) : std::nullopt);
    if (!error.isNull()) {
        report.status = Status::Error;
        report.error =
            report.error.value_or(json::plainText(error.find("message") ? error["message"] : error));
    }
    return report;
}

ToolReport reportOfHermesResult(const json::Value &content)
{
    const json::Value fields = content.isObject() ? content : objectIn(content.text());
    ToolReport report = fields["exit_code"].integer()
                            ? reportOfOutput(fields["output"], fields["exit_code"].integer())
                            : reportOfOutput(fields.isObject() ? fields : joinedText(content));
    if (!fields["error"].text().empty())
        report.error =
            std::string(trimmed(report.error.value_or("") + '\n' + std::string(fields["error"].text())));
    if (report.error || fields["success"] == false)
        report.status = Status::Error;
    return report;
}

ToolReport reportOfMcpResult(const json::Value &result)
{
    json::Value content = result["content"].items().empty() ? result : joinedText(result["content"]);
    return result["isError"].isTrue() ? reportOfFailure(std::move(content))
                                      : reportOfOutput(std::move(content));
}

} // namespace tw
