#include "core/http/post.h"

#include "core/http/parser.h"

#include <QDeadlineTimer>
#include <QNetworkProxy>
#include <QSslConfiguration>
#include <QSslSocket>

namespace tw::http {
namespace {

constexpr Milliseconds longestConnect{10'000};
constexpr int stopCheckMs = 100;
constexpr std::size_t maxAnswerBytes = std::size_t(1) << 30;

tl::unexpected<Error> unreachable(const WebAddress &address, const std::string &cause)
{
    return fail(ErrorCode::Unreachable, address.authority() + ' ' + cause);
}

Result<> connectTo(QSslSocket &socket, const team::Request &request)
{
    const WebAddress &address = request.address;
    const QString host = QString::fromStdString(address.host);
    socket.setProxy(QNetworkProxy::NoProxy);
    if (request.certificate)
        socket.setPeerVerifyMode(QSslSocket::QueryPeer);
    if (address.secure)
        socket.connectToHostEncrypted(host, address.port);
    else
        socket.connectToHost(host, address.port);
    const Milliseconds timeout = std::min(longestConnect, request.timeout);
    const int ms = int(timeout.count());
    if (!(address.secure ? socket.waitForEncrypted(ms) : socket.waitForConnected(ms))) {
        // Qt sets no error when it gives up waiting for a secure connection to open.
        const bool timedOut = socket.error() == QAbstractSocket::UnknownSocketError
                              || socket.error() == QAbstractSocket::SocketTimeoutError;
        return unreachable(address, "cannot be reached: "
                                        + (timedOut ? "no answer within " + formatDuration(timeout)
                                                    : socket.errorString().toStdString()));
    }
    if (address.secure && request.certificate
        && Sha256().add(socket.peerCertificate().toDer().toStdString()).digest() != request.certificate)
        return fail(ErrorCode::Forbidden,
                    address.authority() + " has another certificate than the pinned one");
    return {};
}

} // namespace

Result<team::Reply> post(const team::Request &request)
{
    const WebAddress &address = request.address;
    QSslSocket socket;
    TW_TRY(connectTo(socket, request));
    Request message{{{{"Host", address.authority()}}, request.body}, "POST", address.path};
    for (const auto &[name, value] : request.headers)
        message.headers.push_back({name, value});
    socket.write(QByteArray::fromStdString(headOf(message) + message.body));

    Parser<Response> parser(maxAnswerBytes);
    std::string input;
    const auto unsent = [&] { return socket.bytesToWrite() + socket.encryptedBytesToWrite(); };
    for (QDeadlineTimer deadline(request.timeout); !parser.isDone();) {
        if (request.stop.stop_requested())
            return cancelled();
        const qint64 unsentBefore = unsent();
        socket.waitForReadyRead(stopCheckMs);
        if (socket.bytesAvailable() > 0 || unsent() != unsentBefore)
            deadline.setRemainingTime(request.timeout);
        input += socket.isOpen() ? socket.readAll().toStdString() : "";
        TW_TRY(parser.feed(input).within("the answer of " + address.authority()));
        if (!parser.isDone() && socket.state() != QAbstractSocket::ConnectedState
            && (!parser.hasHead() || !parser.finish()))
            return unreachable(address, "closed the connection before it had answered");
        if (!parser.isDone() && deadline.hasExpired())
            return unreachable(address, "did not answer within " + formatDuration(request.timeout));
    }
    Response &response = parser.message();
    return team::Reply{response.status, std::move(response.body),
                       std::string(response.header("Retry-After"))};
}

} // namespace tw::http
