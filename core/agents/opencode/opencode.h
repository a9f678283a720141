#pragma once

#include "core/agents/codingagent.h"

namespace tw {

const CodingAgent &opencodeAgent();
const PermissionFormat &openCodePermissions();

/// An MCP tool is SERVER_TOOL, so it can be told from others only by the servers' names.
void identifyOpenCodeTool(Call &call, std::string_view name, const Strings &servers);
/// From the `state` of a tool's part. Nothing while it has not ended.
std::optional<ToolReport> reportOfOpenCodeState(std::string_view tool, const json::Value &state);

/// Reads the output of `opencode export`, and the records that readOpenCodeParts() gives in its shape.
std::unique_ptr<HistoryReader> openCodeHistoryReader(const json::Value &firstRecord,
                                                     const HistoryContext &context);
Result<> readOpenCodeParts(const std::string &path, std::int64_t &last,
                           const KnownAgent::RecordVisitor &visit);

} // namespace tw
