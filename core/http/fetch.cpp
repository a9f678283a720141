#include "core/http/fetch.h"

#include <QHostInfo>
#include <QNetworkProxy>
#include <QSslSocket>

using namespace Qt::StringLiterals;

namespace tw::http {

Fetch::Fetch(QObject *owner, WebAddress address, Request request, Done done)
    : QObject(owner)
    , m_address(std::move(address))
    , m_request(std::move(request))
    , m_done(std::move(done))
{
    m_request.target.insert(0, m_address.path);
    m_request.headers.insert(m_request.headers.begin(), {"Host", m_address.authority()});
}

void Fetch::start(QObject *owner, WebAddress address, Request request, Milliseconds timeout, Done done,
                  MayRead mayRead)
{
    auto *fetch = new Fetch(owner, std::move(address), std::move(request), std::move(done));
    fetch->m_mayRead = std::move(mayRead);
    fetch->m_retryTimer.setSingleShot(true);
    connect(&fetch->m_retryTimer, &QTimer::timeout, fetch, &Fetch::readIfAllowed);
    connect(&fetch->m_timer, &QTimer::timeout, fetch, [fetch, timeout] {
        fetch->finish(fetch->unreachable("did not answer within " + formatDuration(timeout)));
    });
    // Qt's usual timers may be 5% early, and would refuse an answer that is in time.
    fetch->m_timer.setTimerType(Qt::PreciseTimer);
    fetch->m_timer.start(timeout);

    // Given an address, lookupHost would search for its name.
    const QString host = QString::fromStdString(fetch->m_address.host);
    if (const QHostAddress literal(host); !literal.isNull()) {
        QHostInfo known;
        known.setAddresses({literal});
        QTimer::singleShot(0, fetch, [fetch, known] { fetch->resolved(known); });
    } else {
        QHostInfo::lookupHost(host, fetch, &Fetch::resolved);
    }
}

bool Fetch::mayConnectTo(const QHostAddress &address)
{
    return !address.isLinkLocal() && !address.isInSubnet(QHostAddress(u"fd00:ec2::"_s), 32);
}

void Fetch::resolved(const QHostInfo &host)
{
    m_candidates = host.addresses();
    if (m_candidates.isEmpty())
        return finish(unreachable("cannot be found: " + host.errorString().toStdString()));
    if (!std::ranges::all_of(m_candidates, mayConnectTo))
        return finish(unreachable("is a link-local address, which is never called"));
    connectToNext();
}

void Fetch::connectToNext()
{
    if (!m_done)
        return;
    auto *secure = m_address.secure ? new QSslSocket(this) : nullptr;
    m_socket = secure ? secure : new QTcpSocket(this);
    m_socket->setReadBufferSize(256 << 10);
    m_socket->setProxy(QNetworkProxy::NoProxy);
    connect(m_socket, &QTcpSocket::connected, this, [this] {
        m_connected = true;
        m_socket->write(QByteArray::fromStdString(headOf(m_request) + m_request.body));
        m_request = {};
    });
    connect(m_socket, &QTcpSocket::readyRead, this, &Fetch::readIfAllowed);
    connect(m_socket, &QTcpSocket::errorOccurred, this, &Fetch::lost);
    if (secure)
        secure->connectToHostEncrypted(m_candidates.takeFirst().toString(), m_address.port,
                                       QString::fromStdString(m_address.host));
    else
        m_socket->connectToHost(m_candidates.takeFirst(), m_address.port);
}

void Fetch::readIfAllowed()
{
    if (!m_done)
        return;
    if (m_mayRead && !m_mayRead(m_parser->message().body.size()))
        m_retryTimer.start(Milliseconds(10));
    else
        read();
}

void Fetch::read()
{
    m_input += m_socket->readAll().toStdString();
    while (m_done) {
        if (const Result<> fed = m_parser->feed(m_input); !fed)
            return finish(fail(fed.error().within("the answer of " + m_address.authority())));
        if (!m_parser->isDone())
            return;
        if (m_parser->message().status >= 200)
            return finish(std::move(m_parser->message()));
        m_parser.emplace();
    }
}

void Fetch::lost()
{
    if (!m_connected && !m_candidates.isEmpty()) {
        m_socket->disconnect(this);
        return connectToNext();
    }
    if (!m_connected || m_socket->error() != QAbstractSocket::RemoteHostClosedError)
        return finish(unreachable("cannot be reached: " + m_socket->errorString().toStdString()));
    read();
    if (const Result<> whole = m_parser->finish(); !whole)
        return finish(fail(whole.error().within("the answer of " + m_address.authority())));
    finish(std::move(m_parser->message()));
}

tl::unexpected<Error> Fetch::unreachable(const std::string &cause) const
{
    return fail(ErrorCode::Unreachable, m_address.authority() + ' ' + cause);
}

void Fetch::finish(Result<Response> outcome)
{
    if (const Done done = std::exchange(m_done, {})) {
        m_timer.stop();
        if (m_socket)
            m_socket->disconnect(this);
        deleteLater();
        done(std::move(outcome));
    }
}

} // namespace tw::http
