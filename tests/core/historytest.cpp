#include "core/agents/histories/importer.h"
#include "core/store/trail/verifier.h"
#include "tests/support/sandbox.h"

namespace tw::test {
namespace {

std::string toolUse(const std::string &id, const std::string &name, const std::string &input,
                    const std::string &session = "s1")
{
    return R"({"type": "assistant", "sessionId": ")" + session
           + R"(", "cwd": "/srv", "timestamp": "2026-02-01T10:00:00.250Z", "message": {"content": [{"type": "text", "text": "hm"}, {"type": "tool_use", "id": ")"
           + id + R"(", "name": ")" + name + R"(", "input": )" + input + "}]}}\n";
}

std::string toolResult(const std::string &id, const std::string &fields)
{
    return R"({"type": "user", "sessionId": "s1", "message": {"content": [{"type": "tool_result", "tool_use_id": ")"
           + id + "\", " + fields + "}]}}\n";
}

std::string asProgress(const std::string &record)
{
    return R"({"type": "progress", "sessionId": "s1", "data": {"agentId": "sub7", "message": )"
           + std::string(trimmed(record)) + "}}\n";
}

ImportReport importText(Sandbox &box, const std::string &text)
{
    return must(importHistories(box.store(), {box.write("history.jsonl", text)}));
}

} // namespace

class HistoryTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void claudeCallsPairWithTheirResults()
    {
        Sandbox box;
        const ImportReport report = importText(
            box,
            R"({"type": "summary", "leafUuid": "x"})"
            "\n" + toolUse("t1", "Bash", R"({"command": "make"})")
                + toolResult("t1", R"("is_error": true, "content": "Exit code 2\nboom")")
                + toolUse("t2", "mcp__team.docs__find", "{}")
                + toolResult(
                    "t2",
                    R"("content": [{"type": "text", "text": "a"}, {"type": "text", "text": "b\ud83d"}])")
                + asProgress(toolUse("t3", "Read", "{}"))
                + asProgress(toolResult(
                    "t3", R"("is_error": true, "content": "<tool_use_error>gone</tool_use_error>")"))
                + toolUse("t4", "Skill", R"({"skill": "pdf"})") + toolUse("t5", "Edit", "{}")
                + toolResult(
                    "t5", R"("is_error": true, "content": "The user doesn't want to proceed with this.")"));
        COMPARE_TEXT(report.describe(), "Imported 5 calls from 1 file.");

        const Entry shell = box.search("tool:Bash").at(0);
        QVERIFY(shell.status == Status::Error && shell.exitCode == 2 && shell.caller == "claude"
                && shell.session == "s1" && shell.cwd == "/srv");
        QVERIFY(!shell.decision && !shell.durationMs && !shell.enforced);
        COMPARE_TEXT(formatTimestamp(shell.time) + shell.targetTags->text,
                     R"(2026-02-01T10:00:00.250Z["shell"])");
        const Entry mcp = box.search("tool:find target:team.docs").at(0);
        QVERIFY(mcp.status == Status::Ok && !mcp.exitCode);
        COMPARE_TEXT(valueOf(mcp.result).text(), "a\nb\xEF\xBF\xBD");
        QVERIFY(box.search("subagent:sub7").at(0).error == "gone");
        QCOMPARE(box.search("skill:pdf").at(0).status, Status::NoResult);
        QCOMPARE(box.search("tool:Edit").at(0).status, Status::Denied);
    }

    void aCallIsOneRowHoweverOftenItArrives()
    {
        Sandbox box;
        const std::string call = toolUse("t1", "Read", "{}");
        importText(box, call + call);
        const RecordNumber records = must(AuditSearch(box.store()).lastRecord());
        COMPARE_TEXT(importText(box, toolUse("t1", "Read", "{}", "resumed")).describe(),
                     "Imported 0 calls from 1 file; 1 was already there.");
        QCOMPARE(must(AuditSearch(box.store()).lastRecord()), records);

        QCOMPARE(importText(box, call + toolResult("t1", R"("content": "late")")).calls.completed, 1);
        QCOMPARE(box.search().size(), 1);
        QCOMPARE(box.search("late").at(0).status, Status::Ok);
        QVERIFY(!must(verifyTrail(box.store())).firstBreak);
    }

    void aResultFarFromItsCallStillFindsIt()
    {
        Sandbox box;
        std::string text;
        for (int i = 0; i < 1200; ++i)
            text += toolUse("t" + std::to_string(i), "Read", "{}");
        COMPARE_TEXT(importText(box, text + toolResult("t0", R"("content": "first")")
                                         + toolResult("unknown", R"("content": "x")"))
                         .describe(),
                     "Imported 1,200 calls from 1 file.");
        QVERIFY(box.search("status:ok").at(0).callId == "t0");
    }

    void brokenLinesAreCountedAndTheRestIsImported()
    {
        Sandbox box;
        const ImportReport report =
            importText(box, "{\"half\n" + callLine(1, "a") + "\r\n42\n"
                                + R"({"function": "b", "time": "2026-03-01 10:00"})"
                                  "\n"
                                + callLine(2, "c", R"("status": "great")") + callLine(3, "d"));
        COMPARE_TEXT(report.describe(), "Imported 2 calls from 1 file; 4 broken lines left out.");
        VERIFY_HAS(report.notes().at(0), "history.jsonl: line 1: not valid JSON");
        VERIFY_HAS(report.notes().at(2), "line 5: time: \"2026-03-01 10:00\" has no time zone");
    }

    void anUnknownFileIsRefusedByName()
    {
        const Sandbox box;
        box.write("all/other.jsonl", "{\"payload\": 1}\n");
        box.write("all/deep/calls.jsonl", callLine(0, "a"));
        const Finished named = box.run({"audit", "import", "all/other.jsonl", "missing.jsonl"});
        QCOMPARE(named.status, 2);
        VERIFY_HAS(named.err, "all/other.jsonl: not a history of a known kind");
        VERIFY_HAS(named.err, "missing.jsonl: cannot be opened: No such file");
        const Finished folder = box.run({"audit", "import", "all"});
        QCOMPARE(folder.status, 0);
        VERIFY_HAS(folder.out, "Imported 1 call from 1 file; 1 file skipped.");
    }

    void shortIdsHoldOnlyWithinTheirSession()
    {
        Sandbox box;
        box.importCalls(callLine(0, "f", R"("call_id": "1", "session": "a")")
                        + callLine(1, "f", R"("call_id": "1", "session": "b")")
                        + callLine(2, "f", R"("call_id": "1", "session": "b")"));
        QCOMPARE(box.search().size(), 2);
    }

    void callsThatMightDifferStayApart()
    {
        Sandbox box;
        const std::string lines =
            callLine(0, "ls", R"("call_id": "1")") + callLine(9000, "ls", R"("call_id": "1")")
            + callLine(1, "poll", R"("result": "first")") + callLine(1, "poll", R"("error": "boom")")
            + callLine(2, "f", R"("call_id": "call_abc123", "session": "a", "decision": "deny")")
            + callLine(3, "f", R"("call_id": "call_abc123", "session": "b", "decision": "deny")");
        QCOMPARE(importText(box, lines).calls.added, 6);
        QCOMPARE(importText(box, lines).calls.unchanged, 6);

        std::string restarting;
        for (int i = 0; i < 3000; ++i)
            restarting += callLine(i, "f", R"("call_id": "1", "session": ")" + std::to_string(i) + '"');
        QCOMPARE(importText(box, restarting).calls.added, 3000);
    }

    void anExportImportsBackToEqualRows()
    {
        Sandbox box;
        box.importPolicies(R"({"name": "p", "caller_tags": ["x"], "action": "deny"})");
        box.shell("toolwarden agent add bad --tags x; toolwarden exec --agent bad -- true; toolwarden exec "
                  "--session s -- sh -c 'printf \"\\033[1m API_TOKEN=abc\"; exit 3'");
        importText(box, toolUse("t1", "Bash", R"({"n": 1.50, "big": 12345678901234567890123})"));
        box.importCalls(callLine(5, "twin", R"("id": 1)") + callLine(5, "twin", R"("id": 2)")
                        + callLine(6, "huge", R"("result": ")" + std::string(1'500'000, 'x') + '"'));
        QCOMPARE(box.run({"audit", "export", "kind:*", "--output", "all.jsonl"}).status, 0);

        Sandbox copy;
        copy.importCalls(box.read("all.jsonl"));
        const auto comparable = [](std::vector<Entry> rows) {
            for (Entry &row : rows) {
                row.id = {};
                row.ruleVersion.reset();
                row.countedAs.reset();
                row.source = row.kind == Kind::Admin ? "" : row.source;
            }
            return rows;
        };
        QCOMPARE(box.search("kind:*").size(), 8);
        QVERIFY(comparable(copy.search("kind:*")) == comparable(box.search("kind:*")));
        QCOMPARE(copy.search("kind:admin source:import").size(), 2);
        for (Sandbox *again : {&box, &copy})
            QCOMPARE(importText(*again, box.read("all.jsonl")).calls.added, 0);
    }

    void csvKeepsFormulasAsText()
    {
        Sandbox box;
        box.importCalls(
            callLine(0, "=cmd|x",
                     R"("session": " +1", "result": "@A1", "error": "-a;=b\n\"q\"\u001b", "exit_code": -1)"));
        const std::string csv = box.run({"audit", "export", "--format", "csv"}).out;
        QVERIFY(csv.starts_with("id,kind,time,source,caller,"));
        for (const char *cell :
             {",\"'=cmd|x\",", ",\"' +1\",", ",\"'@A1\",", ",\"'-a;=b\n\"\"q\"\"\\x1b\",-1,,\"[]\",,,,\r\n"})
            VERIFY_HAS(csv, cell);
    }
};

TW_SUITE(HistoryTest);

} // namespace tw::test

#include "historytest.moc"
