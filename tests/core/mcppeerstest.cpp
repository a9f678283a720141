#include "tests/support/sandbox.h"

namespace tw::test {
namespace {

const std::string everythingServer = TOOLWARDEN_NODE_MODULES "/@modelcontextprotocol/server-everything/dist/";

/// Runs `script` with the protocol's own `client` connected through the proxy to `server`.
Finished withRealClient(const Sandbox &box, const Strings &server, const std::string &script)
{
    box.write("client.mjs", R"(
        import {execSync} from "node:child_process";
        const sdk = ")" TOOLWARDEN_NODE_MODULES R"(/@modelcontextprotocol/sdk/dist/esm/";
        const {Client} = await import(sdk + "client/index.js");
        const {StdioClientTransport} = await import(sdk + "client/stdio.js");
        const {ToolListChangedNotificationSchema} = await import(sdk + "types.js");
        const client = new Client({name: "test", version: "1"});
        await client.connect(new StdioClientTransport({command: "toolwarden", env: process.env,
            args: ["mcp", "--name", "peer", "--", ...process.argv.slice(2)]}));
        const tools = async () => (await client.listTools()).tools.map(tool => tool.name);
        const show = promise => promise.then(result => console.log(JSON.stringify(result)),
                                             error => console.log("error", error.message));)"
                                + script + "await client.close();");
    Strings words{"client.mjs"};
    words.insert(words.end(), server.begin(), server.end());
    return finish(*box.startProgram("node", words));
}

} // namespace

/// The proxy between the protocol's own client and reference servers.
class McpPeersTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void toolsOfTheFilesystemServerAreDecided()
    {
        Sandbox box;
        box.importPolicies(R"({"name": "Read only", "target_tags": ["file-write"], "action": "deny"})");
        box.write("work/note.txt", "hello");
        const Finished ran =
            withRealClient(box, {TOOLWARDEN_NODE_MODULES "/.bin/mcp-server-filesystem", box.path("work")}, R"(
            console.log((await tools()).join());
            for (const [name, file] of [["read_text_file", "note.txt"], ["read_text_file", "none"], ["write_file", "new.txt"]]) {
                const result = await client.callTool({name, arguments: {path: process.argv[3] + "/" + file, content: "x"}});
                console.log(result.isError === true, result.content[0].text);
            })");
        QVERIFY2(ran.status == 0, ran.err.c_str());
        VERIFY_HAS(ran.out, "list_directory");
        VERIFY_LACKS(ran.out, "move_file");
        VERIFY_HAS(ran.out, "\nfalse hello\ntrue ");
        VERIFY_HAS(ran.out, "\ntrue Toolwarden: denied by policy \"Read only\"");
        COMPARE_TEXT(box.shell("ls work").out, "note.txt\n");
        const std::vector<Entry> trail = box.search("source:mcp target:peer");
        QCOMPARE(trail.size(), 3);
        QVERIFY(trail[0].status == Status::Denied && trail[1].status == Status::Error);
        COMPARE_TEXT(trail[2].result->text + trail[2].targetTags->text,
                     R"("hello"["mcp","mcp:peer","file-read"])");
    }

    void resourcesAndPromptsAreDecidedAndAChangeOfRulesIsAnnounced()
    {
        Sandbox box;
        box.run({"policy", "packs", "secrets"});
        const Finished ran = withRealClient(box, {"node", everythingServer + "index.js", "stdio"}, R"(
            await show(client.readResource({uri: "demo://resource/dynamic/text/1"}));
            await show(client.readResource({uri: "file:///srv/app/%2Eenv"}));
            await show(client.getPrompt({name: "args-prompt", arguments: {city: "Oslo"}}));
            console.log("before", (await tools()).includes("echo"));
            const gone = new Promise(done => client.setNotificationHandler(ToolListChangedNotificationSchema,
                async () => (await tools()).includes("echo") || done()));
            execSync("toolwarden policy add Quiet --priority 5000 --action deny --allow-functions echo,prompts/get");
            await gone;
            await show(client.getPrompt({name: "simple-prompt"}));)");
        QVERIFY2(ran.status == 0, ran.err.c_str());
        VERIFY_HAS(ran.out, "before true\nerror MCP error -32600: Toolwarden: denied by policy \"Quiet\"");
        QCOMPARE(box.search("tool:resources/read status:ok plaintext").size(), 1);
        QCOMPARE(box.search("tool:resources/read status:denied effect:secret.read path:/srv/app/.env").size(),
                 1);
        QCOMPARE(box.search("tool:prompts/get status:ok Oslo").size(), 1);
        VERIFY_HAS(box.run({"mcp", "pins", "peer"}).out, "(instructions)");
        VERIFY_LACKS(box.run({"mcp", "pins", "peer"}).out, "changed");
    }

    void aRemoteServerWorksBehindTheBridge()
    {
        Sandbox box;
        box.importPolicies(R"({"name": "No sums", "allow_functions": ["get-sum"], "action": "deny"})");
        // The reference server would listen on every address, and at a port that it does not report.
        box.write("server.mjs", R"(
            import net from "node:net";
            const listen = net.Server.prototype.listen;
            net.Server.prototype.listen = function () {
                return listen.call(this, 0, "127.0.0.1", () => process.stdout.write(`http://127.0.0.1:${this.address().port}/mcp\n`));
            };
            console.log = () => {};
            await import(process.argv[2]);)");
        const auto server =
            box.startProgram("node", {"server.mjs", everythingServer + "transports/streamableHttp.js"});
        const auto stop = qScopeGuard([&] {
            server->kill();
            server->waitForFinished();
        });
        QVERIFY(server->waitForReadyRead());
        const std::string bridge = TOOLWARDEN_NODE_MODULES "/.bin/mcp-remote";
        const Finished ran = withRealClient(
            box,
            {bridge, server->readLine().trimmed().toStdString(), "--transport", "http-only", "--no-oauth"},
            R"(
            console.log((await tools()).join());
            await show(client.callTool({name: "echo", arguments: {message: "from afar"}}));
            await show(client.callTool({name: "get-sum", arguments: {a: 1, b: 2}}));)");
        QVERIFY2(ran.status == 0, ran.err.c_str());
        VERIFY_HAS(ran.out, "Echo: from afar");
        VERIFY_HAS(ran.out, "denied by policy \\\"No sums\\\"");
        VERIFY_LACKS(ran.out, "get-sum");
        QCOMPARE(box.search("tool:echo status:ok afar").size(), 1);
        VERIFY_HAS(box.run({"mcp", "pins", "peer"}).out, "get-sum");
    }
};

TW_SUITE(McpPeersTest);

} // namespace tw::test

#include "mcppeerstest.moc"
