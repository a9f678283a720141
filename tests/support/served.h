#pragma once

#include "core/http/parser.h"
#include "tests/support/sandbox.h"

#include <QTcpSocket>

namespace tw::test {

using Headers = std::vector<http::Header>;

struct Reply : http::Response {
    json::Value json() const { return parsed(body); }
    /// The status and the error code, such as "404 not_found".
    std::string outcome() const;
};

/// A connection to a port on loopback. It runs the event loop while it waits, so the server may be in
/// this process.
class Client {
public:
    explicit Client(std::uint16_t port);

    void write(std::string_view bytes);
    void send(const std::string &method, const std::string &target, const std::string &body = {},
              Headers headers = {});
    /// Status 0 if the connection closes first.
    Reply receive();
    /// Everything that has arrived and is no part of a reply.
    const std::string &received();

    QTcpSocket &socket() { return m_socket; }

private:
    QTcpSocket m_socket;
    std::string m_input;
};

/// `toolwarden serve` on a sandbox's store and a free port.
class Served {
public:
    explicit Served(const Sandbox &box, const Strings &options = {});
    ~Served();
    Q_DISABLE_COPY_MOVE(Served)

    const std::string &url() const { return m_url; }
    std::uint16_t port() const;
    QProcess &process() const { return *m_process; }

    Headers asAdmin() const;
    /// Adds an agent, and returns the header with its key.
    Headers addAgent(const std::string &id, const std::string &tags, const std::string &url = {}) const;

    Reply call(const std::string &method, const std::string &route, const std::string &body,
               const Headers &headers) const;
    Reply get(const std::string &route, const Headers &headers) const
    {
        return call("GET", route, {}, headers);
    }
    Reply post(const std::string &route, const std::string &body, const Headers &headers) const
    {
        return call("POST", route, body, headers);
    }

private:
    const Sandbox &m_box;
    std::unique_ptr<QProcess> m_process;
    std::string m_url;
};

/// Runs peer.py.
class Peer {
public:
    explicit Peer(const Sandbox &box);
    ~Peer();
    Q_DISABLE_COPY_MOVE(Peer)

    const std::string &url() const { return m_url; }
    /// Each with its method, path, headers and body.
    std::vector<json::Value> requests() const;
    void kill();

private:
    const Sandbox &m_box;
    std::unique_ptr<QProcess> m_process;
    std::string m_url;
};

} // namespace tw::test
