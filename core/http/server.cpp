#include "core/http/server.h"

#include "core/platform/textreader.h"

#include <QSslKey>
#include <QSslSocket>

namespace tw::http {

Server::Server(Limits limits, std::optional<QSslConfiguration> tls, Handler handler)
    : m_limits(limits)
    , m_tls(std::move(tls))
    , m_handler(std::move(handler))
{
    setListenBacklogSize(limits.connections);
    connect(&m_sweepTimer, &QTimer::timeout, this, &Server::sweep);
    m_sweepTimer.start(limits.timeout / 10);
}

void Server::incomingConnection(qintptr descriptor)
{
    auto *secure = m_tls ? new QSslSocket : nullptr;
    QTcpSocket *socket = secure ? secure : new QTcpSocket;
    socket->setSocketDescriptor(descriptor);
    if (secure) {
        secure->setSslConfiguration(*m_tls);
        secure->startServerEncryption();
    }
    auto *connection = new Connection(socket, *this);
    m_connections.insert(connection);

    if (connection->exceedsShare())
        return connection->drop();
    const std::int64_t excess = std::ssize(m_connections) - m_limits.connections;
    if (excess > 0)
        connection->refuse(
            errorResponse(503, "too_many_connections",
                          "the service takes at most " + counted(m_limits.connections, "connection")));
    // Those being turned away must not pile up either.
    if (excess > m_limits.connections / 4 + 1)
        connection->drop();
}

void Server::sweep()
{
    // Qt stops accepting after running out of descriptors.
    resumeAccepting();
    const auto time = Connection::Clock::now();
    for (Connection *connection : std::vector(m_connections.begin(), m_connections.end()))
        connection->enforceDeadline(time);
}

Result<QSslConfiguration> loadCertificate(const std::string &certificatePath, const std::string &keyPath)
{
    if (!QSslSocket::supportsSsl())
        return invalid("Qt has no TLS library to use (Debian: libssl3)");
    constexpr std::size_t maxPemBytes = 1 << 20;
    TW_ASSIGN(const std::string certificates, readTextFile(certificatePath, maxPemBytes));
    TW_ASSIGN(const std::string keyText, readTextFile(keyPath, maxPemBytes));

    const QList<QSslCertificate> chain = QSslCertificate::fromData(QByteArray::fromStdString(certificates));
    if (chain.isEmpty())
        return invalid(certificatePath + " holds no PEM certificate");
    const QSslKey key(QByteArray::fromStdString(keyText), chain.front().publicKey().algorithm());
    if (key.isNull())
        return invalid(keyPath + " holds no unencrypted RSA or EC key in PEM form for that certificate");

    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    tls.setLocalCertificateChain(chain);
    tls.setPrivateKey(key);
    tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    tls.setProtocol(QSsl::TlsV1_2OrLater);
    return tls;
}

} // namespace tw::http
