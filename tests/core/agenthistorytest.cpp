#include "core/agents/histories/historyfollower.h"
#include "tests/support/sandbox.h"

#include <fstream>

namespace tw::test {
namespace {

std::string rollout(const std::string &type, const std::string &payload)
{
    return R"({"timestamp": "2026-02-01T10:00:00Z", "type": ")" + type + R"(", "payload": {)" + payload
           + "}}\n";
}

/// "tool status exit" for each call, oldest first.
std::string outline(Sandbox &box, const std::string &query = {})
{
    Strings rows;
    for (const Entry &entry : box.search(query))
        rows.insert(rows.begin(), (entry.target ? *entry.target + '/' : "") + entry.function + ' '
                                      + std::string(nameOf(entry.status))
                                      + (entry.exitCode ? ' ' + std::to_string(*entry.exitCode) : ""));
    return joined(rows, ", ");
}

} // namespace

class AgentHistoryTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void codexSessionsAreReadCompressedToo()
    {
        Sandbox box;
        box.write(
            "s/rollout.jsonl",
            rollout(
                "session_meta",
                R"("id": "child", "cwd": "/srv", "source": {"subagent": {"thread_spawn": {"parent_thread_id": "top"}}})")
                + rollout(
                    "response_item",
                    R"("type": "function_call", "name": "shell", "call_id": "a", "arguments": "{\"command\":[\"ls\"]}")")
                + rollout(
                    "event_msg",
                    R"("type": "exec_command_end", "call_id": "a", "command": ["ls"], "exit_code": 1, "aggregated_output": "no")")
                + rollout("response_item",
                          R"("type": "function_call_output", "call_id": "a", "output": "no")")
                + rollout(
                    "response_item",
                    R"("type": "custom_tool_call", "name": "apply_patch", "call_id": "b", "input": "*** Begin Patch")")
                + rollout(
                    "response_item",
                    R"("type": "custom_tool_call_output", "call_id": "b", "output": "apply_patch verification failed: x")")
                + rollout(
                    "response_item",
                    R"("type": "function_call", "namespace": "mcp__docs__", "name": "find", "call_id": "c", "arguments": "{}")")
                + rollout(
                    "response_item",
                    R"("type": "function_call_output", "call_id": "c", "output": "{\"output\":\"\",\"metadata\":{\"exit_code\":0}}")")
                + rollout("response_item",
                          R"("type": "teleport_call", "id": "d", "status": "completed", "to": "mars")")
                + rollout(
                    "event_msg",
                    R"("type": "item_completed", "item": {"type": "CommandExecution", "id": "e", "command": ["make"], "exit_code": 2})")
                + rollout("event_msg",
                          R"("type": "item_completed", "item": {"type": "Reasoning", "id": "f"})"));
        box.shell("zstd -q --rm s/rollout.jsonl && head -c 200 s/rollout.jsonl.zst > cut.jsonl.zst");
        VERIFY_HAS(box.run({"audit", "import", "s"}).out, "Imported 5 calls from 1 file.");
        COMPARE_TEXT(outline(box, "agent:codex session:top subagent:child"),
                     "Bash error 1, apply_patch error, docs/find ok 0, teleport ok, Bash error 2");
        QCOMPARE(box.search("mars").size(), 1);
        VERIFY_HAS(box.run({"audit", "import", "s"}).out, "Imported 0 calls");
        VERIFY_HAS(box.run({"audit", "import", "cut.jsonl.zst"}).err,
                   "cut.jsonl.zst: cannot be decompressed: it is cut off");

        box.write("old.jsonl", R"({"id": "old", "timestamp": "2025-05-01T10:00:00Z", "instructions": null}
            {"type": "local_shell_call", "call_id": "a", "action": {"command": ["pwd"]}})");
        box.run({"audit", "import", "old.jsonl"});
        COMPARE_TEXT(outline(box, "session:old"), "Bash no_result");
    }

    void openAisShellAndPatchCallsHaveEffectsAndOutcomes()
    {
        Sandbox box;
        box.write("log.jsonl",
                  R"({"type": "shell_call", "call_id": "a", "action": {"commands": ["ls", "rm /srv/x"]}}
            {"type": "shell_call_output", "call_id": "a", "output": [{"stdout": "x\n", "stderr": "", "outcome": {"type": "exit", "exit_code": 0}}, {"stdout": "", "stderr": "busy", "outcome": {"type": "exit", "exit_code": 3}}]}
            {"type": "shell_call", "call_id": "b", "action": {"commands": ["sleep 99"]}}
            {"type": "shell_call_output", "call_id": "b", "output": [{"stdout": "", "stderr": "", "outcome": {"type": "timeout"}}]}
            {"type": "shell_call", "call_id": "c", "action": {"commands": ["pwd"]}}
            {"type": "shell_call_output", "call_id": "c", "output": [{"stdout": "/srv", "stderr": "", "outcome": {"type": "exit", "exit_code": 0}}]}
            {"type": "apply_patch_call", "call_id": "d", "operation": {"type": "delete_file", "path": "/srv/y"}}
            {"type": "apply_patch_call_output", "call_id": "d", "status": "failed", "output": "no such file"})");
        VERIFY_HAS(box.run({"audit", "import", "log.jsonl"}).out, "Imported 4 calls");
        COMPARE_TEXT(outline(box, "session:log"),
                     "shell error 3, shell error, shell ok 0, apply_patch error");
        QCOMPARE(box.search("effect:file.delete path:/srv/x busy").size(), 1);
        QCOMPARE(box.search("effect:file.delete path:/srv/y").size(), 1);
    }

    void geminiChatsAreReadInBothLayouts()
    {
        const std::string header = R"("sessionId": "s", "projectHash": "p")";
        const auto message = [](const std::string &more) {
            return R"({"id": "m", "type": "gemini", "timestamp": "2026-02-01T10:00:00Z", "toolCalls": [)"
                   R"({"id": "one", "name": "run_shell_command", "args": {"command": "make"})"
                   + more + "}]}";
        };
        const std::string ended = message(
            R"(, "status": "success", "result": [{"functionResponse": {"response": {"output": "Output: x\nExit Code: 1\nSignal: 0"}}}])");
        const Strings texts{'{' + header + "}\n" + message(R"(, "status": "executing")") + "\n" + ended
                                + "\n{\"$rewindTo\": \"m\"}\n",
                            "\xEF\xBB\xBF{\r\n" + header + ",\r\n\"messages\": [\r\n" + ended + "\r\n]}"};
        for (const std::string &text : texts) {
            Sandbox box;
            VERIFY_HAS(box.run({"audit", "import", "-"}, text).out, "Imported 1 call from 1 file.");
            COMPARE_TEXT(outline(box, "agent:gemini session:s"), "run_shell_command error 1");
        }
    }

    void hermesDatabaseIsReadWithoutBeingChanged()
    {
        Sandbox box;
        box.write("make.py", R"py(import json, sqlite3
db = sqlite3.connect("home/.hermes/state.db")
db.executescript("""pragma journal_mode = wal; create table sessions (id, source, parent_session_id, model_config);
    create table messages (session_id, role, content, tool_calls, tool_call_id, timestamp);
    insert into sessions values ('kid', 'subagent', 'top', null), ('compacted', 'cli', 'top', null)""")
for session, key in ("top", "call_aaaaaaaaaaaa"), ("compacted", "call_aaaaaaaaaaaa"), ("kid", "call_bbbbbbbbbbbb"):
    call = [{"id": key, "function": {"name": "terminal", "arguments": '{"command": "make"}'}}]
    result = {"output": "x", "exit_code": int(session == "kid")}
    db.execute("insert into messages values (?, 'assistant', null, ?, null, 1770000000.5)", (session, json.dumps(call)))
    db.execute("insert into messages values (?, 'tool', ?, null, ?, 1770000001)", (session, json.dumps(result), key))
db.commit()
)py");
        const std::string sum =
            box.shell("mkdir -p home/.hermes && python3 make.py && md5sum home/.hermes/state.db").out;
        VERIFY_HAS(box.run({"audit", "import"}).out, "Imported 2 calls");
        COMPARE_TEXT(outline(box, "agent:hermes session:top"), "terminal ok 0, terminal error 1");
        COMPARE_TEXT(formatTimestamp(box.search("subagent:kid").at(0).time), "2026-02-02T02:40:00.500Z");
        COMPARE_TEXT(box.shell("md5sum home/.hermes/state.db").out, sum);
        box.shell("cp store/toolwarden.db other.db");
        VERIFY_HAS(box.run({"audit", "import", "other.db"}).err, "not that of Hermes or OpenCode");
    }

    void plainMessageLogsAreRead()
    {
        Sandbox box;
        const std::string chat =
            R"({"role": "assistant", "tool_calls": [{"id": "call_001", "function": {"name": "a", "arguments": "{\"n\":1}"}}]})";
        const std::string answer = R"({"role": "tool", "tool_call_id": "call_001", "content": "done"})";
        box.write("logs/1.json", "[\n" + chat + ",\n" + answer + "\n]\n");
        box.write("logs/2.jsonl",
                  R"({"created": 1770000000, "choices": [{"message": )" + chat + "}]}\n" + answer);
        box.write(
            "logs/3.json",
            R"({"messages": [{"role": "assistant", "content": [{"type": "tool_use", "id": "t", "name": "b", "input": {}}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t", "is_error": true, "content": "no"}]}]})");
        box.write("logs/4.jsonl",
                  R"({"type": "function_call", "call_id": "c", "name": "c", "arguments": "{}"})");
        VERIFY_HAS(box.run({"audit", "import", "logs"}).out, "Imported 4 calls from 4 files.");
        COMPARE_TEXT(outline(box), "a ok, a ok, b error, c no_result");
        box.shell("touch -d tomorrow logs/*");
        VERIFY_HAS(box.run({"audit", "import", "logs"}).out, "Imported 0 calls");

        for (const char *other :
             {"[]", "{\n\"name\": \"package\"\n}", "[1, 2]", R"({"messages": ["hi"]})", "{\n\"cut\": "}) {
            const Finished refused = box.run({"audit", "import", box.write("other.json", other)});
            QVERIFY2(refused.status == 2 && refused.out.empty(), other);
            VERIFY_HAS(refused.err, "other.json: ");
        }
    }

    void aCounterThatIsUsedAgainHidesNoCall()
    {
        Sandbox box;
        const auto call = [](const std::string &name, const std::string &result) {
            return R"({"role": "assistant", "tool_calls": [{"id": "functions.run:0", "function": {"name": ")"
                   + name + "\"}}]}\n"
                   + (result.empty() ? ""
                                     : R"({"role": "tool", "tool_call_id": "functions.run:0", "content": ")"
                                           + result + "\"}\n");
        };
        box.write("a.jsonl",
                  call("look", "") + call("pay", "first") + call("pay", "second")
                      + R"({"role": "assistant", "function_call": {"name": "old", "arguments": "{}"}})"
                      + "\n");
        for (const char *grown : {"", R"({"role": "function", "content": "late"})"}) {
            std::ofstream(box.path("a.jsonl"), std::ios::app) << grown;
            box.run({"audit", "import", "a.jsonl"});
        }
        COMPARE_TEXT(outline(box), "look no_result, pay ok, pay ok, old ok");
    }

    void watchingTakesInALineOnceItIsWhole()
    {
        Sandbox box;
        box.write("s/old.jsonl", callLine(0, "old"));
        box.shell("touch -d yesterday s/old.jsonl");
        HistoryFollower follower({box.path("s"), box.path("later")}, now() - std::chrono::minutes(1));
        const auto seen = [&] {
            must(follower.poll(box.store()));
            return asText(outline(box));
        };
        COMPARE_TEXT(seen(), "");

        const std::string call =
            R"({"type": "assistant", "sessionId": "s", "timestamp": ")" + formatTimestamp(now())
            + R"(", "message": {"content": [{"type": "tool_use", "id": "t1", "name": "Bäsh"}]}})"
              "\n";
        const std::string result =
            R"({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t1"}]}})"
            "\n";
        const std::string path = box.write("later/deep/new.jsonl", call + result.substr(0, 30));
        QTRY_COMPARE(seen(), asText("Bäsh running"));
        std::ofstream(path, std::ios::app) << result.substr(30);
        QTRY_COMPARE(seen(), asText("Bäsh ok"));
        std::ofstream(box.path("s/old.jsonl"), std::ios::app) << callLine(1, "new");
        QTRY_COMPARE(seen(), asText("old no_result, new no_result, Bäsh ok"));
        box.write("s/old.jsonl", callLine(2, "rewritten") + callLine(0, "old") + callLine(1, "new"));
        QTRY_VERIFY(seen().contains(u"new no_result, rewritten"));
    }
};

TW_SUITE(AgentHistoryTest);

} // namespace tw::test

#include "agenthistorytest.moc"
