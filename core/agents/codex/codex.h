#pragma once

#include "core/agents/codingagent.h"

namespace tw {

const CodingAgent &codexAgent();

std::unique_ptr<HistoryReader> codexHistoryReader(const json::Value &firstRecord,
                                                  const HistoryContext &context);

} // namespace tw
