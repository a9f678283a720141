#include "core/agents/histories/historyfollower.h"
#include "core/audit/sessionevent.h"
#include "core/platform/filelock.h"
#include "tests/support/claudesession.h"
#include "tests/support/sandbox.h"

#include <QFile>

namespace tw::test {
namespace {

/// "session.start|prompt Hello|reply Done", oldest first.
std::string eventsOf(Sandbox &box)
{
    Strings events;
    for (const Entry &row : box.search("kind:prompt OR kind:reply OR kind:session"))
        events.insert(events.begin(),
                      row.function + (row.kind == Kind::Session ? "" : ' ' + textOfEvent(row)));
    return joined(events, "|");
}

std::string claudeSessionEvent(const char *name, const json::Object &more = {})
{
    json::Object event{{"hook_event_name", name}, {"session_id", "s1"}, {"cwd", "/srv/shop"}};
    event.insert(event.end(), more.begin(), more.end());
    return json::write(event);
}

void appendTo(const std::string &path, const std::string &text)
{
    QFile file(QFile::decodeName(path.c_str()));
    QVERIFY(file.open(QIODevice::Append));
    file.write(text.c_str());
}

} // namespace

class SessionEventsTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void eachAgentsHookTellsOfItsSession_data()
    {
        QTest::addColumn<QString>("agent");
        QTest::addColumn<QString>("events");
        const char *usual = R"({"hook_event_name": "SessionStart", "session_id": "s", "source": "startup"}
            {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Hello"}
            {"hook_event_name": "UserPromptSubmit", "session_id": "s", "agent_id": "a", "prompt": "An errand"}
            {"hook_event_name": "SubagentStop", "session_id": "s", "agent_id": "a", "last_assistant_message": "Errand done"}
            {"hook_event_name": "SessionStart", "session_id": "s", "source": "compact"}
            {"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": "Done"}
            {"hook_event_name": "SessionEnd", "session_id": "s", "reason": "other"})";
        const auto add = [](const char *agent, const char *events) {
            QTest::newRow(agent) << asText(agent) << asText(events);
        };
        add("claude", usual);
        add("codex", usual);
        add("gemini", R"({"hook_event_name": "SessionStart", "session_id": "s", "source": "startup"}
            {"hook_event_name": "BeforeAgent", "session_id": "s", "prompt": "Hello"}
            {"hook_event_name": "AfterAgent", "session_id": "s", "prompt": "Hello", "prompt_response": "Done"}
            {"hook_event_name": "SessionEnd", "session_id": "s", "reason": "exit"})");
        add("cursor", R"({"hook_event_name": "sessionStart", "conversation_id": "s"}
            {"hook_event_name": "beforeSubmitPrompt", "conversation_id": "s", "prompt": "Hello"}
            {"hook_event_name": "afterAgentResponse", "conversation_id": "s", "text": "Done"}
            {"hook_event_name": "sessionEnd", "conversation_id": "s", "reason": "completed"})");
        add("hermes",
            R"({"hook_event_name": "on_session_start", "session_id": "s", "tool_name": null, "extra": {}}
            {"hook_event_name": "pre_llm_call", "session_id": "s", "tool_name": null, "extra": {"user_message": "Hello"}}
            {"hook_event_name": "pre_llm_call", "session_id": "c", "extra": {"user_message": "An errand", "platform": "subagent"}}
            {"hook_event_name": "post_llm_call", "session_id": "s", "tool_name": null, "extra": {"assistant_response": "Done"}}
            {"hook_event_name": "on_session_finalize", "session_id": "s", "tool_name": null, "extra": {}})");
        add("opencode", R"({"hook_event_name": "session.created", "session_id": "s"}
            {"hook_event_name": "chat.message", "session_id": "s", "prompt": "Hello"}
            {"hook_event_name": "session.idle", "session_id": "s", "last_assistant_message": "Done"}
            {"hook_event_name": "session.deleted", "session_id": "s"})");
        add("copilot",
            R"({"sessionId": "s", "timestamp": 1772355600000, "source": "new", "initialPrompt": "Hello"}
            {"sessionId": "s", "timestamp": 1772355601000, "prompt": "Hello"}
            {"sessionId": "a", "timestamp": 1772355602000, "prompt": "An errand", "agentId": "a", "parentAgentId": "s"}
            {"sessionId": "s", "timestamp": 1772355604000, "stopReason": "end_turn", "transcriptPath": "events.jsonl"}
            {"sessionId": "s", "timestamp": 1772355605000, "reason": "complete"})");
    }

