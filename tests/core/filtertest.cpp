#include "core/json/write.h"
#include "tests/support/sandbox.h"

namespace tw::test {
namespace {

/// One call in each provider's shape, to the tool `name`.
Strings callsTo(const std::string &name)
{
    return {R"({"type": "tool_use", "id": "a", "name": ")" + name + R"(", "input": {"n": 1.50}})",
            R"({"id": "b", "type": "function", "function": {"name": ")" + name
                + R"(", "arguments": "{\"n\": 2}"}})",
            R"({"type": "function_call", "id": "fc", "call_id": "c", "name": ")" + name
                + R"(", "arguments": "{}"})",
            R"({"functionCall": {"id": "d", "name": ")" + name
                + R"(", "args": {}}, "thoughtSignature": "x"})"};
}

const Strings builtInCalls{
    R"({"type": "shell_call", "id": "1", "call_id": "s", "status": "completed", "environment": null,
        "action": {"commands": ["cat <<END", "git push"], "max_output_length": null, "timeout_ms": null}})",
    R"({"type": "local_shell_call", "id": "2", "call_id": "l", "status": "completed",
        "action": {"type": "exec", "command": ["git", "push"], "env": {}}})",
    R"({"type": "apply_patch_call", "id": "3", "call_id": "p", "status": "completed",
        "operation": {"type": "delete_file", "path": "/srv/a"}})",
    R"({"type": "computer_call", "id": "4", "call_id": "c", "status": "completed", "pending_safety_checks": [],
        "action": {"type": "type", "text": "hi"}})"};

} // namespace

class FilterTest : public Suite {
    Q_OBJECT

    std::unique_ptr<Sandbox> m_box;

    Finished filter(const Strings &items, const Strings &options = {})
    {
        Strings words{"filter", "--allowlist", "workers"};
        words.insert(words.end(), options.begin(), options.end());
        return m_box->run(words, "[\n" + joined(items, ",\n") + "\n]");
    }

private Q_SLOTS:
    void init() override
    {
        Suite::init();
        m_box = std::make_unique<Sandbox>();
        QCOMPARE(m_box->run({"allowlist", "create", "workers", "read", "--message", "no {name}"}).status, 0);
    }

    void allowedCallsComeBackUnchangedAndInOrder()
    {
        Strings items{R"({"type": "text", "text": "read"})", R"({"text": "hi"})", R"("plain")"};
        for (std::size_t i = 0; i < 4; ++i)
            items.insert(items.end(), {callsTo("shell")[i], callsTo("read")[i]});
        const Finished finished = filter(items, {"--agent", "w1"});
        QCOMPARE(finished.status, 0);
        COMPARE_TEXT(finished.out, '[' + joined(callsTo("read"), ",") + "]\n");
        QCOMPARE(m_box->search().size(), 4);
        QCOMPARE(m_box->search("tool:shell agent:w1 allowlist:workers source:filter status:denied").size(),
                 4);
        const json::Value denied = m_box->run({"allowlist", "denied", "--json"}).jsonLines().at(0);
        QVERIFY(denied["tool"].text() == "shell" && denied["count"].integer() == 4);
    }

