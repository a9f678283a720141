#pragma once

#include "core/json/value.h"
#include "core/store/database.h"

namespace tw {

/// Visits the tool calls and results in a Hermes `state.db` that come after the row `last`, as the
/// messages of its JSON sessions, and moves `last` on. It never writes to the file.
Result<> readHermesMessages(const std::string &path, std::int64_t &last,
                            const std::function<Result<>(json::Value)> &visit);

} // namespace tw
