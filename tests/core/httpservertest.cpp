#include "core/http/fetch.h"
#include "core/http/server.h"
#include "tests/support/served.h"

#include <QPointer>

using namespace std::chrono_literals;

namespace tw::test {
namespace {

/// Answers with the target and the size of the body; for /late, after a moment.
struct EchoServer : http::Server {
    explicit EchoServer(http::Limits chosen = {})
        : Server(chosen, std::nullopt, [](const http::Request &request, http::Connection &connection) {
            const http::Response response{{{}, request.target + ' ' + std::to_string(request.body.size())}};
            QTimer::singleShot(request.target == "/late" ? 60 : 0, &connection,
                               [&connection, response] { connection.respond(response); });
        })
    {
        listen(QHostAddress::LocalHost);
    }
};

} // namespace

class HttpServerTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void pipelinedRepliesKeepTheirOrder()
    {
        const EchoServer server;
        Client client(server.serverPort());
        client.write("GET /late HTTP/1.1\r\n\r\nPOST /b HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
                     "3\r\nabc\r\n2\r\nde\r\n0\r\n\r\nGET /c HTTP/1.0\r\n\r\n");
        for (const char *expected : {"/late 0", "/b 5", "/c 0"})
            COMPARE_TEXT(client.receive().body, expected);
        QCOMPARE(client.receive().status, 0);
    }

    void badRequestsAreRefusedFromTheirHead()
    {
        const EchoServer server;
        const std::string post = "POST / HTTP/1.1\r\n";
        for (const auto &[request, expected] : std::vector<std::pair<std::string, const char *>>{
                 {post + "Content-Length: 33554433\r\n\r\n", "413 request_too_large"},
                 {post + "Expect: 100-continue\r\nContent-Length: 999999999999\r\n\r\n",
                  "413 request_too_large"},
                 {post + "Transfer-Encoding: chunked\r\n\r\n2000001\r\n", "413 request_too_large"},
                 {post + "Transfer-Encoding: chunked\r\n\r\n1;" + std::string(100'000, 'x'),
                  "431 request_too_large"},
                 {post + "Cookie: " + std::string(40'000, 'x') + "\r\n\r\n", "431 request_too_large"},
                 {post + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", "400 invalid_request"},
                 {post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n", "400 invalid_request"},
                 {post + "Transfer-Encoding: gzip\r\n\r\n", "400 invalid_request"},
                 {"\x16\x03\x01 hello\r\n\r\n", "400 invalid_request"}}) {
            Client client(server.serverPort());
            client.write(request);
            COMPARE_TEXT(client.receive().outcome(), expected);
            QCOMPARE(client.receive().status, 0);
        }
    }

    void aBodyAtTheLimitIsTakenAfterAContinue()
    {
        const EchoServer server;
        Client client(server.serverPort());
        client.write("POST /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 33554432\r\n\r\n");
        QCOMPARE(client.receive().status, 100);
        client.write(std::string(http::maxBodyBytes, 'x'));
        COMPARE_TEXT(client.receive().body, "/a 33554432");
    }

    void slowClientsAreSentAway()
    {
        const EchoServer server({.timeout = 200ms});
        Client silent(server.serverPort());
        Client stalled(server.serverPort());
        stalled.write("POST / HTTP/1.1\r\nContent-Length: 10\r\n\r\nabc");
        Client dripping(server.serverPort());
        dripping.write("GET / HTTP/1.1\r\nX: ");
        QTimer drip;
        connect(&drip, &QTimer::timeout, this, [&] { dripping.write("x"); });
        drip.start(20ms);
        for (Client *client : {&dripping, &silent, &stalled}) {
            COMPARE_TEXT(client->receive().outcome(), "408 request_timeout");
            drip.stop();
        }
    }

    void connectionsAndMemoryAreBounded()
    {
        const EchoServer server({.connections = 3, .heldBytes = 300'000});
        const std::string partial =
            "POST / HTTP/1.1\r\nContent-Length: 200001\r\n\r\n" + std::string(200'000, 'x');
        Client first(server.serverPort());
        first.write(partial);
        QTest::qWait(100);
        Client second(server.serverPort());
        Client small(server.serverPort());
        Client extra(server.serverPort());
        COMPARE_TEXT(extra.receive().outcome(), "503 too_many_connections");
        second.write(partial);
        COMPARE_TEXT(second.receive().outcome(), "503 busy");
        small.send("POST", "/s", "{}");
        COMPARE_TEXT(small.receive().body, "/s 2");
        first.write("x");
        COMPARE_TEXT(first.receive().body, "/ 200001");
    }

    void aHeaderValueCannotStartAnotherHeader()
    {
        VERIFY_HAS(http::headOf(http::Request{{{{"X-Run-ID", "a\r\nX-Caller-DID: b"}}}, "POST", "/"}),
                   "\r\nX-Run-ID: aX-Caller-DID: b\r\n");
    }

    void addressesAreBasesOnly()
    {
        COMPARE_TEXT(must(parseWebAddress(" HTTP://LocalHost:80/a%20b/ ")).toString(),
                     "http://localhost/a%20b");
        COMPARE_TEXT(must(parseWebAddress("https://[::1]:8443")).toString(), "https://[::1]:8443");
        VERIFY_LACKS(errorOf(parseWebAddress("http://me:hunter2@localhost")), "hunter2");
        for (const char *bad : {"localhost:80", "file:///etc", "http://me:x@localhost", "http://localhost/?",
                                "http://localhost#x"})
            QVERIFY2(!parseWebAddress(bad), bad);
        QVERIFY(http::Fetch::mayConnectTo(QHostAddress::LocalHost));
        for (const char *linkLocal : {"169.254.7.7", "::ffff:169.254.7.7", "fe80::7"})
            QVERIFY2(!http::Fetch::mayConnectTo(QHostAddress(asText(linkLocal))), linkLocal);
    }
};

TW_SUITE(HttpServerTest);

} // namespace tw::test

#include "httpservertest.moc"
