#pragma once

#include "core/base/strings.h"
#include "core/platform/file.h"

#include <csignal>
#include <map>

namespace tw {

struct ChildExit {
    int code = 0; ///< As a shell reports it: 128 plus the number of a fatal signal.
    int signal = 0; ///< The signal that ended it, if one did.
    std::optional<Error> lostOutput; ///< Why its output could not be passed on, which it could not know.

    /// For a command that could not be started, as a shell has it.
    static ChildExit ofFailure(const Error &error) { return {error.code == ErrorCode::NotFound ? 127 : 126}; }
};

/// The status to return from main. If a signal ended the child, this process dies of the same one.
int exitLike(const ChildExit &exit);

/// Turns this process into that command. It returns only if the command cannot be started.
Error replaceProcessWith(const Strings &command);

/// "Terminated"
std::string describeSignal(int signal);

/// For a child, before it runs its command: it is terminated when its parent dies.
void endWithParent();

/// A descriptor that is readable once this process is told to stop. Call it before any thread starts, so that
/// all inherit the signal mask.
FileDescriptor takeStopSignals();

/// From now on, such a signal or a broken pipe does not end this process, but makes wasInterrupted() true.
void catchInterruptions();
bool wasInterrupted();

struct Pipe {
    FileDescriptor readEnd;
    FileDescriptor writeEnd;

    static Result<Pipe> open();
};

/// A command that this process stands in for: signals sent here are passed on to it.
/// They stay blocked afterwards, so that the outcome can be recorded before exitLike().
class Child {
public:
    /// From a standard stream of the child to the descriptor that it gets. It shares the others.
    using Streams = std::map<int, int>;

    /// Fails with NotFound or Storage when the command cannot be started.
    static Result<Child> start(const Strings &command, const Streams &streams);

    /// Readable when takeSignal() has work.
    int signals() const { return m_signals.get(); }
    /// Passes one signal on, or finds that the child has ended.
    std::optional<ChildExit> takeSignal();
    void send(int signal) const { ::kill(m_id, signal); }
    void restoreSignals() const { ::sigprocmask(SIG_SETMASK, &m_originalMask, nullptr); }

private:
    pid_t m_id = 0;
    FileDescriptor m_signals;
    sigset_t m_originalMask{};
};

} // namespace tw
