#include "core/gate/childprocess.h"

#include "core/base/filedescriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <climits>
#include <csignal>

namespace tw {
namespace {

/// Carries one output stream from the child to where it would have gone.
struct Relay {
    FileDescriptor source;
    FileDescriptor childEnd;
    int destination = -1;
    std::string pending;
    std::optional<Error> failure;

    pollfd wanted() const
    {
        return pending.empty() ? pollfd{source.get(), POLLIN, 0} : pollfd{destination, POLLOUT, 0};
    }
    bool isDone() const { return !source.isOpen() && pending.empty(); }

    /// One read or one write that poll has said will not block. Returns the bytes read.
    std::size_t step(OutputCapture &output)
    {
        if (pending.empty()) {
            pending.resize(65'536);
            const ssize_t count = ::read(source.get(), pending.data(), pending.size());
            if (count == 0 || (count < 0 && errno != EINTR))
                source.close();
            pending.resize(std::max<ssize_t>(count, 0));
            output.append(pending);
            return pending.size();
        }
        // A larger write to a full pipe would block, and signals would go unanswered meanwhile.
        const ssize_t count =
            ::write(destination, pending.data(), std::min<std::size_t>(pending.size(), PIPE_BUF));
        if (count >= 0) {
            pending.erase(0, count);
        } else if (errno != EINTR && errno != EAGAIN) {
            if (errno != EPIPE)
                failure = systemFailure("cannot pass on the command's output").value();
            // The reader has gone. Closing this end lets the child find that out as it would have.
            source.close();
            pending.clear();
        }
        return 0;
    }
};

bool isSameFile(int a, int b)
{
    struct stat first {};
    struct stat second {};
    return ::fstat(a, &first) == 0 && ::fstat(b, &second) == 0 && first.st_dev == second.st_dev
           && first.st_ino == second.st_ino;
}

Result<std::vector<Relay>> openRelays(posix_spawn_file_actions_t &actions)
{
    std::vector<Relay> relays;
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        if (::isatty(stream) != 0)
            continue;
        // After 2>&1 one pipe serves both, which keeps their order.
        if (relays.empty() || !isSameFile(STDOUT_FILENO, STDERR_FILENO)) {
            std::array<int, 2> ends{};
            if (::pipe2(ends.data(), O_CLOEXEC) != 0)
                return systemFailure("cannot make a pipe");
            relays.push_back({FileDescriptor(ends[0]), FileDescriptor(ends[1]), stream});
        }
        posix_spawn_file_actions_adddup2(&actions, relays.back().childEnd.get(), stream);
    }
    return relays;
}

/// Waits for one round of activity, and returns whether `other` is readable.
bool pump(std::vector<Relay> &relays, OutputCapture &output, int other)
{
    std::vector<pollfd> wanted{{other, POLLIN, 0}};
    for (const Relay &relay : relays)
        wanted.push_back(relay.wanted());
    if (::poll(wanted.data(), wanted.size(), -1) <= 0)
        return false;
    for (std::size_t i = 0; i < relays.size(); ++i) {
        if (wanted[i + 1].revents != 0)
            relays[i].step(output);
    }
    return wanted[0].revents != 0;
}

/// Passes on what the child wrote before it ended, but does not wait for programs that it left running.
void drain(Relay &relay, OutputCapture &output, int signals)
{
    int written = 0;
    ::ioctl(relay.source.get(), FIONREAD, &written);
    for (std::int64_t left = written; !relay.isDone();) {
        std::array<pollfd, 2> wanted{relay.wanted(), pollfd{signals, POLLIN, 0}};
        const bool reading = relay.pending.empty();
        if (::poll(wanted.data(), wanted.size(), reading ? 0 : -1) <= 0 || wanted[0].revents == 0)
            return;
        if (reading && left <= 0 && (wanted[0].revents & POLLHUP) == 0)
            return;
        left -= std::int64_t(relay.step(output));
    }
}

/// A program left in the background still writes to the pipes, and would die without a reader.
void relayInBackground(std::vector<Relay> &relays, const sigset_t &originalMask)
{
    if (std::ranges::all_of(relays, &Relay::isDone) || ::fork() != 0)
        return;
    ::close(STDIN_FILENO);
    ::sigprocmask(SIG_SETMASK, &originalMask, nullptr);
    OutputCapture unrecorded;
    while (!std::ranges::all_of(relays, &Relay::isDone))
        pump(relays, unrecorded, -1);
    ::_exit(0);
}

Result<pid_t> spawn(const Strings &command, const posix_spawn_file_actions_t &actions, const sigset_t &mask)
{
    std::vector<char *> argv;
    for (const std::string &word : command)
        argv.push_back(const_cast<char *>(word.c_str()));
    argv.push_back(nullptr);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int cause = ::posix_spawnp(&child, argv.front(), &actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    // As in a shell, a script without a #! line is run by sh.
    if (cause == ENOEXEC && command.front() != "/bin/sh") {
        Strings throughShell{"/bin/sh", "-c", R"(exec "$0" "$@")"};
        throughShell.insert(throughShell.end(), command.begin(), command.end());
        return spawn(throughShell, actions, mask);
    }
    errno = cause;
    if (cause != 0)
        return systemFailure("cannot run " + quote(command.front()));
    return child;
}

} // namespace

Result<ChildExit> runChild(const Strings &command, OutputCapture &output)
{
    sigset_t watched;
    sigset_t original;
    sigemptyset(&watched);
    for (const int signal :
         {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH, SIGPIPE})
        sigaddset(&watched, signal);
    // Where SIGCHLD is inherited as ignored, the child's status would be thrown away.
    std::signal(SIGCHLD, SIG_DFL);
    ::sigprocmask(SIG_BLOCK, &watched, &original);
    sigdelset(&watched, SIGPIPE);
    const FileDescriptor signals(::signalfd(-1, &watched, SFD_CLOEXEC));
    if (!signals.isOpen())
        return systemFailure("cannot watch signals");

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t *)> cleanUp(
        &actions, posix_spawn_file_actions_destroy);
    TW_ASSIGN(std::vector<Relay> relays, openRelays(actions));
    TW_ASSIGN(const pid_t child, spawn(command, actions, original));
    for (Relay &relay : relays)
        relay.childEnd.close();

    int status = 0;
    for (bool ended = false; !ended;) {
        signalfd_siginfo received{};
        if (!pump(relays, output, signals.get()) || ::read(signals.get(), &received, sizeof received) <= 0)
            continue;
        // What the terminal sends, such as Ctrl-C, has reached the child by itself; a hang-up may not have.
        if (received.ssi_signo == SIGCHLD)
            ended = ::waitpid(child, &status, WNOHANG) == child;
        else if (received.ssi_code != SI_KERNEL || received.ssi_signo == SIGHUP)
            ::kill(child, int(received.ssi_signo));
    }
    for (Relay &relay : relays)
        drain(relay, output, signals.get());
    relayInBackground(relays, original);
    ChildExit exit = WIFSIGNALED(status) ? ChildExit{128 + WTERMSIG(status), WTERMSIG(status)}
                                         : ChildExit{WEXITSTATUS(status)};
    if (const auto failed =
            std::ranges::find_if(relays, [](const Relay &relay) { return relay.failure.has_value(); });
        failed != relays.end()) {
        exit.lostOutput = failed->failure;
        exit.code = std::max(exit.code, 1);
    }
    return exit;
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

} // namespace tw
