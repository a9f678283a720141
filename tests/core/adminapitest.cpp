#include "core/json/write.h"
#include "core/json/yaml.h"
#include "core/platform/textreader.h"
#include "core/service/service.h"
#include "tests/support/served.h"

#include <set>

namespace tw::test {
namespace {

std::string policyBody(const std::string &name, const std::string &more = R"("action": "allow")")
{
    return R"({"name": ")" + name + R"(", "caller_tags": ["Ops"], "target_tags": [], )" + more + '}';
}

} // namespace

class AdminApiTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void policiesAreCreatedListedReplacedAndDeleted()
    {
        Sandbox box;
        const Served served(box);
        const Headers admin = served.asAdmin();
        COMPARE_TEXT(served.get("admin/policies", admin).body, R"({"policies":[],"total":0})");
        const Reply created = served.post(
            "admin/policies",
            "\xEF\xBB\xBF" + policyBody("a", R"("action": "deny", "enabled": false, "description": "why",
                "priority": 5, "constraints": {"n": {"operator": "<", "value": 3}})"),
            admin);
        QCOMPARE(created.status, 201);
        COMPARE_TEXT(json::write(created.json()["allow_functions"]), "[]");
        QVERIFY(parseTimestamp(created.json()["created_at"].text()));
        served.post("admin/policies", policyBody("b"), admin);
        served.post("admin/policies", policyBody("c", R"("action": "allow", "priority": 1)"), admin);
        COMPARE_TEXT(served.get("admin/policies/1", admin).body, created.body);

        QCOMPARE(served.call("PUT", "admin/policies/1", policyBody("a"), admin).status, 200);
        const Policy replaced = must(requireByName(box.rules().policies, "a")).rule;
        QVERIFY(replaced
                == (Policy{.name = "a", .description = "why", .callerTags = {"Ops"}, .enabled = false}));
        std::string order;
        for (const json::Value listing = served.get("admin/policies", admin).json();
             const auto &policy : listing["policies"].items())
            order += policy["name"].text();
        COMPARE_TEXT(order, "cab");

        COMPARE_TEXT(served.call("DELETE", "admin/policies/1", "", admin).body,
                     R"({"success":true,"message":"Access policy deleted"})");
        QCOMPARE(box.search("kind:admin source:api agent:admin").size(), 5);
    }

    void mistakesGetTheirOwnStatus()
    {
        Sandbox box;
        const Served served(box);
        served.post("admin/policies", policyBody("a"), served.asAdmin());
        served.post("admin/policies", policyBody("b"), served.asAdmin());
        const std::string deep =
            R"("action": "allow", "priority": )" + std::string(5000, '[') + std::string(5000, ']');
        for (const auto &[method, route, body, outcome, words] : std::vector<std::array<std::string, 5>>{
                 {"POST", "", policyBody("a"), "409 create_failed", "already exists"},
                 {"PUT", "/2", policyBody("a"), "409 update_failed", "already exists"},
                 {"POST", "", policyBody("c", R"("action": "Allow")"), "400 invalid_action", "lower case"},
                 {"POST", "", policyBody("c", R"("action": "allow", "prio": 1)"), "400 invalid_request",
                  "prio"},
                 {"POST", "", policyBody("c", R"("action": "allow", "action": "deny")"),
                  "400 invalid_request", "action"},
                 {"POST", "",
                  policyBody("c",
                             R"("action": "allow", "constraints": {"n": {"operator": "~", "value": 1}})"),
                  "400 invalid_request", "operator"},
                 {"POST", "", policyBody("c", deep), "400 invalid_request", "256"},
                 {"POST", "", R"({"name": "c", "action": "allow", "target_tags": []})", "400 invalid_request",
                  "caller_tags"},
                 {"POST", "", "{\xFF", "400 invalid_request", "the body"},
                 {"GET", "/x", "", "400 invalid_id", "x"},
                 {"GET", "/9", "", "404 not_found", "9"},
                 {"PUT", "/9", policyBody("c"), "404 not_found", "9"},
                 {"DELETE", "/9", "", "404 not_found", "9"},
                 {"PATCH", "/1", "", "405 method_not_allowed", "GET, PUT, DELETE"},
                 {"GET", "/1/x", "", "404 not_found", "no route"}}) {
            const Reply reply = served.call(method, "admin/policies" + route, body, served.asAdmin());
            COMPARE_TEXT(reply.outcome(), outcome);
            VERIFY_HAS(reply.json()["message"].text(), words);
        }
        QCOMPARE(box.rules().policies.size(), 2);
    }

