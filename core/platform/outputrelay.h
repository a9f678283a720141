#pragma once

#include "core/platform/child.h"

#include <functional>

namespace tw {

using OutputObserver = std::function<void(std::string_view)>;

/// Runs a command as if it stood in this process's place: it shares standard input, and signals sent
/// here are passed on. Output that goes to a file or a pipe is shown to `output` on its way. A
/// terminal is handed over untouched, since programs behave differently without one.
///
/// Fails with NotFound or Storage when the command cannot be started. Signals stay blocked afterwards,
/// so that the caller can record the outcome; it should then end through exitLike().
Result<ChildExit> runChild(const Strings &command, const OutputObserver &output);

} // namespace tw
