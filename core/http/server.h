#pragma once

#include "core/http/connection.h"

#include <QSslConfiguration>
#include <QTcpServer>
#include <QTimer>

#include <unordered_set>

namespace tw::http {

/// HTTP/1.1 within fixed limits of time and memory.
class Server : public QTcpServer {
    Q_OBJECT

public:
    /// Answers through the connection, now or later. It may be gone by then, so keep it in a QPointer.
    using Handler = std::function<void(Request, Connection &)>;

    Server(Limits limits, std::optional<QSslConfiguration> tls, Handler handler);

    const Limits &limits() const { return m_limits; }

protected:
    void incomingConnection(qintptr descriptor) override;

private:
    friend class Connection;

    void sweep();

    Limits m_limits;
    std::optional<QSslConfiguration> m_tls;
    Handler m_handler;
    std::unordered_set<Connection *> m_connections;
    std::size_t m_heldBytes = 0;
    QTimer m_sweepTimer;
};

/// Reads a PEM certificate chain and its PEM key, which may be one file.
Result<QSslConfiguration> loadCertificate(const std::string &certificatePath, const std::string &keyPath);

} // namespace tw::http
