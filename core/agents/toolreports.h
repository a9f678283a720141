#pragma once

#include "core/audit/outcome.h"

namespace tw {

// Pieces for reading messages and how a call ended, which hooks and histories of several agents share.

/// A result is a string or a list of blocks. Text blocks are joined; others stay as they are.
json::Value joinedText(const json::Value &content);

/// A duration that may have a fraction.
std::optional<std::int64_t> wholeMilliseconds(const json::Value &milliseconds);

/// With an exit code other than 0 it is a failure.
ToolReport reportOfOutput(json::Value output, std::optional<std::int64_t> exitCode = std::nullopt);
ToolReport reportOfFailure(json::Value output, Status status = Status::Error);

/// The number that fills the last line that starts with `label`.
std::optional<std::int64_t> numberAfter(std::string_view label, std::string_view text);
std::optional<std::int64_t> millisecondsOf(const std::optional<json::Number> &amount, double unit = 1000);
/// What stands between `<tag …>` and `</tag>`. Agents wrap text in these without escaping it, so it is no
/// XML.
std::optional<std::string_view> elementIn(std::string_view text, const std::string &tag);
/// The texts of a message's blocks, without those of other types and a model's thoughts.
std::vector<std::string_view> textBlocksOf(const json::Value &content);
/// Null unless the text is a JSON object.
json::Value objectIn(std::string_view text);
/// Adds a call's list of `commands` as one `command`, where rules, effects and search look for them.
json::Value withCommandsAsScript(const json::Value &input);

/// The `result` of `tools/call`.
ToolReport reportOfMcpResult(const json::Value &result);

} // namespace tw
