#include "tests/support/served.h"

namespace tw::test {

class AuditApiTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void pagesCoverEveryMatchOnce()
    {
        Sandbox box;
        std::string lines;
        for (int i = 0; i < 6; ++i)
            lines += callLine(i / 3, "f" + std::to_string(i), R"("input": "a b")");
        box.importCalls(lines + callLine(9, "other"));
        const Served served(box);
        std::string seen;
        for (std::string cursor; seen.size() < 30;) {
            const json::Value page =
                served.get("audit?q=%22a+b%22&limit=2" + cursor, served.asAdmin()).json();
            for (const json::Value &entry : page["entries"].items())
                seen += entry["function"].text();
            seen += '|';
            if (page["next_cursor"].isNull())
                break;
            cursor = "&cursor=" + std::string(page["next_cursor"].text());
        }
        COMPARE_TEXT(seen, "f5f4|f3f2|f1f0|");
        for (const char *bad : {"q=status:nope", "limit=0", "limit=1001", "cursor=5"})
            COMPARE_TEXT(served.get(std::string("audit?") + bad, served.asAdmin()).outcome(),
                         "400 invalid_request");
    }

    void theStreamResumesWhereItLeftOff()
    {
        Sandbox box;
        box.importCalls(callLine(0, "before"));
        const Served served(box, {"--no-auth"});
        Client first(served.port());
        first.send("GET", "/api/v1/audit/stream?q=NOT+tool:hidden");
        QTRY_VERIFY(first.received().ends_with("\r\n\r\nid: 1\n\n"));
        served.post("check", R"({"function": "hidden"})", {});
        served.post("check", R"({"function": "one\ndata: forged"})", {});
        QTRY_VERIFY(first.received().ends_with("}\n\n"));
        VERIFY_HAS(first.received(), "id: 1\n\nid: 3\ndata: {\"id\":3,");
        VERIFY_LACKS(first.received(), "\ndata: forged");

        served.post("check", R"({"function": "two"})", {});
        served.post("calls/3/result", "{}", {});
        Client second(served.port());
        second.send("GET", "/api/v1/audit/stream", "", {{"Last-Event-ID", "3"}});
        QTRY_VERIFY(second.received().ends_with("}\n\n"));
        VERIFY_HAS(second.received(), "id: 3\n\nid: 4\ndata: {\"id\":4,");
        VERIFY_HAS(second.received(), "id: 5\ndata: {\"id\":3,");
        COMPARE_TEXT(served.get("audit/stream?last_id=99", {}).outcome(), "400 invalid_request");
    }

    void aReaderThatFallsBehindIsDropped()
    {
        Sandbox box;
        box.run({"config", "set", "redact", "off"});
        const Served served(box, {"--no-auth"});
        Client behind(served.port());
        behind.socket().setReadBufferSize(1024);
        Client keepingUp(served.port());
        for (Client *client : {&behind, &keepingUp}) {
            client->send("GET", "/api/v1/audit/stream");
            QTRY_VERIFY(client->received().ends_with("id: 1\n\n"));
        }
        const std::string call = R"({"function": "f", "input": ")" + std::string(900'000, 'x') + "\"}";
        for (int i = 0; i < 24; ++i)
            QCOMPARE(served.post("check", call, {}).status, 200);
        QTRY_VERIFY_WITH_TIMEOUT(keepingUp.received().find("id: 25\n") != std::string::npos, 30'000);
        behind.socket().setReadBufferSize(0);
        QTRY_COMPARE(behind.socket().state(), QAbstractSocket::UnconnectedState);
        QVERIFY(behind.received().find("id: 25\n") == std::string::npos);
    }
};

TW_SUITE(AuditApiTest);

} // namespace tw::test

#include "auditapitest.moc"
