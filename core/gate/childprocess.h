#pragma once

#include "core/audit/scrubber.h"

namespace tw {

struct ChildExit {
    int code = 0; ///< As a shell reports it: 128 plus the number of a fatal signal.
    int signal = 0; ///< The signal that ended it, if one did.
    std::optional<Error> lostOutput; ///< Why its output could not be passed on, which it could not know.
};

/// Runs a command as if it stood in this process's place: it shares standard input, and signals sent
/// here are passed on. Output that goes to a file or a pipe is copied into `output` on its way. A
/// terminal is handed over untouched, since programs behave differently without one.
///
/// Fails with NotFound or Storage when the command cannot be started. Signals stay blocked afterwards,
/// so that the caller can record the outcome; it should then end through exitLike().
Result<ChildExit> runChild(const Strings &command, OutputCapture &output);

/// The status to return from main. If a signal ended the child, this process dies of the same one.
int exitLike(const ChildExit &exit);

} // namespace tw