    void proposedTagsCountOnlyOnceApproved()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        box.run({"config", "set", "unmatched", "deny"});
        const Served served(box);
        const Headers admin = served.asAdmin();
        const Headers bot = served.addAgent("bot", "");
        const auto decision = [&] {
            return served
                .post("check", R"({"function": "pay", "target_tags": ["treasury"], "input": {"amount": 1}})",
                      bot)
                .body;
        };
        const std::string registration =
            R"({"id": "bot", "base_url": "http://127.0.0.1:1", "proposed_tags": ["payments"], "version": "1",
                "skills": [{"id": "tidy", "tags": ["Extra"]}]})";
        const Reply registered = served.post("nodes/register", registration, bot);
        QCOMPARE(registered.status, 201);
        COMPARE_TEXT(json::write(registered.json()["pending_tags"]), R"(["payments","Extra"])");
        VERIFY_HAS(decision(), "no policy matches");
        COMPARE_TEXT(served.get("admin/tags", admin).body, R"({"tags":["extra","payments"],"total":2})");
        VERIFY_HAS(served.get("admin/agents/pending", admin).body, R"("status":"pending_approval")");

        const std::string approve = "admin/agents/bot/approve-tags";
        COMPARE_TEXT(served.post(approve, "{}", admin).outcome(), "400 invalid_request");
        VERIFY_HAS(
            served.post(approve, R"({"approved_tags": ["payments"], "skill_tags": {"tidy": ["x"]}})", admin)
                .body,
            R"("approved_tags":["payments","x"])");
        VERIFY_HAS(decision(), R"("decision":"allow")");
        COMPARE_TEXT(served.post(approve, R"({"approved_tags": []})", admin).outcome(),
                     "409 not_pending_approval");
        COMPARE_TEXT(served.post("admin/agents/bot/reject-tags", "", admin).outcome(),
                     "409 not_pending_approval");
        COMPARE_TEXT(served.post("admin/agents/nobody/revoke-tags", "", admin).outcome(), "404 not_found");
        served.post("nodes/register", registration, bot);
        QCOMPARE(served.get("admin/agents/approved", admin).json()["total"].integer(), 1);

        QCOMPARE(served.post("admin/agents/bot/revoke-tags", R"({"reason": "leaked"})", admin).status, 200);
        COMPARE_TEXT(served.post("admin/agents/bot/revoke-tags", "", admin).outcome(), "409 already_revoked");
        served.post("nodes/register", registration, bot);
        QCOMPARE(served.post("nodes/bot/heartbeat", R"({"status": "ready"})", bot).status, 200);
        VERIFY_HAS(served.get("nodes/bot", bot).body, "pending_approval");
        QCOMPARE(box.search("kind:admin tool:agent.revoke leaked").size(), 1);
        QVERIFY(box.run({"agent", "list", "--json"}).jsonLines().at(0)["last_seen"].isString());
    }

    void losingItsTagsDoesNotFreeAnAgentFromADeny()
    {
        Sandbox box;
        box.run({"agent", "add", "sam", "--tags", "intern"});
        box.run({"agent", "revoke", "sam"});
        VERIFY_HAS(box.run({"exec", "--agent", "sam", "true"}).err, R"(the agent "sam" is revoked)");
        VERIFY_HAS(box.run({"agent", "add", "sam", "--tags", "x"}).err, "approve it");
        box.run({"agent", "reject", "sam"});
        QCOMPARE(box.run({"exec", "--agent", "sam", "true"}).status, 126);
        box.run({"agent", "approve", "sam"});
        QCOMPARE(box.rules().agents.at(0).approvedTags, Strings{"intern"});
        QCOMPARE(box.run({"exec", "--agent", "sam", "true"}).status, 0);
    }

    void withoutAuthenticationTagsCountAtOnce()
    {
        Sandbox box;
        const Served served(box, {"--no-auth"});
        COMPARE_TEXT(served.post("nodes/bot/heartbeat", "", {}).outcome(), "404 node not found");
        VERIFY_LACKS(served.post("nodes", R"({"id": "bot", "proposed_tags": ["a"]})", {}).body, "pending");
        QCOMPARE(box.rules().agents.at(0).approvedTags, Strings{"a"});
        COMPARE_TEXT(served.post("nodes", R"({"id": "bot", "base_url": "ftp://x"})", {}).outcome(),
                     "400 invalid_request");
    }

    /// The description's security entries say who may use each route, and the service must agree.
    void openApiFileAgreesWithTheRoutes()
    {
        Sandbox box;
        const auto running = must(service::Service::start(box.folder(), {.port = 0}));
        std::set<std::string> served;
        for (const service::Route &route : running->routes())
            served.insert(lowered(route.method) + ' ' + route.path + ' ' + std::to_string(int(route.access)));

        const json::Value file =
            must(json::parseYaml(must(readTextFile(TOOLWARDEN_SOURCE_DIR "/docs/openapi.yaml", 1 << 20))));
        std::set<std::string> described;
        for (const json::Member &path : file["paths"].members()) {
            for (const json::Member &method : path.value.members()) {
                const std::string security = json::write(method.value["security"]);
                const char *access = security == "[]"                   ? " 0"
                                     : security == "null"               ? " 1"
                                     : contains(security, "machineKey") ? " 3"
                                                                        : " 2";
                if (method.key != "parameters")
                    described.insert(method.key + ' ' + path.key + access);
            }
        }
        COMPARE_TEXT(joined(described, "\n"), joined(served, "\n"));

        const Served other(box);
        const Headers agent = other.addAgent("bot", "");
        for (const service::Route &route : running->routes()) {
            if (route.access == service::Access::Anyone || route.access == service::Access::Machine)
                continue;
            const bool forAdmin = route.access == service::Access::Admin;
            for (const Headers &headers : {Headers(),
                                           forAdmin ? agent : other.asAdmin(),
                                           {{"Authorization", "Bearer " + other.asAdmin().front().value}}})
                COMPARE_TEXT(other.call(route.method, route.path.substr(8), "{}", headers).outcome(),
                             forAdmin ? "403 forbidden" : "401 unauthorized");
        }
    }

    void webPagesAreTurnedAway()
    {
        Sandbox box;
        const Served served(box, {"--no-auth"});
        for (const http::Header &header : Headers{{"Host", "rebound.example"},
                                                  {"Host", "127.0.0.1.example:8080"},
                                                  {"Origin", "http://localhost:3000"},
                                                  {"Origin", "null"},
                                                  {"Sec-Fetch-Site", "cross-site"}})
            COMPARE_TEXT(served.post("admin/policies", policyBody("a"), {header}).outcome(), "403 forbidden");
        QCOMPARE(served.get("health", {{"Host", "[::1]:1"}, {"Origin", "http://[::1]:1"}}).status, 200);
        QVERIFY(box.rules().policies.empty());
    }

    void onlyLoopbackGoesWithoutTls()
    {
        Sandbox box;
        VERIFY_HAS(box.run({"serve", "--host", "0.0.0.0"}).err, "needs TLS");
        VERIFY_HAS(box.run({"serve", "--host", "0.0.0.0", "--no-auth"}).err, "only on loopback");
        QCOMPARE(
            box.shell(
                   "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
                   "-out cert.pem -subj /CN=warden.test -addext subjectAltName=DNS:warden.test,IP:127.0.0.1")
                .status,
            0);
        VERIFY_HAS(box.run({"serve", "--cert", "cert.pem"}).err, "holds no unencrypted");
        const Served served(box, {"--cert", "cert.pem", "--key", "key.pem"});
        const std::string curl = "curl -s --cacert cert.pem " + served.url() + "/health -H Host:";
        VERIFY_HAS(box.shell(curl + "warden.test").out, "healthy");
        VERIFY_HAS(box.shell(curl + "other.test").out, "forbidden");
        VERIFY_HAS(box.run({"serve", "--port", std::to_string(served.port())}).err, "already in use");

        COMPARE_TEXT(box.shell("stat -c %a store/admin-token").out, "600\n");
        box.write("store/admin-token", "\n");
        VERIFY_HAS(box.run({"serve", "--port", "0"}).err, "is empty");
    }

    void exportForAgentFieldRefusesWhatItWouldMisread()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        const Strings command{"policy", "export", "--format", "agentfield"};
        VERIFY_LACKS(box.run(command).out, "enabled");
        QCOMPARE(parsed(box.run(command).out)["total"].integer(), 2);
        box.importPolicies(R"([{"name": "off", "action": "allow", "enabled": false},
            {"name": "middle", "action": "deny", "allow_functions": ["a*z"]},
            {"name": "huge", "action": "allow", "constraints": {"n": {"operator": "==", "value": 9007199254740993}}}])");
        const Finished refused = box.run(command);
        QVERIFY(refused.status == 2 && refused.out.empty());
        for (const char *name : {R"("off")", R"("middle")", R"("huge")"})
            VERIFY_HAS(refused.err, name);
    }
};

TW_SUITE(AdminApiTest);

} // namespace tw::test

#include "adminapitest.moc"
