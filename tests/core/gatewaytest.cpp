#include "core/json/write.h"
#include "tests/support/served.h"

#include <list>

namespace tw::test {

class GatewayTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void curlPostsPoliciesAndCallsTheTreasury()
    {
        for (const bool noAuth : {false, true}) {
            Sandbox box;
            const Peer treasury(box);
            const Served served(box, noAuth ? Strings{"--no-auth"} : Strings{});
            const auto curl = [&](const std::string &route, const std::string &body, const Headers &headers) {
                Strings words{"-s", "-w", " %{http_code}", served.url() + "/api/v1/" + route, "-d", body};
                for (const auto &[name, value] : headers)
                    words.insert(words.end(), {"-H", joined(Strings{name, value}, ": ")});
                return finish(*box.startProgram("curl", words)).out;
            };
            const auto agent = [&](const std::string &id, const std::string &tags) {
                const Headers key = served.addAgent(id, tags);
                return noAuth ? Headers{{"X-Caller-Agent-ID", id}} : key;
            };
            for (const json::Value policies = parsed(treasuryPolicies);
                 const json::Value &policy : policies.items())
                VERIFY_HAS(curl("admin/policies", json::write(policy), noAuth ? Headers() : served.asAdmin()),
                           "} 201");
            served.addAgent("vault", "treasury", treasury.url());
            const Headers payer = agent("payer", "payments");

            const std::string denied = R"({"error":"access_denied","message":"Access denied by policy"} 403)";
            VERIFY_HAS(curl("execute/vault.pay", R"({"input": {"amount": 5000}})", payer),
                       R"("result":{"did":"pay","with":{"amount":5000}}} 200)");
            COMPARE_TEXT(curl("execute/vault.pay", R"({"input": {"amount": 50000}})", payer), denied);
            COMPARE_TEXT(curl("execute/vault.balance", R"({"input": {}})", agent("reporter", "reporting")),
                         denied);

            QCOMPARE(treasury.requests().size(), 1);
            const json::Value seen = treasury.requests().front();
            QVERIFY(seen["path"] == "/reasoners/pay" && seen["headers"]["X-Caller-DID"] == "payer");
            VERIFY_LACKS(json::write(seen), "twk_");
            const std::vector<Entry> trail = box.search();
            QCOMPARE(trail.size(), 3);
            QVERIFY(trail[0].policy == "No reporting access" && trail[2].status == Status::Ok);
            COMPARE_TEXT(*trail[1].reason, "amount must be < 10000, was 50000");
        }
    }

    void failuresTakeAgentFieldsStatuses()
    {
        Sandbox box;
        Peer treasury(box);
        const Served served(box);
        const Headers bot = served.addAgent("bot", "");
        served.addAgent("vault", "", treasury.url());
        for (const auto &[target, status] : {std::pair("vault.status_422", 422),
                                             {"vault.status_500", 502},
                                             {"vault.moved", 502},
                                             {"vault.garbage", 502},
                                             {"nobody.pay", 403},
                                             {"bot.pay", 403}}) {
            QCOMPARE(served.post(std::string("execute/") + target, "", bot).status, status);
            QCOMPARE(box.search().front().status, Status::Error);
        }
        for (const char *target :
             {"vault", "vault.a.b", "vault.", "vault.pay%20", "vault.x%2Fpay", "vault.pay%3F"})
            QCOMPARE(served.post(std::string("execute/") + target, "", bot).status, 400);
        QCOMPARE(served.post("execute/vault.pay", R"({"input": [1]})", bot).status, 400);
        QCOMPARE(treasury.requests().size(), 4);

        treasury.kill();
        VERIFY_HAS(served.post("execute/vault.pay", "", bot).outcome(), "504 127.0.0.1");
        box.run({"config", "set", "unmatched", "deny"});
        COMPARE_TEXT(served.post("execute/vault.pay", "", bot).outcome(), "403 no_policy_matched");
        box.run({"agent", "revoke", "vault"});
        COMPARE_TEXT(served.post("execute/vault.pay", "", bot).outcome(), "503 agent_pending_approval");
    }

