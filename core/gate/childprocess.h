#pragma once

#include "core/audit/scrubber.h"
#include "core/base/child.h"

namespace tw {

/// Runs a command as if it stood in this process's place: it shares standard input, and signals sent
/// here are passed on. Output that goes to a file or a pipe is copied into `output` on its way. A
/// terminal is handed over untouched, since programs behave differently without one.
///
/// Fails with NotFound or Storage when the command cannot be started. Signals stay blocked afterwards,
/// so that the caller can record the outcome; it should then end through exitLike().
Result<ChildExit> runChild(const Strings &command, OutputCapture &output);

} // namespace tw
