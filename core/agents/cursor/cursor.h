#pragma once

#include "core/agents/codingagent.h"

namespace tw {

const CodingAgent &cursorAgent();
const PermissionFormat &cursorPermissions();

std::unique_ptr<HistoryReader> cursorHistoryReader(const json::Value &firstRecord,
                                                   const HistoryContext &context);

} // namespace tw
