#pragma once

#include "core/audit/outcome.h"

namespace tw {

// Items of OpenAI's Responses API. Any kind whose type ends in
// "_call" or "_output" counts, so that one which is new stays visible.

/// `origin` with the item's tool, arguments and id; nothing if the item is no call.
std::optional<Call> callOfResponseItem(const json::Value &item, Call origin);
/// For an output, and for a call that the provider ran and that has no output of its own.
std::optional<ToolReport> reportOfResponseItem(const json::Value &item);
std::string idOfResponseItem(const json::Value &item);

/// The `output` of an item, with the exit code and the time that a shell's output starts with.
ToolReport reportOfResponseOutput(const json::Value &output);

} // namespace tw
