#include "core/json/write.h"
#include "tests/support/proxied.h"

namespace tw::test {

class McpConfigTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void eachAgentsEntryGoesBehindTheProxyAndComesBackAsItWas()
    {
        const std::string json =
            "{\n  \"mcpServers\": {\n    \"fs\": {\n      \"command\": \"npx\",\n      \"args\": [\n"
            "        \"-y\",\n        \"é s\"\n      ],\n      \"env\": {\"A\": \"1\"}\n    }\n  }\n}\n";
        const std::string toml =
            "model = \"é\"\n[mcp_servers.fs] # mine\ncommand = \"npx\" # runs\nargs = [\"-y\", \"é s\"]\n";
        for (
            const auto &[agent, file, saved] : std::vector<std::array<std::string, 3>>{
                {"claude", ".claude.json", json},
                {"claude", ".claude.json",
                 R"({"projects": {"/none/p": {"mcpServers": {"fs": {"command": "npx", "args": ["-y", "é s"]}}}}})"},
                {"gemini", ".gemini/settings.json", "// mine\n" + json},
                {"copilot", ".copilot/mcp-config.json", json},
                {"cursor", ".cursor/mcp.json", json},
                {"codex", ".codex/config.toml", toml},
                {"codex", ".codex/config.toml",
                 R"(mcp_servers.fs = { cwd = "é", command = "npx", args = ["-y", "é s"] })"},
                {"hermes", ".hermes/config.yaml",
                 "mcp_servers:\n  fs:\n    command: \"npx\"\n    args: [\"-y\", \"é s\"]\n# mine\nmodel: "
                 "x\n"},
                {"opencode", ".config/opencode/opencode.json",
                 R"({"mcp": {"fs": {"type": "local", "command": ["npx", "-y", "é s"]}}})"}}) {
            for (const std::string &text :
                 {saved,
                  "\xEF\xBB\xBF" + QByteArray::fromStdString(saved).replace("\n", "\r\n").toStdString()}) {
                Sandbox box;
                box.write("home/" + file, text);
                const auto listed = [&] {
                    const json::Value server = box.run({"mcp", "servers", "--json"}).jsonLines().at(0);
                    return json::write(server["proxied"]) + ' ' + std::string(server["runs"].text());
                };
                COMPARE_TEXT(listed(), "false npx -y 'é s'");
                VERIFY_HAS(box.run({"mcp", "wrap", agent, "fs", "--dry-run"}).out, "--agent");
                COMPARE_TEXT(box.read("home/" + file), text);
                COMPARE_TEXT(box.run({"mcp", "wrap", agent, "fs"}).err, "");
                COMPARE_TEXT(listed(), "true npx -y 'é s'");
                VERIFY_HAS(box.run({"mcp", "wrap", agent, "fs"}).out, "Nothing needs to change");
                COMPARE_TEXT(box.run({"mcp", "unwrap", agent, "fs"}).err, "");
                COMPARE_TEXT(box.read("home/" + file), text);
                QCOMPARE(box.search("kind:admin tool:mcp.*wrap").size(), 2);
            }
        }
    }

    void anEntryWithoutArgumentsGetsThem()
    {
        for (const auto &[agent, file, text] : std::vector<std::array<std::string, 3>>{
                 {"cursor", ".cursor/mcp.json", R"({"mcpServers": {"my fs": {"command": "cat"}}})"},
                 {"codex", ".codex/config.toml", "[mcp_servers.\"my fs\"]\ncommand = 'cat' # it\n[other]\n"},
                 {"codex", ".codex/config.toml", "[mcp_servers]\n'my fs' = {command = 'cat'}"},
                 {"hermes", ".hermes/config.yaml", "mcp_servers:\n  my fs:\n    command: cat"},
                 {"hermes", ".hermes/config.yaml",
                  "mcp_servers:\n  my fs:\n    args:\n    - '-'\n    command: cat\n"}}) {
            Sandbox box;
            box.write("home/" + file, text);
            COMPARE_TEXT(box.run({"mcp", "wrap", agent, "my fs"}).err, "");
            QVERIFY(box.run({"mcp", "servers", "--json"}).jsonLines().at(0)["proxied"].isTrue());
        }
    }

    void theWrappedEntryRuns()
    {
        Sandbox box;
        box.write("home/.cursor/mcp.json",
                  R"({"mcpServers": {"pins": {"command": "cat", "args": ["--", "-"]}}})");
        box.run({"mcp", "wrap", "cursor", "pins"});
        const json::Value entry = parsed(box.read("home/.cursor/mcp.json"))["mcpServers"]["pins"];
        Strings words;
        std::ranges::transform(entry["args"].items(), std::back_inserter(words), json::plainText);
        COMPARE_TEXT(
            finish(*box.startProgram(json::plainText(entry["command"]), words), toolCall("1", "f")).out,
            toolCall("1", "f"));
        QCOMPARE(box.search("agent:cursor target:pins tool:f").size(), 1);
    }

    void whatCannotBeWrappedIsLeftAloneWithTheCause()
    {
        Sandbox box;
        box.write("home/.claude.json",
                  R"({"mcpServers": {"far": {"type": "http", "url": "https://example.com/mcp"}},
            "projects": {"/none/a": {"mcpServers": {"fs": {"command": "a"}}}, "/none/b": {"mcpServers": {"fs": {"command": "b"}}}}})");
        box.write("home/.codex/config.toml", "[broken");
        box.write("home/.hermes/config.yaml", "mcp_servers: {fs: {command: cat}}\n");
        VERIFY_HAS(box.run({"mcp", "wrap", "claude", "far"}).err, "needs a bridge");
        VERIFY_HAS(box.run({"mcp", "wrap", "claude", "fs"}).err, "--project");
        VERIFY_HAS(box.run({"mcp", "wrap", "claude", "nope"}).err, "has no MCP server \"nope\"");
        VERIFY_HAS(box.run({"mcp", "wrap", "codex", "fs"}).err, "config.toml: line 1");
        VERIFY_HAS(box.run({"mcp", "wrap", "hermes", "fs"}).err, "was left alone");
        VERIFY_HAS(box.run({"mcp", "wrap", "claude", "fs", "--project", "/none/b"}).out, R"("--","b"])");
        VERIFY_HAS(box.run({"mcp", "wrap", "claude", "fs", "--project", "/none/a", "--dry-run"}).err,
                   "share their pins");
        VERIFY_HAS(box.run({"mcp", "wrap", "claude", "fs", "--project", "/none/a", "--name", "fs-a"}).out,
                   "fs-a");
        const Finished listed = box.run({"mcp", "servers"});
        VERIFY_HAS(listed.out, "https://example.com/mcp");
        VERIFY_HAS(listed.err, "config.toml");
    }
};

TW_SUITE(McpConfigTest);

} // namespace tw::test

#include "mcpconfigtest.moc"
