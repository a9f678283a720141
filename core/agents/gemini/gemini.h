#pragma once

#include "core/agents/codingagent.h"

namespace tw {

const CodingAgent &geminiAgent();
const PermissionFormat &geminiPermissions();

std::unique_ptr<HistoryReader> geminiHistoryReader(const json::Value &firstRecord,
                                                   const HistoryContext &context);
ToolReport reportOfGeminiOutput(const json::Value &output, const json::Value &error, bool isShell);

} // namespace tw