    void errorResultsHaveEachProvidersShape()
    {
        QVERIFY(parsed(filter(callsTo("shell"), {"--with-errors"}).out)
                == parsed(R"({"allowed": [], "errors": [
            {"type": "tool_result", "tool_use_id": "a", "content": "no shell", "is_error": true},
            {"role": "tool", "tool_call_id": "b", "content": "no shell"},
            {"type": "function_call_output", "call_id": "c", "output": "no shell"},
            {"functionResponse": {"name": "shell", "response": {"error": "no shell"}, "id": "d"}}]})"));
    }

    void aCallWithoutOneReadableNameIsRefused()
    {
        const Strings doubtful{
            R"({"type": "tool_use", "input": {}})",
            R"({"type": "tool_use", "name": 7})",
            R"({"type": "function", "function": {}})",
            R"({"type": "function", "name": "read", "function": {"name": "shell"}})",
            R"({"type": "tool_use", "name": "read", "functionCall": {"name": "shell"}})",
            R"({"type": "tool_use", "name": "shell", "name": "read"})",
            R"({"type": "local_shell_call", "call_id": "x"})",
            R"({"type": "tool_use", "name": "read", "input": {"n": 9}, "arguments": {"n": 1}})",
            R"({"type": "tool_use", "name": "read", "tool_calls": [{"function": {"name": "shell"}}]})"};
        const Finished finished = filter(doubtful);
        QCOMPARE(finished.status, 0);
        COMPARE_TEXT(finished.out, "[]\n");
        QCOMPARE(m_box->search("status:denied").size(), doubtful.size());
    }

    void openAisOwnToolsAreJudgedByWhatTheyDo()
    {
        m_box->run({"allowlist", "add", "workers", "shell", "local_shell", "apply_patch", "computer"});
        COMPARE_TEXT(filter(builtInCalls).out, '[' + joined(builtInCalls, ",") + "]\n");
        m_box->importPolicies(R"({"name": "careful", "action": "deny",
            "when": [{"argument": "@effect", "operator": "in", "value": ["publish", "file.delete"]}]})");
        COMPARE_TEXT(filter(builtInCalls).out, '[' + builtInCalls.back() + "]\n");
        QCOMPARE(m_box->search("policy:careful effect:publish").size(), 2);
        QCOMPARE(m_box->search("policy:careful effect:file.delete path:/srv/a").size(), 1);
    }

    void callsAndErrorsFitOpenAisOwnTypes()
    {
        const json::Value errors = parsed(filter(builtInCalls, {"--with-errors"}).out)["errors"];
        QCOMPARE(errors.items().size(), 4);
        COMPARE_TEXT(errors.items()[0]["output"].items()[1]["stderr"].text(), "no shell");
        m_box->write("check.ts",
                     "import type {ResponseInputItem, ResponseOutputItem} from '" TOOLWARDEN_NODE_MODULES
                     "/openai/resources/responses/responses';\nconst calls: ResponseOutputItem[] = ["
                         + joined(builtInCalls, ",")
                         + "];\nconst errors: ResponseInputItem[] = " + json::write(errors));
        const Finished checked = m_box->shell(
            TOOLWARDEN_NODE_MODULES
            "/.bin/tsc --noEmit --strict --skipLibCheck --target es2022 --module nodenext check.ts");
        QVERIFY2(checked.status == 0, checked.out.c_str());
    }

    void aNamespaceIsTheCallsTarget()
    {
        const auto in = [](const std::string &space) {
            return R"({"type": "function_call", "call_id": "c", "namespace": ")" + space
                   + R"(", "name": "find", "arguments": "{}"})";
        };
        m_box->run({"allowlist", "add", "workers", "crm/find", "docs/find"});
        COMPARE_TEXT(filter({in("crm"), in("billing"), in("mcp__docs__"), in("mcp__mail")}).out,
                     '[' + in("crm") + ',' + in("mcp__docs__") + "]\n");
        QCOMPARE(m_box->search("target:billing OR tag:mcp:mail").size(), 2);
    }

    void aKindThatIsNotKnownIsRefusedAloud()
    {
        const Strings unknown{
            R"({"type": "teleport_call", "call_id": "t", "name": "read"})",
            R"({"type": "mcp_approval_request", "id": "m", "name": "read", "arguments": "{}"})",
            R"({"type": "tool-call", "toolCallId": "v", "toolName": "read"})",
            R"({"toolUse": {"name": "read"}})",
            R"({"role": "assistant", "content": [{"type": "toolCall", "name": "read"}]})",
            R"({"type": "shell_call", "name": "read", "action": {"commands": ["ls"]}})"};
        Strings items{R"({"type": "web_search_call", "id": "w"})", R"({"type": "reasoning"})",
                      R"({"type": "server_tool_use", "name": "web_search", "input": {}})",
                      R"({"type": "function_call_output", "call_id": "c", "output": ""})"};
        items.insert(items.end(), unknown.begin(), unknown.end());
        const json::Value answer = parsed(filter(items, {"--with-errors"}).out);
        QVERIFY(answer["allowed"].items().empty());
        QCOMPARE(answer["errors"].items().size(), unknown.size());
        VERIFY_HAS(json::write(answer["errors"].items()[0]),
                   "teleport_call\\\" is a kind of call that is not known");
        QCOMPARE(m_box->search("status:denied").size(), unknown.size());
    }

    void aMessageStandsForTheCallsInIt()
    {
        const Finished finished = filter(
            {R"({"role": "assistant", "content": [)" + callsTo("read")[0] + ',' + callsTo("shell")[0] + "]}",
             R"({"role": "assistant", "tool_calls": [)" + callsTo("read")[1] + "]}"});
        QVERIFY(parsed(finished.out) == parsed('[' + callsTo("read")[0] + ',' + callsTo("read")[1] + ']'));
        QCOMPARE(m_box->search("tool:shell").size(), 1);
    }

    void aWholeResponseStandsForItsCalls()
    {
        const Strings calls = callsTo("read");
        QVERIFY(parsed(filter({R"({"choices": [{"message": {"tool_calls": [)" + calls[1] + "]}}]}",
                               R"({"output": [)" + calls[2] + "]}",
                               R"({"candidates": [{"content": {"parts": [)" + calls[3] + "]}}]}"})
                           .out)
                == parsed('[' + joined(std::span(calls).subspan(1), ",") + ']'));
    }

    void policiesStillApply()
    {
        m_box->importPolicies(
            R"({"name": "small", "action": "allow", "constraints": {"n": {"operator": ">", "value": 1.75}}})");
        COMPARE_TEXT(filter(callsTo("read")).out, '[' + callsTo("read")[1] + "]\n");
    }

    void badInputIsAnErrorWithNoOutput()
    {
        for (const Finished &finished :
             {m_box->run({"filter", "--allowlist", "workers"}, "{}"),
              m_box->run({"filter", "--allowlist", "absent"}, "[]"), filter({"{"})}) {
            QCOMPARE(finished.status, 2);
            COMPARE_TEXT(finished.out, "");
        }
    }

    void listsAreManagedFromTheCommandLine()
    {
        QCOMPARE(m_box
                     ->shell("set -e; toolwarden allowlist add workers a b a; toolwarden allowlist remove "
                             "workers read; toolwarden allowlist assign workers --agent w --tag t; "
                             "toolwarden allowlist unassign workers --tag t")
                     .status,
                 0);
        QVERIFY(
            m_box->run({"allowlist", "list", "--json"}).jsonLines().at(0)
            == parsed(
                R"({"name": "workers", "tools": ["a", "b"], "deny_message": "no {name}", "agents": ["w"], "caller_tags": []})"));
        VERIFY_HAS(m_box->run({"allowlist", "remove", "workers", "typo"}).err, "does not have \"typo\"");
        COMPARE_TEXT(m_box->run({"exec", "--agent", "w", "--", "true"}).err,
                     "toolwarden: denied by allowlist \"workers\": no exec\n");
        QCOMPARE(m_box->shell("toolwarden allowlist delete workers && toolwarden exec --agent w true").status,
                 0);
    }
};

TW_SUITE(FilterTest);

} // namespace tw::test

#include "filtertest.moc"
