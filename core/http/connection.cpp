#include "core/http/connection.h"

#include "core/http/server.h"
#include "core/platform/system.h"

#include <QSslSocket>

namespace tw::http {
namespace {

constexpr qint64 readBufferBytes = 64 << 10;

Response refusalOf(const Error &error)
{
    if (error.code != ErrorCode::TooLarge)
        return errorResponse(400, "invalid_request", error.message);
    return errorResponse(error.field == "head" ? 431 : 413, "request_too_large", error.message);
}

} // namespace

Connection::Connection(QTcpSocket *socket, Server &server)
    : QObject(&server)
    , m_socket(socket)
    , m_server(server)
{
    socket->setParent(this);
    socket->setReadBufferSize(readBufferBytes);
    socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    connect(socket, &QTcpSocket::readyRead, this, &Connection::read);
    connect(socket, &QTcpSocket::bytesWritten, this, &Connection::noteWritten);
    connect(socket, &QTcpSocket::disconnected, this, &Connection::noteEndOfInput);
    if (auto *secure = qobject_cast<QSslSocket *>(socket))
        connect(secure, &QSslSocket::encryptedBytesWritten, this, &Connection::noteWritten);
    else
        m_spareDescriptor = duplicate(int(socket->socketDescriptor()));
}

void Connection::noteEndOfInput()
{
    m_input += m_socket->isOpen() ? m_socket->readAll().toStdString() : "";
    const bool owesAnswer = m_state == State::Answering || (m_state == State::Idle && !m_input.empty());
    if (!owesAnswer || m_hasBacklog || !m_spareDescriptor.isOpen())
        return drop();
    m_halfClosed = new HalfClosedSocket(std::move(m_spareDescriptor), this);
    connect(m_halfClosed, &HalfClosedSocket::progressed, this, &Connection::noteWritten);
    connect(m_halfClosed, &HalfClosedSocket::lost, this, &Connection::drop);
    // Only writing tells a client that still listens from one that has gone. Every answer starts so.
    if (m_state == State::Answering) {
        send("H");
        m_hasSentFirstByte = true;
    }
}

void Connection::enter(State state)
{
    m_state = state;
    m_stateSince = m_lastProgress = Clock::now();
}

void Connection::read()
{
    if (m_state == State::Closing || m_state == State::Streaming) {
        // Closing with unread input would reset the connection, and the client might lose the answer.
        m_socket->skip(m_socket->bytesAvailable());
        return;
    }
    if (m_state == State::Answering || backlog() > readBufferBytes)
        return;
    const qint64 available = m_socket->bytesAvailable();
    m_input.resize(m_input.size() + available);
    if (available > 0)
        m_socket->read(m_input.data() + m_input.size() - available, available);
    if (!m_input.empty())
        advance();
}

void Connection::advance()
{
    if (m_state == State::Idle)
        enter(State::Head);
    if (!m_parser)
        m_parser.emplace();
    m_lastProgress = Clock::now();
    if (const Result<> fed = m_parser->feed(m_input); !fed)
        return refuse(refusalOf(fed.error()));

    // Small requests are not counted, so that large ones cannot crowd them out.
    if (const std::size_t size = m_parser->message().body.size(); size > readBufferBytes) {
        hold(size);
        if (m_server.m_heldBytes > m_server.limits().heldBytes || exceedsShare())
            return refuse(errorResponse(503, "busy", "too many large requests are arriving at once"));
    }
    if (m_parser->isDone()) {
        Request request = std::move(m_parser->message());
        m_keepAlive = m_parser->keepsAlive();
        m_headOnly = request.method == "HEAD";
        m_parser.reset();
        enter(State::Answering);
        m_server.m_handler(std::move(request), *this);
    } else if (m_parser->hasHead() && m_state == State::Head) {
        enter(State::Body);
        if (lowered(m_parser->message().header("Expect")) == "100-continue")
            send("HTTP/1.1 100 Continue\r\n\r\n");
    }
}

bool Connection::exceedsShare() const
{
    if (m_peer.isLoopback())
        return false;
    int connections = 0;
    std::size_t bytes = 0;
    for (const Connection *other : m_server.m_connections) {
        connections += other->m_peer == m_peer ? 1 : 0;
        bytes += other->m_peer == m_peer ? other->m_heldBytes : 0;
    }
    return connections > m_server.limits().connections / 2 || bytes > m_server.limits().heldBytes / 2;
}

void Connection::hold(std::size_t bytes)
{
    m_server.m_heldBytes += bytes - std::exchange(m_heldBytes, bytes);
}

void Connection::respond(const Response &response)
{
    if (m_state == State::Closing)
        return;
    hold(0);
    enter(m_keepAlive ? State::Idle : State::Closing);
    std::string head = headOf(response, m_keepAlive ? Framing::KeepAlive : Framing::Close);
    send(m_headOnly ? head : head.append(response.body));
    // Queued, since a handler may answer at once and a pipeline would then recurse.
    if (!m_input.empty() || m_socket->bytesAvailable() > 0)
        QMetaObject::invokeMethod(this, &Connection::read, Qt::QueuedConnection);
}

void Connection::refuse(const Response &response)
{
    m_keepAlive = false;
    m_parser.reset();
    m_input.clear();
    respond(response);
}

void Connection::beginStream(const Response &head)
{
    hold(0);
    enter(State::Streaming);
    send(headOf(head, Framing::Stream));
}

void Connection::send(std::string_view bytes)
{
    if (backlog() == 0)
        m_lastProgress = Clock::now();
    if (m_halfClosed)
        return m_halfClosed->send(bytes.substr(std::exchange(m_hasSentFirstByte, false) ? 1 : 0));
    if (!m_socket->isOpen())
        return;
    m_socket->write(bytes.data(), std::ssize(bytes));
    m_socket->flush();
    m_hasBacklog = backlog() > 0;
}

std::int64_t Connection::backlog() const
{
    if (m_halfClosed)
        return m_halfClosed->backlog();
    const auto *secure = qobject_cast<const QSslSocket *>(m_socket);
    return m_socket->bytesToWrite() + (secure ? secure->encryptedBytesToWrite() : 0);
}

void Connection::noteWritten()
{
    m_lastProgress = Clock::now();
    if (backlog() > 0)
        return;
    m_hasBacklog = false;
    const bool hasMore = m_state == State::Answering || m_state == State::Streaming
                         || (m_state == State::Idle && !m_input.empty());
    if (m_halfClosed && !hasMore)
        drop();
    else if (m_state == State::Closing && qobject_cast<QSslSocket *>(m_socket))
        m_socket->disconnectFromHost();
    else if (m_state == State::Closing)
        shutDownSending(int(m_socket->socketDescriptor()));
    else if (m_state == State::Idle && (!m_input.empty() || m_socket->bytesAvailable() > 0))
        QMetaObject::invokeMethod(this, &Connection::read, Qt::QueuedConnection);
}

void Connection::drop()
{
    m_socket->disconnect(this);
    m_socket->abort();
    m_spareDescriptor.close();
    if (m_halfClosed)
        m_halfClosed->close();
    m_state = State::Closing;
    hold(0);
    m_server.m_connections.erase(this);
    deleteLater();
}

void Connection::enforceDeadline(Clock::time_point time)
{
    const Milliseconds timeout = m_server.limits().timeout;
    const bool stalled = time - m_lastProgress > timeout;
    if (backlog() > 0 || m_state == State::Closing) {
        if (stalled)
            drop();
    } else if (m_state == State::Idle) {
        if (time - m_lastProgress > 6 * timeout)
            drop();
    } else if ((m_state == State::Head && time - m_stateSince > timeout)
               || (m_state == State::Body && (stalled || time - m_stateSince > 6 * timeout))) {
        refuse(errorResponse(408, "request_timeout", "the request did not arrive in time"));
    }
}

} // namespace tw::http
