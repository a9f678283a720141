#include "core/platform/outputrelay.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <climits>
#include <unistd.h>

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
    std::size_t step(const OutputObserver &output)
    {
        if (pending.empty()) {
            pending.resize(65'536);
            const ssize_t count = ::read(source.get(), pending.data(), pending.size());
            if (count == 0 || (count < 0 && errno != EINTR))
                source.close();
            pending.resize(std::max<ssize_t>(count, 0));
            output(pending);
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

Result<std::vector<Relay>> openRelays(Child::Streams &streams)
{
    std::vector<Relay> relays;
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        if (::isatty(stream) != 0)
            continue;
        // After 2>&1 one pipe serves both, which keeps their order.
        if (relays.empty() || !isSameFile(STDOUT_FILENO, STDERR_FILENO)) {
            TW_ASSIGN(Pipe pipe, Pipe::open());
            relays.push_back({std::move(pipe.readEnd), std::move(pipe.writeEnd), stream});
        }
        streams.emplace(stream, relays.back().childEnd.get());
    }
    return relays;
}

/// Waits for one round of activity, and returns whether `other` is readable.
bool pump(std::vector<Relay> &relays, const OutputObserver &output, int other)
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
void drain(Relay &relay, const OutputObserver &output, int signals)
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
void relayInBackground(std::vector<Relay> &relays, const Child &child)
{
    if (std::ranges::all_of(relays, &Relay::isDone) || ::fork() != 0)
        return;
    ::close(STDIN_FILENO);
    child.restoreSignals();
    const OutputObserver unrecorded = [](std::string_view) {};
    while (!std::ranges::all_of(relays, &Relay::isDone))
        pump(relays, unrecorded, -1);
    ::_exit(0);
}

} // namespace

Result<ChildExit> runChild(const Strings &command, const OutputObserver &output)
{
    Child::Streams streams;
    TW_ASSIGN(std::vector<Relay> relays, openRelays(streams));
    TW_ASSIGN(Child child, Child::start(command, streams));
    for (Relay &relay : relays)
        relay.childEnd.close();

    std::optional<ChildExit> ended;
    while (!ended) {
        if (pump(relays, output, child.signals()))
            ended = child.takeSignal();
    }
    for (Relay &relay : relays)
        drain(relay, output, child.signals());
    relayInBackground(relays, child);
    ChildExit exit = *ended;
    if (const auto failed =
            std::ranges::find_if(relays, [](const Relay &relay) { return relay.failure.has_value(); });
        failed != relays.end()) {
        exit.lostOutput = failed->failure;
        exit.code = std::max(exit.code, 1);
    }
    return exit;
}

} // namespace tw
