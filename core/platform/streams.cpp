#include "core/platform/streams.h"

#include <QVarLengthArray>

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <climits>

namespace tw {

void occupyStandardStreams()
{
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0)
            ::open("/dev/null", O_RDWR);
    }
}

FileDescriptor duplicate(int descriptor)
{
    return FileDescriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

bool isTerminal(int descriptor)
{
    return ::isatty(descriptor) != 0;
}

void discardTypedInput()
{
    ::tcflush(STDIN_FILENO, TCIFLUSH);
}

std::optional<std::string> readInputLine()
{
    std::string line;
    char c = 0;
    while (::read(standardInput, &c, 1) == 1 && c != '\n')
        line += c;
    return line.empty() && c != '\n' ? std::nullopt : std::optional(line);
}

bool waitForAny(std::span<Readiness> streams, Milliseconds timeout)
{
    constexpr std::array<short, 3> events{POLLIN, POLLOUT, 0};
    QVarLengthArray<pollfd, 8> polled;
    for (const Readiness &stream : streams)
        polled.append({stream.descriptor, events.at(std::size_t(stream.wanted)), 0});
    const int count = ::poll(polled.data(), polled.size(), int(timeout.count()));
    for (qsizetype i = 0; Readiness & stream : streams) {
        stream.isReady = polled[i].revents != 0;
        stream.hasData = (polled[i++].revents & POLLIN) != 0;
    }
    return count > 0;
}

bool LineReader::read()
{
    const ssize_t count = ::read(m_source.get(), m_chunk.data(), m_chunk.size());
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
        finish();
    for (std::string_view rest(m_chunk.data(), std::max<ssize_t>(count, 0)); !rest.empty();) {
        const std::string_view part = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
        rest.remove_prefix(part.size());
        take(part);
    }
    return count > 0;
}

void LineReader::stopWaiting()
{
    ::fcntl(descriptor(), F_SETFL, O_NONBLOCK);
}

void BufferedWriter::flush()
{
    for (pollfd ready{m_sink.get(), POLLOUT, 0}; unsent() > 0 && ::poll(&ready, 1, 0) > 0;) {
        const ssize_t count =
            ::write(m_sink.get(), m_bytes.data() + m_sent, std::min<std::size_t>(unsent(), PIPE_BUF));
        if (count < 0)
            return errno == EAGAIN || errno == EINTR ? void() : close();
        m_sent += count;
    }
    if (m_sent > m_bytes.size() / 2)
        m_bytes.erase(0, std::exchange(m_sent, 0));
}

} // namespace tw
