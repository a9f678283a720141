#pragma once

#include "core/agents/codingagent.h"

namespace tw {

const CodingAgent &hermesAgent();

/// Visits the tool calls and results in its `state.db` as the messages of its JSON sessions.
Result<> readHermesMessages(const std::string &path, std::int64_t &last,
                            const CodingAgent::RecordVisitor &visit);

} // namespace tw
