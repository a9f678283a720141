#include "core/json/write.h"
#include "core/store/sql/database.h"
#include "tests/support/sandbox.h"

#include <csignal>

namespace tw::test {
namespace {

/// One agent's side of the conversation, written out from its maker's description.
struct Dialect {
    std::string agent;
    std::string before;
    std::string after;
    std::string shared; ///< A shell call's members that both events have.
    std::string failure; ///< Of the event after it, for exit code 2.
    std::string noObjection;
    std::string denial; ///< With % for the reason.

    std::string event(const std::string &name, const std::string &more = {}) const
    {
        return R"({"hook_event_name": ")" + name + R"(", "cwd": "/srv", "tool_input": {"command": "make"}, )"
               + shared + (more.empty() ? "" : ", " + more) + '}';
    }

    /// The reason, if the output is exactly this dialect's denial.
    std::string reasonIn(const Finished &hook) const
    {
        const std::size_t at = denial.find('%');
        const std::string rest = hook.out.substr(std::min(at, hook.out.size()));
        const std::string reason = rest.substr(0, std::min(rest.find("\"}"), rest.find("\",\"")));
        const QString expected = asText(denial).replace(u'%', asText(reason)) + u'\n';
        return hook.status == 0 && asText(hook.out) == expected ? reason
                                                                : "not a denial: " + hook.out + hook.err;
    }
};

const std::string permissionDenial =
    R"({"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"%"}})";

const std::vector<Dialect> dialects{
    {"claude", "PreToolUse", "PostToolUseFailure",
     R"("session_id": "s", "tool_name": "Bash", "tool_use_id": "t1")", R"("error": "Exit code 2\nno rule")",
     "", permissionDenial},
    {"codex", "PreToolUse", "PostToolUse",
     R"("session_id": "s", "tool_name": "Bash", "tool_use_id": "call_0123456789ab")",
     R"("tool_response": "Exit code: 2\nWall time: 0.5 seconds\nOutput:\nno rule\nExit code: 0")", "",
     permissionDenial},
    {"gemini", "BeforeTool", "AfterTool", R"("session_id": "s", "tool_name": "run_shell_command")",
     R"("tool_response": {"llmContent": "Output: no rule\nExit Code: 2"})", "{}\n",
     R"({"decision":"deny","reason":"%"})"},
    {"cursor", "preToolUse", "postToolUse",
     R"("conversation_id": "s", "tool_name": "Shell", "tool_use_id": "abc-123")",
     R"("tool_output": "{\"exitCode\":2,\"stdout\":\"no rule\"}", "duration": 12.5)",
     "{\"permission\":\"allow\"}\n", R"({"permission":"deny","user_message":"%","agent_message":"%"})"},
    {"hermes", "pre_tool_call", "post_tool_call", R"("session_id": "s", "tool_name": "terminal")",
     R"("extra": {"status": "ok", "result": "{\"output\":\"no rule\",\"exit_code\":2,\"error\":null}"})", "",
     R"({"action":"block","message":"%"})"}};

const char *const noShell =
    R"({"name": "No shell", "caller_tags": ["coding-agent"], "target_tags": ["shell"], "action": "deny"})";

} // namespace

class HookTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void anAllowedCallGetsNoObjectionAndOneRow()
    {
        for (const Dialect &dialect : dialects) {
            Sandbox box;
            const Finished before = box.run({"hook", dialect.agent}, dialect.event(dialect.before));
            COMPARE_TEXT(before.out + before.err, dialect.noObjection);
            QCOMPARE(before.status, 0);
            QCOMPARE(box.search("status:running decision:allow").size(), 1);
            const Finished after =
                box.run({"hook", dialect.agent}, dialect.event(dialect.after, dialect.failure));
            QVERIFY(after.status == 0 && isOneOf(after.out, {"", "{}\n"}));
            QCOMPARE(box.search().size(), 1);
            const Entry entry = box.search(R"(session:s status:error exit:2 "no rule")").at(0);
            COMPARE_TEXT(entry.callerTags->text + entry.targetTags->text + *entry.cwd,
                         "[\"" + dialect.agent + R"(","coding-agent"]["shell"]/srv)");
        }
    }

    void aDenialIsInTheAgentsOwnWords()
    {
        for (const Dialect &dialect : dialects) {
            Sandbox box;
            box.importPolicies(noShell);
            COMPARE_TEXT(dialect.reasonIn(box.run({"hook", dialect.agent}, dialect.event(dialect.before))),
                         R"(Toolwarden: denied by policy \"No shell\": the policy denies this call)");
            QCOMPARE(box.search("status:denied").size(), 1);
            box.run({"config", "set", "mode", "observe"});
            COMPARE_TEXT(box.run({"hook", dialect.agent}, dialect.event(dialect.before)).out,
                         dialect.noObjection);
        }
    }

    void everyFailureDeniesWhileAnythingIsEnforced()
    {
        for (const bool enforcing : {true, false}) {
            for (const Dialect &dialect : dialects) {
                Sandbox box;
                box.importPolicies(enforcing ? treasuryPolicies : "[]");
                const auto expect = [&](const Finished &hook, const char *cause) {
                    if (enforcing)
                        QVERIFY2(dialect.reasonIn(hook).starts_with("Toolwarden: denied"),
                                 dialect.reasonIn(hook).c_str());
                    else
                        COMPARE_TEXT(hook.out + std::to_string(hook.status), dialect.noObjection + '0');
                    VERIFY_HAS(enforcing ? hook.out : cause, cause);
                };
                const Strings hook{"hook", dialect.agent};
                expect(box.run(hook, ""), "empty");
                expect(box.run(hook, "[1"), "not valid JSON");
                expect(box.run(hook, "{}"), "no tool_name");
                expect(box.run(hook, dialect.event(dialect.before, R"("tool_input": {})")), "duplicate key");

                for (const int signal : {SIGTERM, SIGSEGV, SIGALRM}) {
                    const auto waiting = box.start(hook);
                    // It has its handlers once it has read more than a pipe holds.
                    waiting->write(QByteArray(200'000, ' '));
                    while (waiting->bytesToWrite() > 0 && waiting->waitForBytesWritten()) {}
                    ::kill(pid_t(waiting->processId()), signal);
                    waiting->waitForFinished();
                    expect(finish(*waiting), "interrupted");
                }
                box.closeStore();
                box.write("store/toolwarden.db", std::string(8192, 'x'));
                expect(box.run(hook, dialect.event(dialect.before)), "damaged");
                VERIFY_LACKS(box.run(hook, dialect.event(dialect.after, dialect.failure)).out, "Toolwarden");
            }
        }
    }

    void aLockedStoreDeniesInTime()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        std::vector<std::unique_ptr<QProcess>> hooks;
        must(databaseOf(box.store()).execute("BEGIN IMMEDIATE"));
        for (const Dialect &dialect : dialects) {
            hooks.push_back(box.start({"hook", dialect.agent}));
            hooks.back()->write(dialect.event(dialect.before).c_str());
            hooks.back()->waitForBytesWritten();
            hooks.back()->closeWriteChannel();
        }
        for (std::size_t i = 0; i < hooks.size(); ++i)
            QVERIFY(dialects[i].reasonIn(finish(*hooks[i])).ends_with("is locked by another process"));
    }

    void skippingPromptsIsAnOptInForExplicitAllows()
    {
        Sandbox box;
        const auto answer = [&](const Dialect &dialect) {
            return box.run({"hook", dialect.agent}, dialect.event(dialect.before)).out;
        };
        box.run({"config", "set", "skip_prompts", "on"});
        COMPARE_TEXT(answer(dialects[0]), "");
        box.importPolicies(R"({"name": "Build", "target_tags": ["shell"], "action": "allow"})");
        VERIFY_HAS(answer(dialects[0]), R"("permissionDecision":"allow")");
        COMPARE_TEXT(answer(dialects[1]), "");
        box.run({"config", "set", "skip_prompts", "off"});
        COMPARE_TEXT(answer(dialects[0]), "");
    }

    void toolsAreNamedAlikeForEveryAgent()
    {
        Sandbox box;
        box.write("home/.hermes/config.yaml", "mcp_servers:\n  team: {}\n  team.docs: {}\n");
        for (const auto &[agent, members, expected] : std::vector<std::array<std::string, 3>>{
                 {"claude", R"("tool_name": "mcp__my_fs__write_file")",
                  R"(write_file ["mcp","mcp:my_fs","file-write"])"},
                 {"codex", R"("tool_name": "apply_patch")", R"(apply_patch ["file-write"])"},
                 {"gemini",
                  R"("tool_name": "mcp_a_b_c", "mcp_context": {"server_name": "a.b", "tool_name": "c"})",
                  R"(c ["mcp","mcp:a.b"])"},
                 {"cursor", R"("tool_name": "MCP:find")", R"(find ["mcp"])"},
                 {"hermes", R"("tool_name": "mcp_team_docs_find_page")",
                  R"(find_page ["mcp","mcp:team.docs"])"},
                 {"claude", R"("tool_name": "Skill", "tool_input": {"skill": "pdf"}, "agent_id": "a7")",
                  R"(Skill ["other"])"}}) {
            box.run({"hook", agent}, '{' + members + '}');
            COMPARE_TEXT(box.search().front().function + ' ' + box.search().front().targetTags->text,
                         expected);
        }
        QCOMPARE(box.search("skill:pdf subagent:a7").size(), 1);
    }

    void otherEventsAndOtherSendersAreUnderstood()
    {
        Sandbox box;
        box.importPolicies(noShell);
        COMPARE_TEXT(box.run({"hook", "claude"}, R"({"hook_event_name": "SessionStart"})").out, "");
        VERIFY_HAS(box.run({"hook", "codex"}, dialects[1].event("PreTool", R"("cursor_version": "2")")).out,
                   "permissionDecision");
        const Dialect &cursor = dialects[3];
        for (const char *command : {"claude", "cursor"})
            VERIFY_HAS(
                box.run({"hook", command}, cursor.event(cursor.before, R"("cursor_version": "2")")).out,
                R"("permission":"deny")");
        QCOMPARE(box.search("agent:cursor").size(), 1);
        box.run({"hook", "claude"},
                dialects[0].event("PostToolUse", R"("tool_response": {"stdout": "late"})"));
        const Entry unseen = box.search("agent:claude status:ok").at(0);
        QVERIFY(!unseen.decision && !unseen.exitCode);
    }

    void aLaterImportFillsInWhatTheHookDidNotGet()
    {
        Sandbox box;
        const Dialect &codex = dialects[1];
        box.run({"hook", "codex"}, codex.event(codex.before));
        box.run({"hook", "codex"}, codex.event(codex.after, R"("tool_response": "no rule")"));
        const Dialect &gemini = dialects[2];
        for (const char *time : {"10:00:00", "10:00:05"})
            box.run({"hook", "gemini"},
                    gemini.event(gemini.before, R"("timestamp": "2026-02-01T)" + std::string(time) + "Z\""));

        box.write("h/codex.jsonl",
                  R"({"timestamp": "2026-02-01T10:00:00Z", "type": "session_meta", "payload": {"id": "s"}}
            {"timestamp": "2026-02-01T10:00:00Z", "type": "response_item", "payload": {"type": "function_call", "name": "exec_command", "call_id": "call_0123456789ab", "arguments": "{\"cmd\":\"make\"}"}}
            {"type": "response_item", "payload": {"type": "function_call_output", "call_id": "call_0123456789ab", "output": "Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 2\nOutput:\nno rule"}})");
        std::string chat = R"({"sessionId": "s", "projectHash": "p"})";
        for (const char *time : {"09:00:00", "10:00:01", "10:00:06"})
            chat +=
                std::string("\n") + R"({"type": "gemini", "toolCalls": [{"id": "shell-)" + time
                + R"(", "name": "run_shell_command", "args": {"command": "make"}, "status": "success", "timestamp": "2026-02-01T)"
                + time + "Z\"}]}";
        box.write("h/gemini.jsonl", chat);
        VERIFY_HAS(box.run({"audit", "import", "h"}).out,
                   "Imported 1 call from 2 files; completed 3 already there.");
        box.run({"audit", "export", "--output", "h/export.jsonl"});
        VERIFY_HAS(box.run({"audit", "import", "h"}).out, "Imported 0 calls");
        QCOMPARE(box.search("agent:codex decision:allow status:error exit:2").size(), 1);
        QVERIFY(box.search("agent:gemini source:hook").at(0).callId == "shell-10:00:06");
    }
};

TW_SUITE(HookTest);

} // namespace tw::test

#include "hooktest.moc"
