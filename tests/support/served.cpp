#include "tests/support/served.h"

#include <QEventLoop>
#include <QHostAddress>
#include <QTimer>

namespace tw::test {
namespace {

std::string firstLineOf(QProcess &process)
{
    while (!process.canReadLine()) {
        if (!process.waitForReadyRead())
            qFatal("%s did not start: %s", qPrintable(process.program()),
                   process.readAllStandardError().constData());
    }
    return process.readLine().trimmed().toStdString();
}

} // namespace

std::string Reply::outcome() const
{
    const json::Value error = body.starts_with('{') ? json()["error"] : json::Value();
    return std::to_string(status) + (error.isNull() ? "" : ' ' + std::string(error.text()));
}

Client::Client(std::uint16_t port)
{
    m_socket.connectToHost(QHostAddress::LocalHost, port);
    m_socket.waitForConnected();
}

void Client::write(std::string_view bytes)
{
    m_socket.write(bytes.data(), std::ssize(bytes));
    m_socket.flush();
}

void Client::send(const std::string &method, const std::string &target, const std::string &body,
                  Headers headers)
{
    if (http::Message{headers}.header("Host").empty())
        headers.push_back({"Host", "localhost"});
    std::string head = method + ' ' + target + " HTTP/1.1\r\nContent-Length: " + std::to_string(body.size());
    for (const auto &[name, value] : headers)
        head.append("\r\n").append(name).append(": ").append(value);
    write(head + "\r\n\r\n" + body);
}

const std::string &Client::received()
{
    return m_input += m_socket.bytesAvailable() > 0 ? m_socket.readAll().toStdString() : "";
}

Reply Client::receive()
{
    http::Parser<http::Response> parser;
    QEventLoop loop;
    QObject::connect(&m_socket, &QTcpSocket::readyRead, &loop, &QEventLoop::quit);
    QObject::connect(&m_socket, &QTcpSocket::disconnected, &loop, &QEventLoop::quit);
    QTimer::singleShot(std::chrono::seconds(30), &loop, [] { qFatal("no reply came"); });
    for (;; loop.exec()) {
        received();
        must(parser.feed(m_input));
        if (parser.isDone())
            return {std::move(parser.message())};
        if (m_socket.state() != QAbstractSocket::ConnectedState)
            return {{.status = 0}};
    }
}

Served::Served(const Sandbox &box, const Strings &options)
    : m_box(box)
{
    Strings arguments =
        std::ranges::count(options, "--port") > 0 ? Strings{"serve"} : Strings{"serve", "--port", "0"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    m_process = box.start(arguments);
    const std::string line = firstLineOf(*m_process);
    m_url = line.substr(line.find("http"));
}

Served::~Served()
{
    if (m_process->state() == QProcess::NotRunning)
        return;
    m_process->terminate();
    const Finished finished = finish(*m_process);
    QVERIFY2(finished.status == 0, finished.err.c_str());
}

std::uint16_t Served::port() const
{
    return std::uint16_t(std::stoi(m_url.substr(m_url.rfind(':') + 1)));
}

Headers Served::asAdmin() const
{
    return {{"X-Admin-Token", std::string(trimmed(m_box.read("store/admin-token")))}};
}

Headers Served::addAgent(const std::string &id, const std::string &tags, const std::string &url) const
{
    m_box.run({"agent", "add", id, "--tags", tags, "--url", url});
    return {{"X-API-Key", std::string(trimmed(m_box.run({"agent", "key", id}).out))}};
}

Reply Served::call(const std::string &method, const std::string &route, const std::string &body,
                   const Headers &headers) const
{
    Client client(port());
    client.send(method, "/api/v1/" + route, body, headers);
    return client.receive();
}

Peer::Peer(const Sandbox &box)
    : m_box(box)
    , m_process(box.startProgram("python3", {TOOLWARDEN_SOURCE_DIR "/tests/support/peer.py", "peer.log"}))
    , m_url("http://127.0.0.1:" + firstLineOf(*m_process))
{
}

Peer::~Peer()
{
    kill();
}

void Peer::kill()
{
    m_process->kill();
    m_process->waitForFinished();
}

std::vector<json::Value> Peer::requests() const
{
    return Finished{.out = m_box.read("peer.log")}.jsonLines();
}

} // namespace tw::test
