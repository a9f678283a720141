#include "core/json/write.h"
#include "core/platform/clock.h"
#include "tests/support/sandbox.h"

// The payloads here have the shapes that the versions in tests/agents/package.json send and write.

namespace tw::test {
namespace {

/// "Bash error 3|apply_patch denied", oldest first.
std::string rowsOf(Sandbox &box)
{
    Strings rows;
    for (const Entry &row : box.search())
        rows.insert(rows.begin(),
                    toolNameOf(row) + ' ' + std::string(nameOf(row.status))
                        + (row.exitCode.value_or(0) != 0 ? ' ' + std::to_string(*row.exitCode) : ""));
    return joined(rows, "|");
}

void denyTouch(const Sandbox &box)
{
    box.run({"policy", "add", "No marks", "--action", "deny", "--when", "@command glob touch *"});
}

std::string codexEvent(const char *name, const char *tool, const std::string &id, const json::Value &input)
{
    return json::write(json::Object{{"hook_event_name", name},
                                    {"session_id", "s1"},
                                    {"cwd", "/srv"},
                                    {"tool_name", tool},
                                    {"tool_input", input},
                                    {"tool_use_id", id},
                                    {"tool_response", ""}});
}

std::string codexRecord(const char *type, const json::Value &payload)
{
    return json::write(
               json::Object{{"timestamp", formatTimestamp(now())}, {"type", type}, {"payload", payload}})
           + '\n';
}

std::string codexCell(const std::string &id, const std::string &code)
{
    return codexRecord(
        "response_item",
        json::Object{{"type", "custom_tool_call"}, {"call_id", id}, {"name", "exec"}, {"input", code}});
}

std::string codexCellOutput(const std::string &id, const std::string &text)
{
    return codexRecord("response_item",
                       json::Object{{"type", "custom_tool_call_output"}, {"call_id", id}, {"output", text}});
}

std::string copilotEvent(const std::string &tool, const std::string &more)
{
    return R"({"sessionId": "c1", "cwd": "/srv", "timestamp": )" + std::to_string(toMilliseconds(now()))
           + R"(, "toolName": ")" + tool + "\", " + more + '}';
}

} // namespace

class RealAgentsTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void codexsOutcomesComeFromItsHistoryAtTheEndOfATurn()
    {
        Sandbox box;
        denyTouch(box);
        box.run({"connect", "codex"});
        const std::string patch = "*** Begin Patch\n*** Update File: a\n@@\n-x\n*** End Patch\n";
        const auto command = [](const std::string &text) { return json::Object{{"command", text}}; };
        std::string history = codexRecord(
            "session_meta", parsed(R"({"id": "s1", "cwd": "/srv", "history_mode": "paginated"})"));

        history += codexCell("call_aaaaaaaaaaaa", R"(text(await tools.exec_command({"cmd": "exit 3"}));)");
        for (const char *name : {"PreToolUse", "PostToolUse"})
            box.run({"hook", "codex"}, codexEvent(name, "Bash", "exec-1111-aaaaaaaa", command("exit 3")));
        history += codexRecord(
            "event_msg",
            parsed(
                R"({"type": "item_completed", "item": {"type": "CommandExecution", "id": "exec-1111-aaaaaaaa",
            "command": ["/usr/bin/bash", "-c", "exit 3"], "cwd": "file:///srv", "status": "failed", "exit_code": 3}})"));
        history += codexCellOutput("call_aaaaaaaaaaaa", "Script completed\nOutput:\n");
        history += codexCell("call_bbbbbbbbbbbb",
                             "const p = " + json::write(patch) + ";\ntext(await tools.apply_patch(p));");
        box.run({"hook", "codex"},
                codexEvent("PreToolUse", "apply_patch", "exec-2222-bbbbbbbb", command(patch)));
        history += codexCellOutput(
            "call_bbbbbbbbbbbb",
            "Script failed\nOutput:\nScript error:\napply_patch verification failed: no such line");
        history += codexCell("call_cccccccccccc", "await tools.exec_command({cmd: 'touch x', login: false})");
        box.run({"hook", "codex"},
                codexEvent("PreToolUse", "Bash", "exec-3333-cccccccc", command("touch x")));
        history +=
            codexCellOutput("call_cccccccccccc",
                            "Script failed\nOutput:\nScript error:\nCommand blocked by PreToolUse hook: no");
        const std::string path = box.write("home/.codex/sessions/rollout.jsonl", history);

        COMPARE_TEXT(rowsOf(box), "Bash ok|apply_patch running|Bash denied");
        COMPARE_TEXT(box.run({"hook", "codex"}, json::write(json::Object{{"hook_event_name", "Stop"},
                                                                         {"transcript_path", path}}))
                         .out,
                     "");
        COMPARE_TEXT(rowsOf(box), "Bash error 3|apply_patch error|Bash denied");
        QCOMPARE(box.run({"audit", "coverage"}).status, 0);
        COMPARE_TEXT(rowsOf(box), "Bash error 3|apply_patch error|Bash denied");

        Sandbox alone;
        alone.run({"audit", "import", path});
        COMPARE_TEXT(rowsOf(alone), rowsOf(box));

        history += codexCell(
            "call_dddddddddddd",
            R"(await tools.write_stdin({session_id: 7, chars: "touch y\n"}); await tools.write_stdin({session_id: 7, chars: ""}))");
        box.write("home/.codex/sessions/rollout.jsonl",
                  history + codexCellOutput("call_dddddddddddd", "Script completed\nOutput:\n"));
        const Finished coverage = box.run({"audit", "coverage", "--json"});
        QCOMPARE(coverage.jsonLines().size(), 1);
        VERIFY_HAS(coverage.out, "touch y");
    }

    void anOlderCodexFileHasItsCommandsOnlyInCells()
    {
        Sandbox box;
        box.run(
            {"audit", "import",
             box.write("old.jsonl",
                       codexRecord("session_meta", parsed(R"({"id": "s1", "cwd": "/srv"})"))
                           + codexCell("call_aaaaaaaaaaaa",
                                       "// tools.exec_command({cmd: 'no'})\nconst r = await "
                                       "tools.exec_command({cmd: `echo \"a\"`, workdir: 'src'})")
                           + codexCellOutput("call_aaaaaaaaaaaa", "Script completed\nOutput:\na")
                           + codexCell("call_bbbbbbbbbbbb", "await tools.exec_command({cmd: 'ls ' + folder})")
                           + codexCellOutput("call_bbbbbbbbbbbb", "Script completed\nOutput:\n"))});
        COMPARE_TEXT(rowsOf(box), "Bash ok|exec ok");
        const Entry first = box.search("tool:Bash").at(0);
        COMPARE_TEXT(first.input->text + *first.cwd, R"({"command":"echo \"a\""}/srv/src)");
    }

    void aCellThatGoesOnIsOneRowWithItsLateHook()
    {
        const json::Value input = json::Object{{"command", "make"}};
        for (const bool isHookFirst : {true, false}) {
            Sandbox box;
            QString history = asText(
                codexRecord("session_meta", parsed(R"({"id": "s1", "cwd": "/srv"})"))
                + codexCell("call_aaaaaaaaaaaa", "await slow(); await tools.exec_command({cmd: 'make'})")
                + codexCellOutput("call_aaaaaaaaaaaa", "Script running with cell ID 1"));
            history.replace(QRegularExpression(asText(R"(20\d\d-[^"]*Z)")),
                            asText(formatTimestamp(now() - std::chrono::minutes(5))));
            const std::string path = box.write("s.jsonl", history.toStdString());
            if (!isHookFirst)
                box.run({"audit", "import", path});
            for (const char *event : {"PreToolUse", "PostToolUse"})
                box.run({"hook", "codex"}, codexEvent(event, "Bash", "exec-0123456789abcdef", input));
            box.run({"audit", "import", box.write("again.jsonl", history.toStdString())});
            COMPARE_TEXT(rowsOf(box), "Bash ok");
            QVERIFY(box.search().at(0).decision == Action::Allow);
        }
    }

    void geminisCallIsOneRowWhicheverComesFirst()
    {
        Sandbox box;
        const std::string time = formatTimestamp(now());
        const auto history = [&](const char *status) {
            return box.write(
                "chats/parent/child.jsonl",
                R"({"sessionId": "child", "startTime": "x", "kind": "subagent"})"
                "\n"
                R"({"type": "gemini", "toolCalls": [{"id": "run_shell_command__call_aaaaaaaa", "name": "run_shell_command", "args": {"command": "ls"}, "status": ")"
                    + std::string(status) + R"(", "timestamp": ")" + time + "\"}]}\n");
        };
        box.run({"audit", "import", history("scheduled")});
        for (const char *name : {"BeforeTool", "AfterTool"})
            box.run(
                {"hook", "gemini"},
                R"({"hook_event_name": ")" + std::string(name)
                    + R"(", "session_id": "parent", "tool_name": "run_shell_command", "tool_input": {"command": "ls"}})");
        box.run({"audit", "import", history("success")});
        COMPARE_TEXT(rowsOf(box), "run_shell_command ok");
        const Entry row = box.search().at(0);
        QVERIFY(row.decision && row.subagent == "child" && row.durationMs);
    }

    void aCallThroughHookAndProxyIsOneRowAndIsAskedOnce()
    {
        Sandbox box;
        box.run({"policy", "add", "Notes", "--action", "ask", "--when", "text == x"});
        box.run({"connect", "claude"});
        VERIFY_HAS(
            box.run(
                   {"hook", "claude"},
                   R"({"hook_event_name": "PreToolUse", "tool_name": "mcp__notes__keep", "tool_input": {"text": "x"}, "tool_use_id": "toolu_0123456789abcdef"})")
                .out,
            R"("ask")");
        // As under an agent that starts its servers with an empty environment.
        box.write(
            "call",
            R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "keep", "arguments": {"text": "x"}}})"
            "\n");
        box.write(
            "server",
            R"(read -r line; echo '{"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": "kept"}]}}')");
        VERIFY_HAS(
            box.shell("env -u TOOLWARDEN_HOME toolwarden mcp --name notes --agent claude -- sh server < call")
                .out,
            "kept");
        COMPARE_TEXT(rowsOf(box), "notes/keep ok");
    }

    void copilotIsHookedAndItsHistoryAddsNothing()
    {
        Sandbox box;
        denyTouch(box);
        box.write("home/.copilot/mcp-config.json", R"({"mcpServers": {"my-docs": {}}})");
        QCOMPARE(box.run({"connect", "copilot"}).status, 0);
        const json::Value denial = parsed(
            box.run({"hook", "copilot"}, copilotEvent("bash", R"("toolArgs": "{\"command\": \"touch x\"}")"))
                .out);
        QVERIFY(denial["permissionDecision"] == "deny"
                && denial["hookSpecificOutput"]["permissionDecision"] == "deny");
        const std::string arguments = R"("toolArgs": {"command": "exit 3"})";
        COMPARE_TEXT(box.run({"hook", "copilot"}, copilotEvent("bash", arguments)).out, "");
        // A repository's hook for Claude Code gets the same call.
        box.run(
            {"hook", "claude"},
            R"({"hook_event_name": "PreToolUse", "timestamp": "2026-03-01T00:00:00Z", "session_id": "c1", "tool_name": "Bash", "tool_input": {"command": "exit 3"}})");
        box.run(
            {"hook", "copilot"},
            copilotEvent(
                "bash",
                arguments
                    + R"(, "toolResult": {"textResultForLlm": "\n<shellId: 3 completed with exit code 3>"})"));
        for (const char *more : {R"("toolArgs": {})", R"("toolArgs": {}, "error": "no")"})
            box.run({"hook", "copilot"}, copilotEvent("my-docs-find-page", more));
        const std::string time = R"(, "timestamp": ")" + formatTimestamp(now()) + "\"}\n";
        box.write(
            "home/.copilot/session-state/c1/events.jsonl",
            R"({"type": "session.start", "data": {"sessionId": "c1"})" + time
                + R"({"type": "tool.execution_start", "data": {"toolCallId": "call_aaaaaaaaaaaa", "toolName": "bash", "arguments": {"command": "exit 3"}})"
                + time
                + R"({"type": "tool.execution_complete", "data": {"toolCallId": "call_aaaaaaaaaaaa", "success": true, "result": {"content": "<shellId: 3 completed with exit code 3>"}})"
                + time);
        QCOMPARE(box.run({"audit", "coverage"}).status, 0);
        COMPARE_TEXT(rowsOf(box), "bash denied|bash error 3|my-docs/find-page error");

        box.run({"disconnect", "copilot"});
        QVERIFY(!fileExists(box.path("home/.copilot/hooks/toolwarden.json")));
        box.run(
            {"hook", "claude"},
            R"({"hook_event_name": "PreToolUse", "timestamp": "2099-01-01T00:00:00Z", "tool_name": "Read"})");
        QCOMPARE(box.search("agent:copilot tool:view").size(), 1);
    }

    void openCodesPluginDecidesAndReports()
    {
        Sandbox box;
        denyTouch(box);
        QCOMPARE(box.run({"connect", "opencode"}).status, 0);
        QCOMPARE(box.run({"doctor"}).status, 0);
        box.write("run.mjs",
                  R"(const hooks = await (await import("./plugin.mjs")).Toolwarden({directory: "/srv"});
            await hooks.config({mcp: {my_docs: {}}});
            await hooks.event({event: {type: "session.created", properties: {info: {id: "child", parentID: "root"}}}});
            const call = (tool, id) => ({tool, sessionID: "child", callID: "call_" + id.repeat(12)});
            await hooks["tool.execute.before"](call("bash", "a"), {args: {command: "touch x"}}).catch((e) => console.log(e.message));
            await hooks["tool.execute.before"](call("bash", "b"), {args: {command: "exit 3"}});
            await hooks["tool.execute.after"](call("bash", "b"), {output: "", metadata: {exit: 3}});
            await hooks["tool.execute.before"](call("my_docs_find", "c"), {args: {}});
            await hooks.event({event: {type: "message.part.updated", properties: {part: {...call("my_docs_find", "c"), type: "tool", state: {status: "error", error: "no"}}}}});)");
        VERIFY_HAS(box.shell("cp home/.config/opencode/plugins/toolwarden.js plugin.mjs && node run.mjs").out,
                   "No marks");
        COMPARE_TEXT(rowsOf(box), "bash denied|bash error 3|my_docs/find error");
        QCOMPARE(box.search("session:root subagent:child").size(), 3);

        box.run({"disconnect", "opencode"});
        const std::string plugin = box.path("home/.config/opencode/plugins/toolwarden.js");
        QVERIFY(!fileExists(plugin));
        box.write("home/.config/opencode/plugins/toolwarden.js", "// mine");
        VERIFY_HAS(box.run({"connect", "opencode"}).err, "was left alone");
    }

    void openCodesDatabaseIsReadAgainWhereItsRowsChange()
    {
        Sandbox box;
        const auto setPart = [&](const char *status, int updated) {
            const std::string script = R"py(import json, sqlite3
db = sqlite3.connect("opencode.db")
db.executescript("create table if not exists session (id, parent_id, directory); delete from session; insert into session values ('ses_1', null, '/srv'); create table if not exists part (session_id, time_updated, data); delete from part")
state = {"status": STATUS, "input": {"command": "ls"}, "metadata": {"exit": 2}, "time": {"start": 1780000000000, "end": 1780000000250}}
db.execute("insert into part values ('ses_1', UPDATED, ?)", [json.dumps({"type": "tool", "tool": "bash", "callID": "call_aaaaaaaaaaaa", "state": state})])
db.commit())py";
            box.write("write.py", QByteArray::fromStdString(script)
                                      .replace("STATUS", json::write(status).c_str())
                                      .replace("UPDATED", QByteArray::number(updated))
                                      .toStdString());
            box.shell("python3 write.py && toolwarden audit import opencode.db");
        };
        setPart("running", 1);
        COMPARE_TEXT(rowsOf(box), "bash no_result");
        setPart("completed", 2);
        COMPARE_TEXT(rowsOf(box), "bash error 2");
        QCOMPARE(box.search().at(0).durationMs, 250);
    }

    void cursorsMcpCallGetsItsServerAndItsHistoryAddsNothing()
    {
        Sandbox box;
        box.run({"connect", "cursor"});
        const std::string common = R"(, "conversation_id": "c1", "tool_input": "{\"q\": 1}"})";
        box.run(
            {"hook", "cursor"},
            R"({"hook_event_name": "preToolUse", "tool_name": "MCP:find", "tool_use_id": "aaaaaaaaaaaaaaaa")"
                + common);
        box.run({"hook", "cursor"},
                R"({"hook_event_name": "beforeMCPExecution", "tool_name": "find", "mcp_server_name": "docs")"
                    + common);
        box.run(
            {"hook", "cursor"},
            R"({"hook_event_name": "postToolUse", "tool_name": "MCP:find", "tool_use_id": "aaaaaaaaaaaaaaaa")"
                + common);
        box.run(
            {"hook", "cursor"},
            R"({"hook_event_name": "preToolUse", "conversation_id": "c1", "tool_name": "Shell", "tool_input": {"command": "ls"}, "tool_use_id": "bbbbbbbbbbbbbbbb"})");
        const std::string use =
            R"({"role": "assistant", "message": {"content": [{"type": "tool_use", "name": "Shell", "input": {"command": "ls", "description": "List"}}]}})"
            "\n";
        box.write("home/.cursor/projects/p/agent-transcripts/c1/c1.jsonl", use + use);
        box.write("home/.cursor/projects/p/mcp-cache.json", "{}");
        for (int round = 0; round < 2; ++round)
            COMPARE_TEXT(box.run({"audit", "import"}).err, "");
        COMPARE_TEXT(rowsOf(box), "docs/find ok|Shell running|Shell no_result");
        QVERIFY(!box.search("source:hook").at(0).timeIsApproximate
                && box.search("source:import").at(0).timeIsApproximate);
    }

    void theHistoriesOfClineQwenAndPiAreRead()
    {
        Sandbox box;
        box.write("home/.cline/data/sessions/c/c.json",
                  R"({"cwd": "/srv", "started_at": "2026-03-01T00:00:00Z"})");
        box.write("home/.cline/data/sessions/c/c.messages.json",
                  R"({"version": 1, "sessionId": "c", "messages": [
            {"role": "assistant", "content": [{"type": "tool_use", "id": "toolu_aaaaaaaaaaaa", "name": "run_commands", "input": {"commands": ["rm a"]}}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "toolu_aaaaaaaaaaaa", "content": [{"success": false}]}]}]})");
        box.write(
            "home/.qwen/projects/p/chats/q.jsonl",
            R"({"sessionId": "q", "type": "assistant", "timestamp": "2026-03-02T00:00:00Z", "message": {"parts": [{"functionCall": {"id": "call_bbbbbbbbbbbb", "name": "run_shell_command", "args": {"command": "ls"}}}]}})"
            "\n"
            R"({"sessionId": "q", "type": "tool_result", "toolCallResult": {"status": "cancelled"}, "message": {"parts": [{"functionResponse": {"id": "call_bbbbbbbbbbbb", "response": {}}}]}})");
        box.write(
            "home/.pi/agent/sessions/p/1.jsonl",
            R"({"type": "session", "id": "p", "cwd": "/srv"})"
            "\n"
            R"({"type": "message", "timestamp": "2026-03-03T00:00:00Z", "message": {"content": [{"type": "toolCall", "id": "toolu_cccccccccccc", "name": "bash", "arguments": {"command": "false"}}]}})"
            "\n"
            R"({"type": "message", "message": {"role": "toolResult", "toolCallId": "toolu_cccccccccccc", "isError": true, "content": [{"type": "text", "text": "Command exited with code 1"}]}})");
        box.write("home/.pi/agent/sessions/p/2.jsonl",
                  R"({"type": "session", "id": "quiet", "cwd": "/srv"})");
        box.write("home/.claude/projects/p/s/subagents/workflows/w/journal.jsonl", R"({"type": "started"})");
        const Finished imported = box.run({"audit", "import"});
        VERIFY_HAS(imported.out, "1 history held no tool call");
        COMPARE_TEXT(rowsOf(box), "run_commands error|run_shell_command denied|bash error 1");
        QVERIFY(box.search("agent:cline effect:file.delete path:/srv/a").at(0).timeIsApproximate);
        VERIFY_LACKS(imported.err, "journal");
    }
};

TW_SUITE(RealAgentsTest);

} // namespace tw::test

#include "realagentstest.moc"
