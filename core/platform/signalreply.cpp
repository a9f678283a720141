#include "core/platform/signalreply.h"

#include <QScopeGuard>

#include <unistd.h>

#include <array>
#include <csignal>

namespace tw {
namespace {

struct Prepared {
    std::string answer;
    std::function<void()> afterwards;
};

// Never freed, since a signal may come while the process is ending. Changed only with signals blocked.
Prepared *preparedReply = nullptr;

void writeWhole(const std::string &text)
{
    for (std::size_t done = 0; done < text.size();) {
        const ssize_t count = ::write(STDOUT_FILENO, text.data() + done, text.size() - done);
        if (count <= 0)
            return;
        done += count;
    }
}

void sendPrepared(int)
{
    writeWhole(preparedReply->answer);
    if (preparedReply->afterwards)
        preparedReply->afterwards();
    ::_exit(0);
}

[[nodiscard]] auto blockSignals()
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    ::sigprocmask(SIG_BLOCK, &all, &before);
    return qScopeGuard([before] { ::sigprocmask(SIG_SETMASK, &before, nullptr); });
}

void catchFatalSignals()
{
    // A stack of its own, for when the fault is that the stack is full.
    static std::array<char, 65'536> stack;
    const stack_t alternate{stack.data(), 0, stack.size()};
    ::sigaltstack(&alternate, nullptr);

    struct sigaction action {};
    action.sa_handler = sendPrepared;
    action.sa_flags = SA_ONSTACK;
    sigfillset(&action.sa_mask);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGUSR1,
                             SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS})
        ::sigaction(signal, &action, nullptr);
}

} // namespace

void SignalReply::prepare(std::string answer, std::function<void()> afterwards)
{
    const auto blocked = blockSignals();
    if (!preparedReply) {
        preparedReply = new Prepared;
        catchFatalSignals();
    }
    *preparedReply = {std::move(answer), std::move(afterwards)};
}

void SignalReply::sendAfter(std::chrono::seconds delay)
{
    // The agent may have started this process with the signal blocked.
    sigset_t timer;
    sigemptyset(&timer);
    sigaddset(&timer, SIGALRM);
    ::sigprocmask(SIG_UNBLOCK, &timer, nullptr);
    ::alarm(unsigned(delay.count()));
}

void SignalReply::send(const std::string &answer)
{
    const auto blocked = blockSignals();
    writeWhole(answer);
    prepare({});
}

} // namespace tw
