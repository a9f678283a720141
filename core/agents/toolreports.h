#pragma once

#include "core/audit/outcome.h"

namespace tw {

// How each agent says that a call ended. Its hook and its history mostly say it the same way.

/// A result is a string or a list of blocks. Text blocks are joined; others stay as they are.
json::Value joinedText(const json::Value &content);

/// A duration that may have a fraction.
std::optional<std::int64_t> wholeMilliseconds(const json::Value &milliseconds);

/// With an exit code other than 0 it is a failure.
ToolReport reportOfOutput(json::Value output, std::optional<std::int64_t> exitCode = std::nullopt);
ToolReport reportOfFailure(json::Value output, Status status = Status::Error);

ToolReport reportOfClaudeFailure(json::Value content);
ToolReport reportOfCodexOutput(const json::Value &output);
ToolReport reportOfGeminiOutput(const json::Value &output, const json::Value &error, bool isShell);
ToolReport reportOfHermesResult(const json::Value &content);
/// The `result` of `tools/call`.
ToolReport reportOfMcpResult(const json::Value &result);

} // namespace tw