    void eachAgentsHookTellsOfItsSession()
    {
        QFETCH(QString, agent);
        QFETCH(QString, events);
        Sandbox box;
        box.run({"config", "set", "unmatched", "deny"});
        const std::string history =
            box.write("events.jsonl", R"({"type": "session.start", "data": {"sessionId": "s"}}
            {"type": "assistant.message", "timestamp": "2026-03-01T09:00:03Z", "data": {"content": "Done"}})");
        for (const QString &event : events.replace(asText("events.jsonl"), asText(history)).split(u'\n')) {
            const Finished hook = box.run({"hook", agent.toStdString()}, event.toStdString());
            QCOMPARE(hook.status, 0);
            COMPARE_TEXT(hook.out + hook.err, "");
        }
        COMPARE_TEXT(eventsOf(box), "session.start|prompt Hello|reply Done|session.end");
        QVERIFY(box.search().empty());
        COMPARE_TEXT(box.run({"audit", "search", "--count"}).out, "0\n");
        QCOMPARE(box.run({"audit", "verify"}).status, 0);
    }

    void eachHistoryHasOnlyWhatWasTypedAndTheLastReply_data()
    {
        QTest::addColumn<QString>("history");
        const auto add = [](const char *agent, const std::string &text) {
            QTest::newRow(agent) << asText(text);
        };
        ClaudeSession claude("s1");
        claude.prompt("<system-reminder>Be brief</system-reminder>")
            .prompt("Hello")
            .prompt("A skill", {{"isMeta", true}});
        claude.prompt("Earlier", {{"isCompactSummary", true}})
            .prompt("Done", {{"origin", json::Object{{"kind", "task"}}}});
        add("claude", claude.say("Looking")
                          .bash("ls")
                          .by("a")
                          .prompt("An errand")
                          .say("Errand done")
                          .by("")
                          .say("Done")
                          .text());
        add("codex", R"({"timestamp": "2026-03-01T09:00:00Z", "type": "session_meta", "payload": {"id": "s1"}}
            {"timestamp": "2026-03-01T09:00:01Z", "type": "response_item", "payload": {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Injected"}]}}
            {"timestamp": "2026-03-01T09:00:01Z", "type": "event_msg", "payload": {"type": "item_completed", "item": {"type": "UserMessage", "content": [{"type": "text", "text": "Hello"}]}}}
            {"timestamp": "2026-03-01T09:00:02Z", "type": "event_msg", "payload": {"type": "agent_message", "message": "Looking"}}
            {"timestamp": "2026-03-01T09:00:03Z", "type": "event_msg", "payload": {"type": "agent_message", "message": "Done"}}
            {"timestamp": "2026-03-01T09:00:03Z", "type": "event_msg", "payload": {"type": "task_complete", "last_agent_message": "Done"}})");
        add("gemini", R"({"sessionId": "s1", "startTime": "2026-03-01T09:00:00Z"}
            {"timestamp": "2026-03-01T09:00:00Z", "type": "user", "content": [{"text": "<session_context>Today</session_context>"}]}
            {"timestamp": "2026-03-01T09:00:01Z", "type": "user", "content": [{"text": "Hello"}, {"text": "A file"}], "displayContent": "Hello"}
            {"timestamp": "2026-03-01T09:00:01Z", "type": "user", "content": "Hello"}
            {"timestamp": "2026-03-01T09:00:02Z", "type": "gemini", "content": "Done"})");
        add("copilot",
            R"({"type": "session.start", "timestamp": "2026-03-01T09:00:00Z", "data": {"sessionId": "s1"}}
            {"type": "user.message", "timestamp": "2026-03-01T09:00:01Z", "data": {"content": "Hello"}}
            {"type": "user.message", "timestamp": "2026-03-01T09:00:02Z", "data": {"content": "A skill", "source": "skill-x"}}
            {"type": "assistant.message", "timestamp": "2026-03-01T09:00:03Z", "data": {"content": "Looking", "toolRequests": [{}]}}
            {"type": "assistant.message", "timestamp": "2026-03-01T09:00:04Z", "data": {"content": "Done"}})");
        add("cursor",
            R"({"role": "user", "message": {"content": [{"type": "text", "text": "<user_query>\nHello\n</user_query>"}]}}
            {"role": "assistant", "message": {"content": [{"type": "text", "text": "Done"}]}})");
        add("hermes",
            R"({"session_id": "s1", "platform": "cli", "messages": [{"role": "system", "content": "Rules"}, {"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Done"}]})");
        add("opencode",
            R"({"info": {"id": "ses_1"}, "messages": [{"info": {"role": "user", "time": {"created": 1772355601000}}, "parts": [{"type": "text", "text": "Hello"}, {"type": "text", "text": "A file", "synthetic": true}]}, {"info": {"role": "assistant", "finish": "stop", "time": {"completed": 1772355602000}}, "parts": [{"type": "reasoning", "text": "Hm"}, {"type": "text", "text": "Done"}]}]})");
        add("cline",
            R"({"version": 1, "sessionId": "s1", "messages": [{"role": "user", "content": [{"type": "text", "text": "<user_input mode=\"act\">Hello</user_input>"}]}, {"role": "assistant", "content": [{"type": "text", "text": "Done"}]}]})");
        add("qwen",
            R"({"sessionId": "s1", "type": "user", "timestamp": "2026-03-01T09:00:01Z", "message": {"parts": [{"text": "Hello"}]}}
            {"sessionId": "s1", "type": "user", "subtype": "notification", "timestamp": "2026-03-01T09:00:02Z", "message": {"parts": [{"text": "A task ended"}]}}
            {"sessionId": "s1", "type": "assistant", "timestamp": "2026-03-01T09:00:03Z", "message": {"parts": [{"text": "Hm", "thought": true}, {"text": "Done"}]}})");
        add("pi", R"({"type": "session", "id": "s1", "cwd": "/srv", "timestamp": "2026-03-01T09:00:00Z"}
            {"type": "message", "timestamp": "2026-03-01T09:00:01Z", "message": {"role": "user", "content": [{"type": "text", "text": "Hello"}]}}
            {"type": "message", "timestamp": "2026-03-01T09:00:02Z", "message": {"role": "assistant", "stopReason": "stop", "content": [{"type": "text", "text": "Done"}]}})");
    }

    void eachHistoryHasOnlyWhatWasTypedAndTheLastReply()
    {
        QFETCH(QString, history);
        Sandbox box;
        // The second file is the same but for its time, which some histories have to go by.
        for (int round = 0; round < 2; ++round) {
            QCOMPARE(box.run({"audit", "import", box.write("s1.jsonl", history.toStdString())}).status, 0);
            COMPARE_TEXT(eventsOf(box), "session.start|prompt Hello|reply Done");
        }
    }

    void aHookAndAHistoryGiveOneRow()
    {
        ClaudeSession session("s1", now() - std::chrono::seconds(3));
        session.prompt("<command-name>/review</command-name>\n<command-args>cart</command-args>")
            .say("Fine.");
        for (const bool importsFirst : {false, true}) {
            Sandbox box;
            const auto import = [&] { box.run({"audit", "import", box.write("s1.jsonl", session.text())}); };
            if (importsFirst)
                import();
            box.run({"hook", "claude"}, claudeSessionEvent("SessionStart"));
            box.run({"hook", "claude"}, claudeSessionEvent("UserPromptSubmit", {{"prompt", "/review cart"}}));
            box.run({"hook", "claude"},
                    claudeSessionEvent("Stop", {{"last_assistant_message", "I looked.\nFine."}}));
            import();
            QCOMPARE(box.search("kind:session").size(), 1);
            QCOMPARE(box.search("kind:reply").size(), 1);
            COMPARE_TEXT(textOfEvent(box.search("kind:prompt").at(0)), "/review cart");
            QCOMPARE(box.search("kind:prompt").size(), 1);
        }
    }

    void theSameWordsTwiceAreTwoPromptsButAForkRepeatsNone()
    {
        Sandbox box;
        const std::string history =
            ClaudeSession("s1").prompt("yes").say("Done").prompt("yes").say("Done").text();
        box.run({"audit", "import", box.write("s1.jsonl", history)});
        const QString fork =
            asText(history).replace(asText(R"("sessionId":"s1")"), asText(R"("sessionId":"s2")"));
        box.run({"audit", "import", box.write("s2.jsonl", fork.toStdString())});
        COMPARE_TEXT(eventsOf(box), "session.start|prompt yes|reply Done|prompt yes|reply Done");
    }

    void promptsAreRedactedOrLeftOut()
    {
        Sandbox box;
        const std::string history = box.write(
            "s1.jsonl",
            ClaudeSession("s1").prompt("Use API_TOKEN=a8Fk29dLq0Zx7Vb3").bash("ls").say("Done").text());
        box.run({"config", "set", "record_prompts", "off"});
        box.run({"audit", "import", history});
        box.run({"hook", "claude"}, claudeSessionEvent("UserPromptSubmit", {{"prompt", "Hello"}}));
        COMPARE_TEXT(eventsOf(box), "session.start");
        box.run({"config", "set", "record_prompts", "on"});
        VERIFY_HAS(box.run({"audit", "import", history}).out, "Imported 0 calls and 1 prompt");
        COMPARE_TEXT(eventsOf(box), "session.start|prompt Use API_TOKEN=[REDACTED]|reply Done");

        Sandbox other;
        for (int round = 0; round < 2; ++round)
            other.run(
                {"audit", "import", other.write("export.jsonl", box.run({"audit", "export", "kind:*"}).out)});
        COMPARE_TEXT(eventsOf(other), eventsOf(box));
    }

    void aBusyStoreDoesNotHoldUpThePrompt()
    {
        Sandbox box;
        box.store();
        {
            const FileLock writer = must(FileLock::acquire(box.folder().database() + ".lock"));
            const Finished hook =
                box.run({"hook", "claude"}, claudeSessionEvent("UserPromptSubmit", {{"prompt", "Hello"}}));
            QCOMPARE(hook.status, 0);
            COMPARE_TEXT(hook.out + hook.err + eventsOf(box), "");
        }
        QTRY_COMPARE(asText(eventsOf(box)), asText("prompt Hello"));
    }

    void doctorOffersTheEventsToAnOlderConnection()
    {
        Sandbox box;
        box.run({"connect", "claude"});
        const json::Value hooks = json::Value(parsed(box.read("home/.claude/settings.json"))["hooks"]);
        json::Object older;
        for (const char *event : {"PreToolUse", "PostToolUse", "PostToolUseFailure"})
            older.push_back({event, hooks[event]});
        box.write("home/.claude/settings.json", json::write(json::Object{{"hooks", older}}));
        const Finished doctor = box.run({"doctor"});
        QCOMPARE(doctor.status, 0);
        VERIFY_HAS(doctor.out, "run `toolwarden connect claude` again");
        box.run({"connect", "claude"});
        VERIFY_HAS(box.read("home/.claude/settings.json"), "UserPromptSubmit");
        VERIFY_LACKS(box.run({"doctor"}).out, "again");
    }

    void watchingGoesOnWhereAnImportStopped()
    {
        Sandbox box;
        ClaudeSession session("s1");
        session.prompt("Hello").bash("echo first");
        for (int i = 0; i < 5; ++i)
            session.bash("ls");
        const std::string path = box.write("h/s1.jsonl", session.text());
        box.run({"audit", "import", path});
        const auto grow = [&](const std::string &command) {
            const std::size_t before = session.text().size();
            appendTo(path, session.bash(command).text().substr(before));
            return must(HistoryFollower({box.path("h")}, {}).poll(box.store()));
        };
        for (const char *command : {"echo second", "echo third"}) {
            const MergeCounts taken = grow(command);
            QCOMPARE(taken.added, 1);
            QCOMPARE(taken.unchanged, 0);
        }
        // A file that has been rewritten is read whole.
        box.write("h/s1.jsonl", ClaudeSession("s0").bash("pwd").text() + session.text());
        const MergeCounts taken = must(HistoryFollower({box.path("h")}, {}).poll(box.store()));
        QCOMPARE(taken.added, 1);
        QCOMPARE(taken.unchanged, 8);
    }

    void watchingGoesOnInHistoriesWhoseCallsHaveNoIds()
    {
        const Strings calls{
            R"({"role": "assistant", "message": {"content": [{"type": "tool_use", "name": "Shell", "input": {"command": "ls"}}]}})",
            R"({"role": "assistant", "function_call": {"name": "list", "arguments": "{}"}})"};
        for (const std::string &call : calls) {
            Sandbox box;
            const std::string path =
                box.write("h/s.jsonl", R"({"role": "user", "content": "Hi", "message": {"content": )"
                                           + std::string(&call == calls.data() ? "[]" : "null") + "}}\n"
                                           + joined(Strings{call, call, ""}, "\n"));
            box.run({"audit", "import", path});
            for (const std::size_t rows : {3, 4}) {
                appendTo(path, call + '\n');
                const MergeCounts taken = must(HistoryFollower({box.path("h")}, {}).poll(box.store()));
                QCOMPARE(taken.unchanged, 0);
                QCOMPARE(box.search().size(), rows);
            }
        }
    }

    void aFinishedCallThatWasImportedBeforeItsHookIsOneRow()
    {
        Sandbox box;
        box.run({"audit", "import",
                 box.write("s.jsonl", R"({"sessionId": "s", "startTime": "2026-03-01T09:00:00Z"}
            {"type": "gemini", "toolCalls": [{"id": "a1", "name": "run_shell_command", "args": {"command": "ls"}, "status": "success", "timestamp": "2026-03-01T09:00:02Z"}, {"id": "a2", "name": "run_shell_command", "args": {"command": "ls"}, "status": "success", "timestamp": "2026-03-01T09:00:09Z"}]})")});
        for (const char *time : {"01", "08"}) {
            for (const char *event : {"BeforeTool", "AfterTool"})
                box.run(
                    {"hook", "gemini"},
                    json::write(json::Object{{"hook_event_name", event},
                                             {"session_id", "s"},
                                             {"tool_name", "run_shell_command"},
                                             {"tool_input", json::Object{{"command", "ls"}}},
                                             {"timestamp", std::string("2026-03-01T09:00:") + time + 'Z'}}));
        }
        QCOMPARE(box.search().size(), 2);
        QCOMPARE(box.search("decision:allow status:ok").size(), 2);
    }
};

TW_SUITE(SessionEventsTest);

} // namespace tw::test

#include "sessioneventstest.moc"
