#include "core/json/write.h"
#include "tests/support/sandbox.h"

namespace tw::test {
namespace {

std::string toolCall(const std::string &id, const std::string &name, const std::string &more = {})
{
    return R"({"jsonrpc":"2.0","id":)" + id + R"(,"method":"tools/call","params":{"name":")" + name + '"'
           + (more.empty() ? "" : ',' + more) + "}}\n";
}

/// The real proxy in front of mcpserver.py.
class Proxied {
public:
    explicit Proxied(const Sandbox &box)
        : process(
            box.start({"mcp", "--name", "team.docs", "--agent", "claude", "--", "python3",
                       std::string(TOOLWARDEN_SOURCE_DIR) + "/tests/support/mcpserver.py", "server.log"}))
    {
    }
    ~Proxied() { finish(*process); }
    Q_DISABLE_COPY_MOVE(Proxied)

    void send(const std::string &line) const
    {
        process->write(line.data(), std::ssize(line));
        process->waitForBytesWritten();
    }

    std::string ask(const std::string &line) const
    {
        send(line);
        while (!process->canReadLine() && process->waitForReadyRead()) {}
        return process->readLine().toStdString();
    }

    const std::unique_ptr<QProcess> process;
};

const char *const noDropping =
    R"([{"name": "No drops", "target_tags": ["mcp:team.docs"], "allow_functions": ["drop_*"], "action": "deny"},
    {"name": "Small", "allow_functions": ["pay"], "action": "allow", "constraints": {"n": {"operator": "<", "value": 5}}}])";

} // namespace

class McpTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void theRealClientAndFilesystemServerWorkThroughIt()
    {
        Sandbox box;
        box.importPolicies(R"({"name": "Read only", "target_tags": ["file-write"], "action": "deny"})");
        box.write("work/note.txt", "hello");
        const std::string modules = TOOLWARDEN_NODE_MODULES "/@modelcontextprotocol/";
        box.write("client.mjs", R"(
            const [modules, work] = process.argv.slice(2);
            const {Client} = await import(modules + "sdk/dist/esm/client/index.js");
            const {StdioClientTransport} = await import(modules + "sdk/dist/esm/client/stdio.js");
            const client = new Client({name: "test", version: "1"});
            await client.connect(new StdioClientTransport({command: "toolwarden", env: process.env,
                args: ["mcp", "--name", "fs", "--", "node", modules + "server-filesystem/dist/index.js", work]}));
            console.log((await client.listTools()).tools.map(tool => tool.name).join());
            for (const [name, file] of [["read_text_file", "note.txt"], ["read_text_file", "none"], ["write_file", "new.txt"]]) {
                const result = await client.callTool({name, arguments: {path: work + "/" + file, content: "x"}});
                console.log(result.isError === true, result.content[0].text);
            }
            await client.close();)");
        const Finished ran = finish(*box.startProgram("node", {"client.mjs", modules, box.path("work")}));
        QVERIFY2(ran.status == 0, ran.err.c_str());
        VERIFY_HAS(ran.out, "list_directory");
        VERIFY_LACKS(ran.out, "move_file");
        VERIFY_HAS(ran.out, "\nfalse hello\ntrue ");
        VERIFY_HAS(ran.out, "\ntrue Toolwarden: denied by policy \"Read only\"");
        COMPARE_TEXT(box.shell("ls work").out, "note.txt\n");
        const std::vector<Entry> trail = box.search("source:mcp target:fs");
        QCOMPARE(trail.size(), 3);
        QVERIFY(trail[0].status == Status::Denied && trail[1].status == Status::Error);
        COMPARE_TEXT(trail[2].result->text + trail[2].targetTags->text,
                     R"("hello"["mcp","mcp:fs","file-read"])");
    }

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
