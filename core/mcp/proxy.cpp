#include "core/mcp/proxy.h"

#include "core/mcp/mediator.h"

#include <fcntl.h>
#include <poll.h>

#include <climits>
#include <filesystem>

namespace tw::mcp {
namespace {

/// Reading pauses while this much waits for the other side, which is how each slows the other down.
constexpr std::size_t maxUnsentBytes = std::size_t(8) << 20;
constexpr std::size_t maxServerLineBytes = std::size_t(256) << 20;

/// Cuts a stream into lines. A line past the limit is handed over in pieces instead.
class Inlet {
public:
    struct Handlers {
        std::function<void(std::string_view)> line;
        std::function<void(std::string_view, bool isFirst)> piece;
    };

    Inlet(FileDescriptor source, std::size_t limit, Handlers handlers)
        : m_source(std::move(source))
        , m_limit(limit)
        , m_handlers(std::move(handlers))
    {
    }

    int descriptor() const { return m_source.get(); }
    bool isOpen() const { return m_source.isOpen(); }
    bool isWithinOverlong() const { return m_isOverlong; }
    void close() { m_source.close(); }

    /// Returns whether it got anything.
    bool read()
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

    /// A last line without its end would still be read by the other side.
    void finish()
    {
        close();
        if (!m_line.empty())
            m_handlers.line(std::exchange(m_line, {}));
    }

private:
    void take(std::string_view part)
    {
        m_line += part;
        if (m_isOverlong || m_line.size() > m_limit + 1)
            m_handlers.piece(std::exchange(m_line, {}), !std::exchange(m_isOverlong, !part.ends_with('\n')));
        else if (part.ends_with('\n'))
            m_handlers.line(std::exchange(m_line, {}));
    }

    FileDescriptor m_source;
    std::size_t m_limit;
    Handlers m_handlers;
    std::string m_chunk = std::string(65'536, '\0');
    std::string m_line;
    bool m_isOverlong = false;
};

/// Writes without ever blocking. The descriptor may be shared with other processes, so its mode is left
/// alone.
class Outlet {
public:
    explicit Outlet(FileDescriptor sink)
        : m_sink(std::move(sink))
    {
    }

    int descriptor() const { return unsent() > 0 ? m_sink.get() : -1; }
    std::size_t unsent() const { return m_bytes.size() - m_sent; }
    bool isOpen() const { return m_sink.isOpen(); }
    void close() { *this = Outlet({}); }

    void send(std::string_view bytes)
    {
        if (isOpen())
            m_bytes += bytes;
        flush();
    }

    void flush()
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

private:
    FileDescriptor m_sink;
    std::string m_bytes;
    std::size_t m_sent = 0;
};

/// The filesystem server takes a relative path from the first folder that it is given, not from its own.
Call originOf(const ProxyOptions &options)
{
    std::error_code unknown;
    const auto folder =
        std::find_if(options.command.begin() + 1, options.command.end(), [&](const std::string &word) {
            return std::filesystem::is_directory(withHomeExpanded(word), unknown);
        });
    return {.caller = options.agent,
            .target = options.server,
            .cwd = folder == options.command.end()
                       ? ""
                       : cleanedPath(std::filesystem::absolute(withHomeExpanded(*folder), unknown).string())};
}

class Proxy {
public:
    Proxy(Gate &gate, const ProxyOptions &options, Child child, FileDescriptor serverIn,
          FileDescriptor serverOut)
        : m_child(std::move(child))
        , m_toServer(std::move(serverIn))
        , m_mediator(gate, originOf(options),
                     {std::bind_front(&Outlet::send, &m_toServer), std::bind_front(&Proxy::tellClient, this),
                      options.warn})
        , m_fromClient(FileDescriptor(STDIN_FILENO), maxCallBytes,
                       {std::bind_front(&Mediator::fromClient, &m_mediator),
                        std::bind_front(&Proxy::passClientPiece, this)})
        , m_fromServer(std::move(serverOut), maxServerLineBytes,
                       {std::bind_front(&Mediator::fromServer, &m_mediator),
                        [this](std::string_view piece, bool) { m_toClient.send(piece); }})
    {
    }

