#include "core/store/state/approvalstore.h"
#include "tests/support/attended.h"
#include "tests/support/served.h"

#include <toolwarden/toolwarden.h>

#include <future>

namespace tw::test {
namespace {

const char *const deployEvent = R"({"tool_name": "deploy", "tool_input": {}, "session_id": "s"})";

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

    void anAsyncSubmitIsAnsweredAtOnceAndItsExecutionHeld()
    {
        for (const bool allows : {true, false}) {
            Attended approver;
            const Peer peer(approver.box);
            std::optional<Served> served(std::in_place, approver.box);
            const Headers key = served->addAgent("bot", "ops");
            const Headers target = served->addAgent("ops", "ops", peer.url());
            const Reply queued = served->post("execute/async/ops.deploy", R"({"input": {}})", key);
            QCOMPARE(queued.status, 202);
            const std::string route = "executions/" + std::string(queued.json()["execution_id"].text());
            QCOMPARE(served->post(route + "/status", R"({"status": "succeeded"})", target).status, 404);
            // Long enough for the service to find that the submit's connection has closed.
            QTest::qWait(200);
            QVERIFY(served->get(route, key).json()["status"] == "queued" && peer.requests().empty());

            QCOMPARE(approver.answer(allows), 0);
            QTRY_VERIFY(served->get(route, key).json()["run_id"] == queued.json()["run_id"]
                        && served->get(route, key).json()["status"] == (allows ? "succeeded" : "failed"));
            VERIFY_HAS(served->get(route, key).body, allows ? "deploy" : "not today");
            QCOMPARE(peer.requests().size(), allows ? 1 : 0);
            QCOMPARE(approver.box.search().size(), 1);
            served.emplace(approver.box);
            VERIFY_HAS(served->get(route, key).body, allows ? "succeeded" : "Access denied");
            COMPARE_TEXT(served->post("execute/async/nobody.deploy", "", key).outcome(),
                         "403 target_resolution_failed");
        }
    }

    void aClientThatHalfClosesGetsItsAnswerAndOneThatGoesWithdraws()
    {
        Attended approver;
        const Served served(approver.box, {"--no-auth"});
        const std::string script = R"(
import socket, sys
body = b'{"function": "deploy"}'
client = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
client.sendall(b"POST /api/v1/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
               + b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /unfinis")
client.shutdown(socket.SHUT_WR)
if sys.argv[2] == "stays":
    sys.stdout.buffer.write(client.makefile("rb").read()))";
        const auto client =
            approver.box.startProgram("python3", {"-c", script, std::to_string(served.port()), "stays"});
        approver.held();
        QTest::qWait(200);
        QCOMPARE(approver.answer(true), 0);
        const std::string answers = finish(*client).out;
        QVERIFY2(matchesWildcard(R"(HTTP/1.1 200 *"proceed":true*HTTP/1.1 200 *healthy*)", answers),
                 answers.c_str());

        finish(*approver.box.startProgram("python3", {"-c", script, std::to_string(served.port()), "goes"}));
        QTRY_COMPARE(approver.box.search("status:denied").size(), 1);
        VERIFY_HAS(*approver.box.search().front().reason, "the caller stopped waiting");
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
