#pragma once

#include "core/agents/codingagent.h"

namespace tw {

const CodingAgent &codexAgent();
const PermissionFormat &codexPermissions();

std::string whyCodexSkipsHook(const CodingAgent &codex, const InstalledHook &installed);

std::unique_ptr<HistoryReader> codexHistoryReader(const json::Value &firstRecord,
                                                  const HistoryContext &context);

} // namespace tw
