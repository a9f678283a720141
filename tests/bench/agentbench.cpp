#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/store/rules/rulestore.h"
#include "tests/bench/bench.h"

#include <QProcess>
#include <QStandardPaths>

#include <filesystem>
#include <iostream>
#include <numeric>
#include <random>

using namespace Qt::StringLiterals;

namespace tw::bench {
namespace {

StoreFolder storeWithPolicies(const std::string &cache)
{
    StoreFolder folder = Corpus{cache, 1'000'000}.copyOfStore();

    Store store = must(Store::open(folder));
    ChangeSet changes;
    std::ranges::transform(makePolicies(100), std::back_inserter(changes.policies), PolicyChange::adding);
    std::ranges::transform(policiesOfRecommendedPacks(), std::back_inserter(changes.policies),
                           PolicyChange::adding);
    must(RuleStore(store).apply(changes, {"bench", "bench"}));
    return folder;
}

double roundTripMs(const QString &program, const QStringList &arguments)
{
    QProcess server;
    server.start(program, arguments);
    int id = 0;
    const double median = medianMs(2001, [&] {
        const QByteArray serial = QByteArray::number(++id);
        server.write(
            R"({"jsonrpc":"2.0","id":)" + serial
            + R"(,"method":"tools/call","params":{"name":"read_text_file","arguments":{"path":"/srv/app/)"
            + serial + ".txt\"}}}\n");
        while (!server.canReadLine()) {
            if (!server.waitForReadyRead())
                abortWith(invalid("the MCP server did not answer").value());
        }
        if (server.readLine().contains("isError"))
            abortWith(invalid("the MCP call was refused").value());
    });
    server.closeWriteChannel();
    server.waitForFinished();
    return median;
}

void benchHook(const StoreFolder &folder)
{
    const std::string event = folder.file("event.json");
    const std::string rule = folder.file("rule.rego");
    must(writeFile(rule, "package tools\nimport rego.v1\nallow if input.tool_name == \"Bash\"\n"));
    const bool hasOpa = !QStandardPaths::findExecutable(u"opa"_s).isEmpty();
    std::vector<double> ours;
    std::vector<double> opa;
    for (int run = 0; run < 101; ++run) {
        must(writeFile(event, hookEvent(run)));
        ours.push_back(
            1000
            * runProgram({TOOLWARDEN_PROGRAM, "--home", folder.path(), "hook", "claude"}, event).seconds);
        opa.push_back(
            hasOpa ? 1000
                         * runProgram({"opa", "eval", "--stdin-input", "--data", rule, "data.tools.allow"},
                                      event)
                               .seconds
                   : 0);
    }
    report("hook, from process start to exit",
           QString::asprintf("%.1f ms   opa eval %.1f ms   ratio %.2f (mark 0.75)", medianOf(ours),
                             medianOf(opa), medianOf(ours) / medianOf(opa)),
           medianOf(ours) <= 0.75 * medianOf(opa));
}

/// The stores take turns, so that they meet the same changes in the machine's speed.
void benchHookByPolicyCount(const std::string &cache, const std::string &kind,
                            std::vector<Policy> (*make)(int))
{
    constexpr std::array counts{10, 1000, 10'000};
    std::vector<StoreFolder> stores;
    stores.reserve(counts.size());
    for (const int count : counts)
        stores.push_back(freshStore(cache + "/policies-" + std::to_string(count), make(count)));
    const std::vector<double> ms = medianHookMs(stores, cache, 101, [](int run) { return hookEvent(run); });
    const double ratio = ms[1] / ms[0];
    report(kind,
           QString::asprintf("%.1f, %.1f and %.1f ms   1,000 against 10: %.2f (mark 1.5)", ms[0], ms[1],
                             ms[2], ratio),
           ratio <= 1.5);
}

} // namespace

std::string callIdOf(std::int64_t serial)
{
    return "toolu_0123456789x" + std::to_string(serial) + 'x';
}

std::string hookEvent(std::int64_t serial, const std::string &command)
{
    return json::write(json::Object{{"hook_event_name", "PreToolUse"},
                                    {"session_id", "s1"},
                                    {"cwd", "/srv/app"},
                                    {"tool_name", "Bash"},
                                    {"tool_input", json::Object{{"command", command}}},
                                    {"tool_use_id", callIdOf(serial)}});
}

std::vector<double> medianHookMs(std::span<const StoreFolder> stores, const std::string &cache, int runs,
                                 const std::function<std::string(int run)> &eventOf)
{
    const std::string event = cache + "/event.json";
    std::vector<std::vector<double>> times(stores.size());
    std::vector<std::size_t> order(stores.size());
    std::iota(order.begin(), order.end(), 0);
    std::mt19937 random(1);
    for (int run = 0; run < runs; ++run) {
        must(writeFile(event, eventOf(run)));
        // A fixed order makes the ratio of two stores' times unsteady.
        std::ranges::shuffle(order, random);
        for (const std::size_t i : order)
            times[i].push_back(
                1000
                * runProgram({TOOLWARDEN_PROGRAM, "--home", stores[i].path(), "hook", "claude"}, event)
                      .seconds);
    }
    std::vector<double> medians(times.size());
    std::ranges::transform(times, medians.begin(), medianOf);
    return medians;
}

StoreFolder freshStore(const std::string &path, const std::vector<Policy> &policies)
{
    std::filesystem::remove_all(path);
    Store store = must(Store::open(StoreFolder(path)));
    ChangeSet changes;
    std::ranges::transform(policies, std::back_inserter(changes.policies), PolicyChange::adding);
    must(RuleStore(store).apply(changes, {"bench", "bench"}));
    return store.folder();
}

void benchHookStart(const std::string &cache)
{
    heading("A hook with 10, 1,000 and 10,000 policies, from process start to exit: medians of 101");
    benchHookByPolicyCount(cache, "on tags and functions", makePolicies);
    benchHookByPolicyCount(cache, "on commands and paths", makeConditionPolicies);
}

void answerMcpCalls()
{
    for (std::string line; std::getline(std::cin, line);)
        std::cout << line.substr(0, line.find(R"("method")"))
                  << R"("result":{"content":[{"type":"text","text":")" << std::string(400, 'x') << "\"}]}}"
                  << std::endl;
}

void benchAgents(const std::string &cache)
{
    heading("Medians with 100 policies, all starter packs and 1,000,000 calls stored, each decision durable");
    const StoreFolder folder = storeWithPolicies(cache);
    benchHook(folder);

    const QString self = toQString(std::filesystem::read_symlink("/proc/self/exe").string());
    const double direct = roundTripMs(self, {u"--mcp-server"_s});
    const double proxied = roundTripMs(QStringLiteral(TOOLWARDEN_PROGRAM),
                                       {u"--home"_s, toQString(folder.path()), u"mcp"_s, u"--name=fs"_s,
                                        u"--agent=claude"_s, u"--"_s, self, u"--mcp-server"_s});
    report("MCP call, added by the proxy",
           QString::asprintf("%.2f ms (mark 1)   direct %.2f ms", proxied - direct, direct),
           proxied - direct < 1);
}

} // namespace tw::bench