    ChildExit run()
    {
        std::optional<ChildExit> exit;
        while (!exit)
            exit = step();

        // The server's own children may keep the pipe open, so only what is there now is read.
        ::fcntl(m_fromServer.descriptor(), F_SETFL, O_NONBLOCK);
        while (m_fromServer.isOpen() && m_toClient.unsent() < maxServerLineBytes && m_fromServer.read()) {}
        m_fromServer.finish();
        m_mediator.serverEnded("the server ended with status " + std::to_string(exit->code)
                               + " before it answered");
        for (std::array<pollfd, 2> wanted{
                 {{m_toClient.descriptor(), POLLOUT, 0}, {m_child.signals(), POLLIN, 0}}};
             m_toClient.unsent() > 0 && ::poll(wanted.data(), wanted.size(), -1) > 0
             && wanted[1].revents == 0;)
            m_toClient.flush();
        return *exit;
    }

private:
    std::optional<ChildExit> step()
    {
        // Denials fill the way to the client too, but the server's output alone must never stop its input.
        const bool takesRequests = m_toServer.unsent() < maxUnsentBytes
                                   && m_toClient.unsent() < maxServerLineBytes + 2 * maxUnsentBytes;
        std::array<pollfd, 5> wanted{
            {{m_child.signals(), POLLIN, 0},
             {m_toClient.unsent() < maxUnsentBytes ? m_fromServer.descriptor() : -1, POLLIN, 0},
             {takesRequests ? m_fromClient.descriptor() : -1, POLLIN, 0},
             {m_toServer.descriptor(), POLLOUT, 0},
             {m_toClient.descriptor(), POLLOUT, 0}}};
        if (::poll(wanted.data(), wanted.size(),
                   m_mediator.isHolding() ? int(Gate::answerPollInterval.count()) : -1)
            < 0)
            return std::nullopt;
        if (wanted[1].revents != 0)
            m_fromServer.read();
        if (wanted[2].revents != 0)
            m_fromClient.read();
        if (!m_fromClient.isWithinOverlong())
            m_mediator.settleHeld();
        tellClient({});
        m_toServer.flush();

        // Each side learns of the other's going as it would without a proxy.
        if (!m_fromClient.isOpen() && m_toServer.unsent() == 0 && !m_mediator.isHolding())
            m_toServer.close();
        if (!m_toClient.isOpen())
            m_fromServer.close();
        return wanted[0].revents != 0 ? m_child.takeSignal() : std::nullopt;
    }

    /// A line must not land in the middle of one that is passing in pieces.
    void tellClient(std::string_view line)
    {
        if (m_fromServer.isWithinOverlong()) {
            m_heldBack += line;
            return;
        }
        m_toClient.send(std::exchange(m_heldBack, {}));
        m_toClient.send(line);
    }

    void passClientPiece(std::string_view piece, bool isFirst)
    {
        m_passesPieces = isFirst ? m_mediator.admitsOverlong() : m_passesPieces;
        if (m_passesPieces)
            m_toServer.send(piece);
    }

    Child m_child;
    Outlet m_toServer;
    Outlet m_toClient{FileDescriptor(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0))};
    Mediator m_mediator;
    Inlet m_fromClient;
    Inlet m_fromServer;
    std::string m_heldBack;
    bool m_passesPieces = false;
};

} // namespace

Result<ChildExit> runProxy(Gate &gate, const ProxyOptions &options)
{
    TW_ASSIGN(Pipe input, Pipe::open());
    TW_ASSIGN(Pipe output, Pipe::open());
    TW_ASSIGN(Child child, Child::start(options.command, {{STDIN_FILENO, input.readEnd.get()},
                                                          {STDOUT_FILENO, output.writeEnd.get()}}));
    input.readEnd.close();
    output.writeEnd.close();
    return Proxy(gate, options, std::move(child), std::move(input.writeEnd), std::move(output.readEnd)).run();
}

} // namespace tw::mcp
