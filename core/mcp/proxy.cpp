#include "core/mcp/proxy.h"

#include "core/mcp/mediator.h"
#include "core/platform/streams.h"
#include "core/platform/system.h"

#include <climits>

namespace tw::mcp {
namespace {

/// Reading pauses while this much waits for the other side, which is how each slows the other down.
constexpr std::size_t maxUnsentBytes = std::size_t(8) << 20;
constexpr std::size_t maxServerLineBytes = std::size_t(256) << 20;

/// The filesystem server takes a relative path from the first folder that it is given, not from its own.
Call originOf(const ProxyOptions &options)
{
    const auto folder =
        std::find_if(options.command.begin() + 1, options.command.end(), [&](const std::string &word) {
            return localFileSystem().isFolder(withHomeExpanded(word, localFileSystem()));
        });
    return {.caller = options.agent,
            .target = options.server,
            .cwd = folder == options.command.end()
                       ? ""
                       : cleanedPath(absolutePath(withHomeExpanded(*folder, localFileSystem())))};
}

class Proxy {
public:
    Proxy(Gate &gate, const ProxyOptions &options, Child child, FileDescriptor serverIn,
          FileDescriptor serverOut)
        : m_child(std::move(child))
        , m_toServer(std::move(serverIn))
        , m_mediator(gate, originOf(options),
                     {std::bind_front(&BufferedWriter::send, &m_toServer),
                      std::bind_front(&Proxy::tellClient, this), options.warn})
        , m_fromClient(FileDescriptor(standardInput), maxCallBytes,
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
        m_fromServer.stopWaiting();
        while (m_fromServer.isOpen() && m_toClient.unsent() < maxServerLineBytes && m_fromServer.read()) {}
        m_fromServer.finish();
        m_mediator.serverEnded("the server ended with status " + std::to_string(exit->code)
                               + " before it answered");
        for (std::array<Readiness, 2> wanted{
                 {{m_toClient.descriptor(), Readiness::For::Writing}, {m_child.signals()}}};
             m_toClient.unsent() > 0 && waitForAny(wanted) && !wanted[1].isReady;)
            m_toClient.flush();
        return *exit;
    }

private:
    std::optional<ChildExit> step()
    {
        // Denials fill the way to the client too, but the server's output alone must never stop its input.
        const bool takesRequests = m_toServer.unsent() < maxUnsentBytes
                                   && m_toClient.unsent() < maxServerLineBytes + 2 * maxUnsentBytes;
        std::array<Readiness, 5> wanted{
            {{m_child.signals()},
             {m_toClient.unsent() < maxUnsentBytes ? m_fromServer.descriptor() : -1},
             {takesRequests ? m_fromClient.descriptor() : -1},
             {m_toServer.descriptor(), Readiness::For::Writing},
             {m_toClient.descriptor(), Readiness::For::Writing}}};
        waitForAny(wanted, m_mediator.pollInterval());
        if (wanted[1].isReady)
            m_fromServer.read();
        if (wanted[2].isReady)
            m_fromClient.read();
        if (!m_fromClient.isWithinOverlong())
            m_mediator.poll();
        tellClient({});
        m_toServer.flush();

        // Each side learns of the other's going as it would without a proxy.
        if (!m_fromClient.isOpen() && m_toServer.unsent() == 0 && !m_mediator.isHolding())
            m_toServer.close();
        if (!m_toClient.isOpen())
            m_fromServer.close();
        return wanted[0].isReady ? m_child.takeSignal() : std::nullopt;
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
    BufferedWriter m_toServer;
    BufferedWriter m_toClient{duplicate(standardOutput)};
    Mediator m_mediator;
    LineReader m_fromClient;
    LineReader m_fromServer;
    std::string m_heldBack;
    bool m_passesPieces = false;
};

} // namespace

Result<ChildExit> runProxy(Gate &gate, const ProxyOptions &options)
{
    TW_ASSIGN(Pipe input, Pipe::open());
    TW_ASSIGN(Pipe output, Pipe::open());
    TW_ASSIGN(Child child, Child::start(options.command, {{standardInput, input.readEnd.get()},
                                                          {standardOutput, output.writeEnd.get()}}));
    input.readEnd.close();
    output.writeEnd.close();
    return Proxy(gate, options, std::move(child), std::move(input.writeEnd), std::move(output.readEnd)).run();
}

} // namespace tw::mcp
