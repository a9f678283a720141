#include "tests/support/served.h"

#include <list>

namespace tw::test {
namespace {

constexpr std::size_t denseBytes = 2 << 20;

std::string dense(const std::string &item)
{
    return '[' + joined(std::vector(denseBytes / (item.size() + 1), item), ",") + ']';
}

/// With 25 times the input, and what the program needs for any.
Finished runCapped(const Sandbox &box, const std::string &command, std::size_t inputBytes = denseBytes)
{
    return box.shell("ulimit -s 1024 -d " + std::to_string((25 * inputBytes + (8 << 20)) >> 10)
                     + "; toolwarden " + command);
}

} // namespace

class MemoryTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("a sanitizer's own memory would be measured");
#endif
    }

    void aDenseCallIsDecidedAndRecorded()
    {
        for (const std::string &item :
             Strings{"1", R"("a")", R"({"a":1})", std::string(50, '[') + std::string(50, ']')}) {
            Sandbox box;
            box.importPolicies(treasuryPolicies);
            box.write("event", R"({"tool_name": "Write", "tool_input": {"data": )" + dense(item) + "}}");
            const Finished hook = runCapped(box, "hook claude <event");
            COMPARE_TEXT(hook.out + hook.err, "");
            QCOMPARE(box.search("decision:allow").size(), 1);
        }
    }

    void aCallPastTheLimitIsRefusedByNameWithoutBeingBuilt()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        box.write("event",
                  R"({"tool_name": "Write", "tool_input": [)" + joined(Strings(17, dense("1")), ",") + "]}");
        VERIFY_HAS(runCapped(box, "hook claude <event", 7 * denseBytes).out,
                   "larger than the limit of 32 MiB");
        QCOMPARE(box.search("tool:Write status:denied").size(), 1);
    }

    void aLargeFileThatIsNoHistoryIsSkipped()
    {
        for (const auto &[allowedFor, cause] :
             {std::pair(denseBytes, "not a history"), {denseBytes / 4, "not enough memory"}}) {
            Sandbox box;
            box.write("histories/a.json", '[' + dense("1") + ']');
            box.write("histories/b.jsonl", callLine(0, "kept"));
            const Finished import = runCapped(box, "audit import histories", allowedFor);
            VERIFY_HAS(import.err, cause);
            QCOMPARE(import.status, 0);
            QCOMPARE(box.search("kept").size(), 1);
        }
    }

    void denseYamlIsRead()
    {
        const Sandbox box;
        box.write("rules.yaml", "policies: [" + dense("1") + ']');
        VERIFY_HAS(runCapped(box, "policy import rules.yaml").err, "policy 1: must be a JSON object");
    }

    void largeRepliesTakeTurnsInTheGateway()
    {
        Sandbox box;
        const Peer treasury(box);
        const Served served(box, {"--no-auth"});
        box.run({"config", "set", "redact", "off"});
        served.addAgent("vault", "", treasury.url());
        std::list<Client> clients;
        constexpr int replies = 60;
        for (int i = 0; i < replies; ++i)
            clients.emplace_back(served.port()).send("POST", "/api/v1/execute/async/vault.large");
        QTRY_COMPARE_WITH_TIMEOUT(box.run({"audit", "search", "--count", "status:ok"}).out,
                                  std::to_string(replies) + '\n', 120'000);
        const std::string peak = box.shell("awk '/VmHWM/ {print $2}' /proc/"
                                           + std::to_string(served.process().processId()) + "/status")
                                     .out;
        // Together the replies are 480 MB.
        QVERIFY2(std::stoi(peak) < 400'000, peak.c_str());
    }
};

TW_SUITE(MemoryTest);

} // namespace tw::test

#include "memorytest.moc"
