#pragma once

#include "core/base/timestamp.h"
#include "core/base/webaddress.h"
#include "core/http/parser.h"

#include <QHostAddress>
#include <QTimer>

class QHostInfo;
class QTcpSocket;

namespace tw::http {

/// One request on a connection of its own. It follows no redirect and uses no proxy.
///
/// QNetworkAccessManager 6.4 would queue it behind six slow calls to the same host.
class Fetch : public QObject {
    Q_OBJECT

public:
    /// Unreachable stands for no answer, and any other failure for a bad one.
    using Done = std::function<void(Result<Response>)>;
    /// Is asked as the answer's body grows. While it says no, TCP holds the rest back.
    using MayRead = std::function<bool(std::size_t bytesSoFar)>;

    /// The request's target is appended to the address. `done` is called once, later, unless `owner` is
    /// destroyed first.
    static void start(QObject *owner, WebAddress address, Request request, Milliseconds timeout, Done done,
                      MayRead mayRead = {});

    /// Link-local addresses, where clouds serve their credentials, are no agent's.
    static bool mayConnectTo(const QHostAddress &address);

private:
    Fetch(QObject *owner, WebAddress address, Request request, Done done);

    void resolved(const QHostInfo &host);
    void connectToNext();
    void readIfAllowed();
    void read();
    void lost();
    void finish(Result<Response> outcome);
    tl::unexpected<Error> unreachable(const std::string &cause) const;

    WebAddress m_address;
    Request m_request;
    Done m_done;
    MayRead m_mayRead;
    QList<QHostAddress> m_candidates;
    QTcpSocket *m_socket = nullptr;
    bool m_connected = false;
    std::optional<Parser<Response>> m_parser{std::in_place};
    std::string m_input;
    QTimer m_timer;
    QTimer m_retryTimer;
};

} // namespace tw::http
