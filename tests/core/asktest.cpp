#include "core/store/state/approvalstore.h"
#include "tests/support/served.h"

#include <toolwarden/toolwarden.h>

#include <future>

namespace tw::test {
namespace {

const char *const askForDeploys = R"([{"name": "Deploys", "allow_functions": ["deploy"], "action": "ask"},
    {"name": "Echo", "action": "ask", "when": [{"argument": "@command", "operator": "glob", "value": "echo *"}]}])";
const char *const deployEvent = R"({"tool_name": "deploy", "tool_input": {}, "session_id": "s"})";

/// A store that asks, with a person at it.
struct Attended {
    Attended()
    {
        box.importPolicies(askForDeploys);
        presence = must(Presence::open(box.folder().presenceFile()));
        must(presence->attend());
    }

    /// Waits for a call to be held.
    std::string held()
    {
        std::vector<EntryId> ids;
        if (!QTest::qWaitFor([&] { return !(ids = must(ApprovalStore(box.store()).waitingIds())).empty(); }))
            qFatal("no call is waiting");
        return std::to_string(number(ids.front()));
    }

    int answer(bool allows)
    {
        return box
            .run(allows ? Strings{"approvals", "allow", held()}
                        : Strings{"approvals", "deny", held(), "--note", "not today"})
            .status;
    }

    Sandbox box;
    std::optional<Presence> presence;
};

} // namespace

class AskTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void aCommandWaitsAndHoldsUpNoOther()
    {
        Attended approver;
        const auto waiting = approver.box.start({"exec", "echo", "hi"});
        const std::string id = approver.held();
        QCOMPARE(approver.box.run({"exec", "true"}).status, 0);
        VERIFY_HAS(approver.box.run({"approvals", "list"}).out, "echo hi");
        QCOMPARE(approver.answer(true), 0);
        COMPARE_TEXT(finish(*waiting).out, "hi\n");
        const Entry entry = approver.box.search("decision:ask").at(0);
        QVERIFY(entry.status == Status::Ok && entry.answeredBy == Actor::currentUser("cli").name);
        VERIFY_HAS(approver.box.run({"approvals", "deny", id}).err, "not waiting");
        QCOMPARE(approver.box.run({"audit", "verify"}).status, 0);
    }

    void noAnswerMeansDeny()
    {
        Attended approver;
        QCOMPARE(approver.box.run({"config", "set", "ask_timeout", "1"}).status, 0);
        const Finished late = approver.box.run({"exec", "echo", "hi"});
        QVERIFY(late.status == 126 && late.out.empty());
        VERIFY_HAS(late.err, "nobody answered in time");
    }

    void aCallerThatDiesLeavesNoQuestion()
    {
        Attended approver;
        const auto waiting = approver.box.start({"exec", "echo", "hi"});
        approver.held();
        waiting->kill();
        waiting->waitForFinished();
        QVERIFY(must(ApprovalStore(approver.box.store()).waitingIds()).empty());
    }

    void withNobodyWatchingOnlyAPromptThatHoldsIsUsed()
    {
        Sandbox box;
        box.importPolicies(askForDeploys);
        VERIFY_HAS(box.run({"hook", "claude"}, deployEvent).out, R"("permissionDecision":"ask")");
        for (const char *agent : {"codex", "gemini", "cursor", "hermes"})
            VERIFY_HAS(box.run({"hook", agent}, deployEvent).out, "toolwarden approvals");
        QCOMPARE(box.run({"exec", "echo"}).status, 126);
    }

    void theTerminalAnswers()
    {
        Sandbox box;
        box.importPolicies(askForDeploys);
        const auto watcher = box.start({"approvals"});
        std::string said;
        const auto says = [&](const char *words) {
            return (said += watcher->readAllStandardOutput().toStdString()).find(words) != std::string::npos;
        };
        QTRY_VERIFY(says("Watching"));
        const auto waiting = box.start({"exec", "echo", "hi"});
        QTRY_VERIFY(says("s left"));
        watcher->write("n use the script\n");
        watcher->waitForBytesWritten();
        VERIFY_HAS(finish(*waiting).err, "use the script");
        watcher->kill();
        watcher->waitForFinished();
    }

    void filterAndTheProxyWait()
    {
        for (const bool allows : {true, false}) {
            Attended approver;
            approver.box.run({"allowlist", "create", "ops", "deploy"});
            approver.box.write("calls.json",
                               R"([{"type": "tool_use", "id": "t1", "name": "deploy", "input": {}}])");
            const auto filter = approver.box.startProgram(
                "bash", {"-c", "toolwarden filter --allowlist ops < " + approver.box.path("calls.json")});
            QCOMPARE(approver.answer(allows), 0);
            QCOMPARE(asText(finish(*filter).out).contains(u"deploy"), allows);

            const auto proxy =
                approver.box.start({"mcp", "--name", "ops", "--", "tee", approver.box.path("reached")});
            proxy->write(
                R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "deploy"}})"
                "\n");
            QCOMPARE(approver.answer(allows), 0);
            QVERIFY(proxy->waitForReadyRead());
            VERIFY_HAS(finish(*proxy).out, allows ? "tools/call" : "not today");
            QCOMPARE(approver.box.read("reached").empty(), !allows);
        }
    }

    void theLibraryWaits()
    {
        Attended approver;
        const toolwarden::StoreGuard guard("bot", approver.box.folder().path());
        auto result =
            std::async(std::launch::async, [&] { return guard.run("deploy", "{}", [] { return 7; }); });
        QCOMPARE(approver.answer(true), 0);
        QCOMPARE(result.get(), 7);
    }

    void theServiceWaitsAndServesOthers()
    {
        for (const bool allows : {true, false}) {
            Attended approver;
            const Peer peer(approver.box);
            const Served served(approver.box);
            const Headers key = served.addAgent("bot", "ops");
            served.addAgent("ops", "ops", peer.url());
            Client client(served.port());
            client.send("POST", "/api/v1/check", R"({"function": "deploy"})", key);
            approver.held();
            QCOMPARE(served.post("check", R"({"function": "look"})", key).status, 200);
            QCOMPARE(approver.answer(allows), 0);
            QVERIFY(client.receive().json()["proceed"] == json::Value(allows));

            client.send("POST", "/api/v1/execute/ops.deploy", R"({"input": {}})", key);
            QCOMPARE(approver.answer(allows), 0);
            QCOMPARE(client.receive().status, allows ? 200 : 403);
            QCOMPARE(peer.requests().empty(), !allows);
        }
    }
};

TW_SUITE(AskTest);

} // namespace tw::test

#include "asktest.moc"