    void anAgentCannotStandForAnothersServer()
    {
        Sandbox box;
        const Peer treasury(box);
        const Served served(box);
        served.addAgent("vault", "treasury", treasury.url());
        const Headers bot = served.addAgent("bot", "");
        const std::string alias =
            "http://localhost" + treasury.url().substr(treasury.url().rfind(':')) + "/x";
        VERIFY_HAS(served.post("nodes", R"({"id": "bot", "base_url": ")" + alias + "\"}", bot).body,
                   "another agent's server");
        COMPARE_TEXT(served.post("execute/bot.pay", "", bot).outcome(), "403 target_resolution_failed");
        QCOMPARE(served.post("execute/vault.pay", R"({"inputs": {"amount": 1}})", bot).status, 400);
        QVERIFY(treasury.requests().empty());
    }

    void aTriggersEnvelopeIsRefused()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        const Peer treasury(box);
        const Served served(box);
        served.addAgent("vault", "treasury", treasury.url());
        const Headers payer = served.addAgent("payer", "payments");
        for (const char *route : {"execute/vault.pay", "execute/async/vault.pay"})
            VERIFY_HAS(served.post(route, R"({"input": {"amount": 1, "event": 50000, "_meta": {}}})", payer)
                           .outcome(),
                       "400 input: must not have both");
        QVERIFY(treasury.requests().empty());
        QCOMPARE(
            served.post("execute/vault.pay", R"({"input": {"amount": 1, "event": "fair"}})", payer).status,
            200);
    }

    void memoryAndNotesSayThatTheyAreNotServed()
    {
        const Sandbox box;
        const Served served(box);
        for (const char *route : {"memory/get", "memory/vector/search", "executions/note"})
            COMPARE_TEXT(served.post(route, "{}", {}).outcome(), "404 not_served");
        for (const char *route : {"memory/events/ws", "executions/exec_1/notes"})
            COMPARE_TEXT(served.get(route, {}).outcome(), "404 not_served");
        COMPARE_TEXT(served.get("memories", {}).outcome(), "404 not_found");
    }

    void slowCallsHoldUpNoOther()
    {
        Sandbox box;
        const Peer treasury(box);
        const Served served(box, {"--no-auth", "--timeout", "3"});
        served.addAgent("vault", "", treasury.url());
        std::list<Client> waiting;
        for (int i = 0; i < 12; ++i)
            waiting.emplace_back(served.port()).send("POST", "/api/v1/execute/vault.slow");
        QTRY_COMPARE(treasury.requests().size(), 12);
        QCOMPARE(served.post("execute/vault.pay", "", {}).status, 200);
        QCOMPARE(box.search("status:running").size(), 12);
        for (Client &client : waiting)
            QCOMPARE(client.receive().status, 504);
        const std::vector<Entry> timedOut = box.search("status:error within");
        QCOMPARE(timedOut.size(), 12);
        for (const Entry &entry : timedOut)
            QCOMPARE_GE(entry.durationMs.value_or(0), 2999);
    }

    void aSyncCallWaitsForTheCallbackOfItsTarget()
    {
        Sandbox box;
        const Peer treasury(box);
        const Served served(box);
        const Headers bot = served.addAgent("bot", "");
        const Headers vault = served.addAgent("vault", "");
        served.post("nodes/register",
                    R"({"id": "vault", "skills": [{"id": "status_202"}], "base_url": ")" + treasury.url()
                        + "\"}",
                    vault);
        QCOMPARE(served.post("execute/vault.unlisted", "", bot).status, 400);

        Client caller(served.port());
        caller.send("POST", "/api/v1/execute/vault.status_202", "{}",
                    {bot.front(), {"X-Run-ID", "r1"}, {"X-Caller-DID", "admin"}});
        QTRY_COMPARE(treasury.requests().size(), 1);
        const json::Value seen = treasury.requests().front();
        QVERIFY(seen["path"] == "/skills/status_202" && seen["headers"]["X-Caller-DID"] == "bot");
        const std::string route =
            "executions/" + std::string(seen["headers"]["X-Execution-ID"].text()) + "/status";
        COMPARE_TEXT(served.post(route, R"({"status": "succeeded", "result": "forged"})", bot).outcome(),
                     "403 forbidden");
        for (const char *body : {R"({"status": "running"})", R"({"status": "succeeded", "result": 7})",
                                 R"({"status": "failed"})"})
            QCOMPARE(served.post(route, body, vault).status, 200);
        const json::Value answer = caller.receive().json();
        QVERIFY(answer["result"] == 7 && answer["run_id"] == "r1");
        QCOMPARE(box.search("status:ok").size(), 1);
    }

    void anAsyncResultOutlivesTheService()
    {
        Sandbox box;
        const Peer treasury(box);
        std::optional<Served> served(std::in_place, box);
        const Headers bot = served->addAgent("bot", "");
        const Headers vault = served->addAgent("vault", "", treasury.url());
        const auto start = [&](const std::string &function) {
            const Reply queued =
                served->post("execute/async/vault." + function, R"({"input": {"password": "p"}})", bot);
            return queued.status == 202 ? "executions/" + std::string(queued.json()["execution_id"].text())
                                        : "";
        };
        const std::string done = start("pay");
        const std::string late = start("status_202");
        QTRY_VERIFY(served->get(done, bot).json()["status"] == "succeeded");
        VERIFY_HAS(served->get(done, bot).body, R"({"password":"p"})");
        VERIFY_HAS(served->get(late, bot).body, "running");
        COMPARE_TEXT(served->get(done, served->addAgent("nosy", "")).outcome(), "403 forbidden");
        COMPARE_TEXT(served->get("executions/exec_1", bot).outcome(), "404 not_found");

        served.emplace(box);
        VERIFY_HAS(served->get(done, bot).json()["status_reason"].text(), "redacted");
        QCOMPARE(served->post(late + "/status", R"({"status": "failed", "error": "no funds"})", vault).status,
                 200);
        COMPARE_TEXT(served->get(late, bot).json()["error"].text(), "no funds");
    }
};

TW_SUITE(GatewayTest);

} // namespace tw::test

#include "gatewaytest.moc"
