#pragma once

#include "core/base/result.h"
#include "core/base/strings.h"
#include "core/base/timestamp.h"

#include <functional>

namespace tw {

struct Supervision {
    /// Standard output and error together, in whole characters.
    std::function<void(std::string_view)> output = [](std::string_view) {};
    /// Asked twenty times a second.
    std::function<bool()> shouldStop = [] { return false; };
};

/// Runs a command with no input and no terminal, and returns its status as a shell reports it. Stopping
/// ends all that it has started, and fails with Cancelled.
Result<int> runSupervised(const Strings &command, const std::string &folder, const Supervision &supervision);

struct CommandAnswer {
    int status = 0;
    std::string output;
    std::string errors;
};
/// Gives a shell line that input. Nothing if it has not ended in time.
std::optional<CommandAnswer> runWithInput(const std::string &line, const std::string &input,
                                          Milliseconds timeout);

} // namespace tw
