#include "core/json/write.h"
#include "tests/support/attended.h"
#include "tests/support/proxied.h"

namespace tw::test {
namespace {

const char *const noDropping =
    R"([{"name": "No drops", "target_tags": ["mcp:team.docs"], "allow_functions": ["drop_*"], "action": "deny"},
    {"name": "Small", "allow_functions": ["pay"], "action": "allow", "constraints": {"n": {"operator": "<", "value": 5}}}])";

} // namespace

class McpTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void eachPageLosesOnlyWhatCouldNeverRun()
    {
        Sandbox box;
        box.importPolicies(noDropping);
        const Proxied proxy(box);
        const auto page = [&](const std::string &params) {
            return proxy.ask(R"({"jsonrpc":"2.0","id":1,"method":"tools/list","params":{)" + params + "}}\n");
        };
        VERIFY_HAS(page(""), R"({"tools":[{"name":"read_note"}],"ttlMs":5,"nextCursor":""})");
        VERIFY_HAS(page(R"("cursor":"")"), R"({"tools":[],"ttlMs":5,"nextCursor":"last"})");
        VERIFY_HAS(page(R"("cursor":"last")"), R"({"tools": [{"name": "pay"}], "ttlMs": 5})");
        box.run({"config", "set", "mode", "observe"});
        VERIFY_HAS(page(""), "drop_all");
    }

    void aDenialKeepsTheIdAndTheRevision()
    {
        Sandbox box;
        const Proxied proxy(box);
        VERIFY_LACKS(proxy.ask(toolCall("1", "drop_all")), "Toolwarden");
        box.importPolicies(noDropping);
        for (const std::string id : {"1", R"("1")", "9007199254740993"}) {
            const json::Value answer = parsed(proxy.ask(toolCall(id, "drop_all")));
            COMPARE_TEXT(json::write(answer["id"]), id);
            QVERIFY(answer["result"]["isError"].isTrue() && !answer["result"].find("resultType"));
        }
        VERIFY_HAS(proxy.ask(toolCall("2", "drop_all",
                                      R"("_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"})")),
                   R"("resultType":"complete")");
        QCOMPARE(box.search("agent:claude status:denied").size(), 4);
        box.run({"config", "set", "tool_kinds", "team.docs/read_*=web"});
        box.run({"policy", "add", "Offline", "--action", "deny", "--caller-tags", "coding-agent",
                 "--target-tags", "web"});
        VERIFY_HAS(proxy.ask(toolCall("3", "read_note")), "Offline");
    }

    void whatTheServerMightReadOtherwiseNeverReachesIt()
    {
        const std::string drop(trimmed(toolCall("1", "drop_all")));
        const Strings lines{R"({"method":"tools/call","params":{"name":"drop_all"}})",
                            '[' + drop + ']',
                            R"([{"id":1,"method":"resources/read","params":{"uri":"a:b"}}])",
                            R"({"id":1,"method":"resources/read","params":{"uri":"a:b","URI":"file:///x"}})",
                            R"({"id":1,"method":"tools/call","params":{"name":"drop_all","name":"ok"}})",
                            R"({"id":1,"method":"tools/call","method":"ping","params":{"name":"drop_all"}})",
                            R"({"id":1,"method":"tools/call","params":{"name":"ok","Name":"drop_all"}})",
                            R"({"id":1,"method":["tools/call"],"params":{"name":"drop_all"}})",
                            "{\"x\":\r" + drop + "\r}",
                            drop + drop,
                            std::string(maxCallBytes, ' ') + drop};
        const std::string ping = "{ \"id\" : 7, \"method\":\"new/thing\", \"x\": 1.0e0 }\r\n";
        const std::string input = joined(lines, "\n") + '\n' + ping + drop;
        for (const bool enforcing : {true, false}) {
            Sandbox box;
            if (enforcing)
                box.importPolicies(noDropping);
            const Finished ran =
                box.run({"mcp", "--name", "team.docs", "--", "sh", "-c", "cat > server.log"}, input);
            QVERIFY(box.read("server.log") == (enforcing ? ping : input));
            // Two of the lines have no id to answer, and the last call, without its line end, has.
            QCOMPARE(ran.jsonLines().size(), enforcing ? lines.size() - 1 : 0);
        }
    }

    void aLargeReplyInOddChunksPassesByteForByte()
    {
        Sandbox box;
        const Proxied proxy(box);
        // The server does not read while it writes, so a proxy that blocked on either side would hang.
        const std::string reply =
            proxy.ask(toolCall("1", "big")
                      + toolCall("2", "hang", R"("arguments":")" + std::string(1 << 21, 'x') + '"'));
        QVERIFY(reply
                == R"({"jsonrpc":"2.0", "id":1,"result":{"content":[{"type":"text","text":")"
                       + joined(Strings(1 << 20, "aé€"), "") + "\"}]}}\n");
        finish(*proxy.process);
        QVERIFY(box.search("tool:big status:ok").at(0).result->text.size() <= 1 << 20);
    }

    void callsStayOpenUntilTheirRealResult()
    {
        Sandbox box;
        const Proxied proxy(box);
        VERIFY_HAS(proxy.ask(toolCall("0", "roots")), "roots/list");
        proxy.send(R"({"jsonrpc":"2.0","id":0,"result":{"roots":[]}})"
                   "\n");
        proxy.ask(toolCall("1", "confirm"));
        proxy.ask(toolCall("2", "job"));
        proxy.ask(toolCall(R"("0")", "fail"));
        proxy.ask(toolCall("3", "unknown"));
        QTRY_COMPARE(box.search("status:error").size(), 2);
        QCOMPARE(box.search("status:running").size(), 3);

        proxy.ask(toolCall("4", "confirm", R"("inputResponses":{},"requestState":"s")"));
        proxy.ask(R"({"id":5,"method":"tasks/result","params":{"taskId":"t1"}})"
                  "\n");
        proxy.send(R"({"method":"notifications/cancelled","params":{"requestId":0}})"
                   "\n");
        QTRY_COMPARE(box.search("tool:roots status:no_result cancelled").size(), 1);
        QCOMPARE(box.search("status:ok").size(), 2);
        QCOMPARE(box.search().size(), 5);
    }

    void aRetryAfterInputRequiredIsNotAskedAboutAgain()
    {
        Attended approver;
        Sandbox &box = approver.box;
        box.run({"policy", "add", "Confirm", "--action", "ask", "--allow-functions", "confirm"});
        const Proxied proxy(box);
        const std::string retry =
            toolCall("2", "confirm", R"("arguments":{"y":2,"x":1},"inputResponses":{},"requestState":"s")");
        for (const char *action : {"allow", "deny"}) {
            proxy.send(toolCall("1", "confirm", R"("arguments":{"x":1,"y":2})"));
            approver.answer(true);
            VERIFY_HAS(proxy.receive(), "input_required");
            box.run({"policy", "add", action, "--action", action, "--priority", "9", "--allow-functions",
                     action == std::string("deny") ? "confirm" : "other"});
            QCOMPARE(contains(proxy.ask(retry), "Toolwarden"), action == std::string("deny"));
        }
        QCOMPARE(box.search("tool:confirm status:ok decision:ask").size(), 1);
        QCOMPARE(box.search("tool:confirm").size(), 2);
    }

    void aSecretFileIsNotReadUnderAnySpellingOfItsUri()
    {
        Sandbox box;
        box.run({"policy", "packs", "secrets"});
        const Proxied proxy(box);
        for (const std::string uri : {"file:///srv/.env", "FILE://localhost/srv/.env", "file://.env",
                                      "file://~/.ssh/id_rsa", "/srv/.env"})
            VERIFY_HAS(proxy.ask(mcpRequest("1", "resources/read", R"("uri":")" + uri + '"')),
                       R"("error":{)");
        VERIFY_LACKS(proxy.ask(mcpRequest("1", "resources/read", R"("uri":"notes://host/.env")")),
                     "Toolwarden");
    }

    void lateAndStructuredResultsAreRecorded()
    {
        Sandbox box;
        const Proxied proxy(box);
        proxy.send(toolCall("7", "hang") + R"({"method":"notifications/cancelled","params":{"requestId":7}})"
                   + '\n');
        QTRY_COMPARE(box.search("status:no_result").size(), 1);
        box.write(
            "answers/ping",
            R"({"id":7,"result":{"content":[{"type":"text","text":"done"}],"structuredContent":{"rows":41}}})"
            "\n");
        proxy.ask(mcpRequest("8", "ping"));
        QTRY_COMPARE(box.search("status:ok cancelled").size(), 1);
        COMPARE_TEXT(box.search().at(0).result->text,
                     R"({"content":"done","structuredContent":{"rows":41}})");
    }

    void aNullIdIsDecidedAndTakesNoStrayError()
    {
        Sandbox box;
        box.importPolicies(noDropping);
        const Proxied proxy(box);
        VERIFY_HAS(proxy.ask(toolCall("null", "drop_all")), R"("id":null)");
        VERIFY_LACKS(box.read("server.log"), "drop_all");
        proxy.ask(toolCall("null", "unknown"));
        proxy.ask(mcpRequest("1", "ping"));
        QCOMPARE(box.search("tool:unknown status:no_result").size(), 1);
        proxy.ask(toolCall("null", "ok"));
        QTRY_COMPARE(box.search("tool:ok status:ok").size(), 1);
    }

    void aDyingServerEndsItsCallsAndTheProxy()
    {
        Sandbox box;
        const Proxied proxy(box);
        proxy.send(toolCall("1", "hang") + toolCall("2", "die"));
        QVERIFY(proxy.process->waitForFinished());
        const Finished ended = finish(*proxy.process);
        QVERIFY(ended.status == 3 && ended.out.empty());
        COMPARE_TEXT(ended.err, "last words\n");
        QCOMPARE(box.search(R"(status:no_result "status 3")").size(), 2);

        const Proxied signalled(box);
        signalled.ask(toolCall("1", "ok"));
        signalled.process->terminate();
        QVERIFY(signalled.process->waitForFinished());
        QCOMPARE(box.run({"mcp", "--name", "x", "--", "no-such-server"}).status, 127);
    }

    void aCallThatTheHookSawTooIsOneRow()
    {
        Sandbox box;
        box.run({"hook", "claude"},
                R"({"hook_event_name": "PreToolUse", "session_id": "s", "tool_use_id": "toolu_0123456789",
            "tool_name": "mcp__docs__find", "tool_input": {"q": 1}})");
        box.run({"mcp", "--name", "docs", "--", "cat"},
                toolCall("1", "find",
                         R"("arguments":{"q":1},"_meta":{"claudecode/toolUseId":"toolu_0123456789"})"));
        QCOMPARE(box.search().size(), 1);
        QCOMPARE(box.search("agent:claude session:s").size(), 1);
    }
};

TW_SUITE(McpTest);

} // namespace tw::test

#include "mcptest.moc"
