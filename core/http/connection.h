#pragma once

#include "core/base/timestamp.h"
#include "core/http/halfclosedsocket.h"
#include "core/http/parser.h"
#include "core/platform/clock.h"

#include <QHostAddress>
#include <QTcpSocket>

namespace tw::http {

struct Limits {
    int connections = 1024;
    /// Of all large bodies that are arriving or being answered.
    std::size_t heldBytes = std::size_t(128) << 20;
    /// For a whole head to arrive, and for any progress in a body or in sending. A whole body, and a
    /// connection between requests, get six times as long.
    Milliseconds timeout{10'000};
};

class Server;

/// One client of a Server. It reads a request only when the one before has been answered, so replies keep
/// their order and a client that sends ahead is held back by TCP. It deletes itself when it closes.
class Connection : public QObject {
    Q_OBJECT

public:
    using Clock = std::chrono::steady_clock;

    Connection(QTcpSocket *socket, Server &server);

    void respond(const Response &response);
    /// Answers, and closes once the client has had time to read that.
    void refuse(const Response &response);

    void beginStream(const Response &head);
    void send(std::string_view bytes);
    /// What has been sent but not yet taken by the client.
    std::int64_t backlog() const;
    void drop();

    /// Its address has more than its share of the connections or of the memory for bodies. Loopback has no
    /// share, since a proxy may stand there.
    bool exceedsShare() const;

    void enforceDeadline(Clock::time_point time);

private:
    enum class State { Idle, Head, Body, Answering, Streaming, Closing };

    void read();
    void advance();
    void hold(std::size_t bytes);
    void enter(State state);
    void noteWritten();
    void noteEndOfInput();

    QTcpSocket *m_socket;
    FileDescriptor m_spareDescriptor; ///< For m_halfClosed, unless the connection is encrypted.
    HalfClosedSocket *m_halfClosed = nullptr;
    bool m_hasBacklog =
        false; ///< The socket discards that at the end of input, and nothing may follow the gap.
    bool m_hasSentFirstByte = false; ///< Of the next answer.
    Server &m_server;
    const QHostAddress m_peer = m_socket->peerAddress();
    std::optional<Parser<Request>> m_parser;
    std::string m_input;
    std::size_t m_heldBytes = 0;
    State m_state = State::Head;
    bool m_keepAlive = false;
    bool m_headOnly = false;
    Clock::time_point m_stateSince = Clock::now();
    Clock::time_point m_lastProgress = m_stateSince;
};

} // namespace tw::http
