#include "core/platform/child.h"

#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tw {
namespace {

volatile std::sig_atomic_t interruptionFlag = 0;

std::vector<char *> argvOf(const Strings &command)
{
    std::vector<char *> argv;
    for (const std::string &word : command)
        argv.push_back(const_cast<char *>(word.c_str()));
    argv.push_back(nullptr);
    return argv;
}

Result<pid_t> spawn(const Strings &command, const Child::Streams &streams, const sigset_t &mask)
{
    const std::vector<char *> argv = argvOf(command);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const auto &[stream, descriptor] : streams)
        posix_spawn_file_actions_adddup2(&actions, descriptor, stream);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int cause = ::posix_spawnp(&child, argv.front(), &actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    // As in a shell, a script without a #! line is run by sh.
    if (cause == ENOEXEC && command.front() != "/bin/sh") {
        Strings throughShell{"/bin/sh", "-c", R"(exec "$0" "$@")"};
        throughShell.insert(throughShell.end(), command.begin(), command.end());
        return spawn(throughShell, streams, mask);
    }
    errno = cause;
    if (cause != 0)
        return systemFailure("cannot run " + quote(command.front()));
    return child;
}

} // namespace

Error replaceProcessWith(const Strings &command)
{
    ::execvp(command.front().c_str(), argvOf(command).data());
    return systemFailure("cannot start " + command.front()).value();
}

Result<Pipe> Pipe::open()
{
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        return systemFailure("cannot make a pipe");
    return Pipe{FileDescriptor(ends[0]), FileDescriptor(ends[1])};
}

Result<Child> Child::start(const Strings &command, const Streams &streams)
{
    Child child;
    sigset_t watched;
    sigemptyset(&watched);
    for (const int signal :
         {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH, SIGPIPE})
        sigaddset(&watched, signal);
    // Where SIGCHLD is inherited as ignored, the child's status would be thrown away.
    std::signal(SIGCHLD, SIG_DFL);
    ::sigprocmask(SIG_BLOCK, &watched, &child.m_originalMask);
    sigdelset(&watched, SIGPIPE);
    child.m_signals = FileDescriptor(::signalfd(-1, &watched, SFD_CLOEXEC));
    if (!child.m_signals.isOpen())
        return systemFailure("cannot watch signals");
    TW_ASSIGN(child.m_id, spawn(command, streams, child.m_originalMask));
    return child;
}

std::optional<ChildExit> Child::takeSignal()
{
    signalfd_siginfo received{};
    if (::read(signals(), &received, sizeof received) <= 0)
        return std::nullopt;
    // What the terminal sends, such as Ctrl-C, has reached the child by itself; a hang-up may not have.
    if (received.ssi_signo != SIGCHLD && (received.ssi_code != SI_KERNEL || received.ssi_signo == SIGHUP))
        send(int(received.ssi_signo));

    int status = 0;
    if (received.ssi_signo != SIGCHLD || ::waitpid(m_id, &status, WNOHANG) != m_id)
        return std::nullopt;
    return WIFSIGNALED(status) ? ChildExit{128 + WTERMSIG(status), WTERMSIG(status)}
                               : ChildExit{WEXITSTATUS(status)};
}

int exitLike(const ChildExit &exit)
{
    if (exit.signal != 0) {
        const rlimit noCoreFile{0, 0};
        ::setrlimit(RLIMIT_CORE, &noCoreFile);
        std::signal(exit.signal, SIG_DFL);
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, exit.signal);
        ::sigprocmask(SIG_UNBLOCK, &only, nullptr);
        std::raise(exit.signal);
    }
    return exit.code;
}

std::string describeSignal(int signal)
{
    return ::strsignal(signal);
}

void endWithParent()
{
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
}

FileDescriptor takeStopSignals()
{
    sigset_t signals;
    sigemptyset(&signals);
    for (const int each : {SIGINT, SIGTERM, SIGHUP}) {
        // Under nohup, or as a shell's background job, a signal is ignored on purpose.
        struct sigaction present {};
        if (::sigaction(each, nullptr, &present) == 0 && present.sa_handler != SIG_IGN)
            sigaddset(&signals, each);
    }
    ::sigprocmask(SIG_BLOCK, &signals, nullptr);
    return FileDescriptor(::signalfd(-1, &signals, SFD_CLOEXEC));
}

void catchInterruptions()
{
    struct sigaction action {};
    action.sa_handler = [](int) { interruptionFlag = 1; };
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
        ::sigaction(signal, &action, nullptr);
}

bool wasInterrupted()
{
    return interruptionFlag != 0;
}

} // namespace tw
