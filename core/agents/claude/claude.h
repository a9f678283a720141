#pragma once

#include "core/agents/codingagent.h"

namespace tw {

const CodingAgent &claudeAgent();
const PermissionFormat &claudePermissions();

std::unique_ptr<HistoryReader> claudeHistoryReader(const json::Value &firstRecord,
                                                   const HistoryContext &context);
ToolReport reportOfClaudeFailure(json::Value content);

} // namespace tw
