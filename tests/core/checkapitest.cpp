#include "core/store/sql/database.h"
#include "core/store/trail/opencalls.h"
#include "core/store/trail/verifier.h"
#include "tests/support/served.h"

#include <list>
#include <set>

namespace tw::test {

class CheckApiTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void theKeyAloneSaysWhoIsCalling()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        const Served served(box);
        served.addAgent("vault", "treasury");
        served.addAgent("payer", "payments");
        const std::string key = served.addAgent("reporter", "reporting").front().value;
        const Reply reply = served.post("check",
                                        R"({"function": "pay", "input": {"amount": 1, "note": ")" + key
                                            + R"("}, "caller": "payer",
                "caller_tags": ["payments"], "target": "Vault ", "target_tags": ["harmless", "shell"]})",
                                        {{"Authorization", "bearer " + key}, {"X-Caller-Agent-ID", "payer"}});
        VERIFY_HAS(reply.body, R"("decision":"deny","matched":true,"policy":"No reporting access")");
        const Entry entry = box.search().at(0);
        QCOMPARE(reply.json()["id"].integer(), number(entry.id));
        QVERIFY(entry.caller == "reporter");
        COMPARE_TEXT(entry.targetTags->text, R"(["shell","treasury"])");
        COMPARE_TEXT(box.shell("cat store/toolwarden.db* | grep -c " + key).out, "0\n");

        const Headers old{{"X-API-Key", key}};
        COMPARE_TEXT(served.post("nodes/register", R"({"id": "payer"})", old).outcome(), "403 forbidden");
        COMPARE_TEXT(served.post("nodes/payer/heartbeat", "", old).outcome(), "403 forbidden");
        box.run({"agent", "key", "reporter"});
        COMPARE_TEXT(served.post("check", R"({"function": "f"})", old).outcome(), "401 unauthorized");
    }

    void withoutAuthenticationTheRequestIsTrusted()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        const Served served(box, {"--no-auth"});
        served.addAgent("reporter", "reporting");
        const std::string call = R"({"function": "f", "target_tags": ["treasury"])";
        VERIFY_HAS(served.post("check", call + "}", {}).body, R"("proceed":true)");
        VERIFY_HAS(served.post("check", call + "}", {{"X-Caller-Agent-ID", "reporter"}}).body,
                   R"("proceed":false)");
        box.run({"config", "set", "mode", "observe"});
        const json::Value observed =
            served.post("check", call + R"(, "caller_tags": ["reporting"]})", {}).json();
        QVERIFY(observed["decision"] == "deny" && observed["proceed"].isTrue());
        COMPARE_TEXT(served.post("check", call + R"(, "function": "g"})", {}).outcome(),
                     "400 invalid_request");
    }

    void onlyTheCallerFinishesItsCallAndOnlyOnce()
    {
        Sandbox box;
        const Served served(box);
        const Headers mine = served.addAgent("mine", "");
        const Headers theirs = served.addAgent("theirs", "");
        const std::string route =
            "calls/" + served.post("check", R"({"function": "f"})", mine).json()["id"].number()->text
            + "/result";
        QCOMPARE(box.search("status:running").size(), 1);
        must(OpenCalls(box.store()).closeAbandoned(now() + OpenCalls::timeout));
        QCOMPARE(box.search("status:no_result").size(), 1);

        const std::string outcome =
            R"({"result": {"password": "hunter2"}, "exit_code": 3, "duration_ms": 7})";
        COMPARE_TEXT(served.post(route, outcome, theirs).outcome(), "403 forbidden");
        COMPARE_TEXT(served.post(route, R"({"status": "denied"})", mine).outcome(), "400 invalid_request");
        COMPARE_TEXT(served.post(route, outcome, mine).outcome(), "200");
        COMPARE_TEXT(served.post(route, "{}", mine).outcome(), "409 already_finished");
        COMPARE_TEXT(served.post("calls/999/result", "{}", mine).outcome(), "404 not_found");
        COMPARE_TEXT(box.search("status:error exit:3").at(0).result->text, R"({"password":"[REDACTED]"})");
    }

    void filterAppliesTheNamedOrTheAssignedAllowlist()
    {
        Sandbox box;
        box.run({"allowlist", "create", "read only", "read"});
        const Served served(box);
        const Headers bot = served.addAgent("bot", "");
        const std::string allowed = R"({"type": "tool_use", "id": "a", "name": "read", "input": {}})";
        const std::string calls =
            '[' + allowed + R"(, {"type": "tool_use", "id": "b", "name": "write", "input": {}}])";
        COMPARE_TEXT(served.post("filter?allowlist=read+only", calls, bot).body, '[' + allowed + ']');
        COMPARE_TEXT(served.post("filter?allowlist=none", calls, bot).outcome(), "404 not_found");
        COMPARE_TEXT(served.post("filter?allow_list=x", calls, bot).outcome(), "400 invalid_request");
        box.run({"allowlist", "assign", "read only", "--agent", "bot"});
        QCOMPARE(served.post("filter?with_errors=true", calls, bot).json()["errors"].items().size(), 1);
        QCOMPARE(box.search("agent:bot tool:write status:denied").size(), 2);
    }

    void killingTheServiceLosesNoAnsweredCall()
    {
        Sandbox box;
        std::set<std::string> answered;
        for (int round = 0; round < 3; ++round) {
            const Served served(box, {"--no-auth"});
            std::list<Client> clients;
            for (int i = 0; i < 16; ++i) {
                Client &client = clients.emplace_back(served.port());
                for (int call = 0; call < 200; ++call)
                    client.send("POST", "/api/v1/check",
                                R"({"function": "f)" + std::to_string(round * 10'000 + i * 200 + call)
                                    + "\"}");
            }
            for (int call = 0; call < 200; ++call) {
                if (call == 5 + 10 * round)
                    served.process().kill();
                for (int i = 0; Client & client : clients) {
                    if (client.receive().status == 200)
                        answered.insert('f' + std::to_string(round * 10'000 + i * 200 + call));
                    ++i;
                }
            }
            served.process().waitForFinished();
        }
        QVERIFY(answered.size() >= 720);
        for (const Entry &entry : box.search())
            answered.erase(entry.function);
        COMPARE_TEXT(joined(answered, " "), "");
        QVERIFY(!must(verifyTrail(box.store())).firstBreak);
    }

    void aCallThatCannotBeRecordedIsDeniedWithoutItsNeighbours()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        must(databaseOf(box.store())
                 .execute("CREATE TRIGGER jam BEFORE INSERT ON records WHEN (SELECT "
                          "function FROM entries WHERE id = NEW.entry) = 'bad' "
                          "BEGIN SELECT RAISE(ABORT, 'jammed'); END"));
        const Served served(box, {"--no-auth"});
        std::list<Client> clients;
        for (int i = 0; i < 20; ++i)
            clients.emplace_back(served.port());
        for (int i = 0; Client & client : clients)
            client.send("POST", "/api/v1/check",
                        i++ % 2 == 0 ? R"({"function": "good"})" : R"({"function": "bad"})");
        for (int i = 0; Client & client : clients)
            VERIFY_HAS(client.receive().body,
                       i++ % 2 == 0 ? R"("proceed":true)" : R"("proceed":false,"id":null)");
        QCOMPARE(box.search().size(), 10);
        QVERIFY(!must(verifyTrail(box.store())).firstBreak);
    }

    void thePythonExampleRuns()
    {
        Sandbox box;
        box.run({"policy", "add", "No shell", "--action", "deny", "--caller-tags", "intern", "--target-tags",
                 "shell"});
        const Served served(box);
        const Finished ran =
            box.shell("TOOLWARDEN_URL=" + served.url()
                      + " TOOLWARDEN_KEY=" + served.addAgent("helper", "intern").front().value
                      + " python3 -I '" TOOLWARDEN_SOURCE_DIR "/examples/agentloop/guarded_loop.py'");
        COMPARE_TEXT(ran.out + ran.err,
                     "count_words: 4\nrun_shell was refused: the policy denies this call\n");
        COMPARE_TEXT(box.search("agent:helper status:ok").at(0).result->text, "4");
    }
};

TW_SUITE(CheckApiTest);

} // namespace tw::test

#include "checkapitest.moc"
