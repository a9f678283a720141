#pragma once

#include "core/agents/codingagent.h"

namespace tw {

const CodingAgent &copilotAgent();

std::unique_ptr<HistoryReader> copilotHistoryReader(const json::Value &firstRecord,
                                                    const HistoryContext &context);
/// A shell's output ends with its exit code, also where the call counts as a success.
ToolReport reportOfCopilotOutput(const json::Value &output);

} // namespace tw
