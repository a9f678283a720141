#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/store/rules/rulestore.h"
#include "core/store/search/auditsearch.h"
#include "tests/bench/bench.h"

#include <QProcess>
#include <QStandardPaths>
#include <QTcpServer>
#include <QTcpSocket>
#include <QThread>

using namespace Qt::StringLiterals;

namespace tw::bench {
namespace {

struct Load {
    double perSecond = 0;
    double medianMs = 0;
    double p99Ms = 0;
    long long answered = 0;
};

/// Half of the calls are allowed by a policy. `wrapper` is a format for the body around the call.
std::string wrkScript(const std::string &wrapper, const std::string &key)
{
    return R"(local requests, next = {}, 0
init = function()
  for i = 1, 5000 do
    local call = string.format('{"function":"%s","target_tags":["service-%d"],"session":"s1",' ..
      '"input":{"amount":%d,"to":"account-%d"}%%s}', i % 2 == 0 and "transfer" or "put_item", i % 10, i, i)
    requests[i] = wrk.format("POST", nil, {["X-API-Key"] = ")"
           + key + R"("}, )" + wrapper + R"()
  end
end
request = function() next = next % #requests + 1; return requests[next] end
done = function(summary, latency)
  local e = summary.errors
  io.stderr:write(string.format("%f %f %f %d %d", summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000, summary.requests,
    e.connect + e.read + e.write + e.status + e.timeout))
end
)";
}

QString freePort()
{
    QTcpServer probe;
    probe.listen(QHostAddress::LocalHost);
    return QString::number(probe.serverPort());
}

Load loadServer(const QString &program, const QStringList &arguments, const QString &port,
                const QString &route, const std::string &script)
{
    QProcess server;
    server.start(program, arguments);
    for (QTcpSocket probe;
         probe.connectToHost(QHostAddress::LocalHost, port.toUShort()), !probe.waitForConnected();) {
        if (server.waitForFinished(50) || server.state() == QProcess::NotRunning)
            abortWith(invalid(program.toStdString() + " did not start").value());
    }

    QProcess wrk;
    wrk.start(u"wrk"_s, {u"-t1"_s, u"-c32"_s, u"-d5s"_s, u"-s"_s, toQString(script),
                         u"http://127.0.0.1:"_s + port + route});
    wrk.waitForFinished();
    server.terminate();
    server.waitForFinished();
    const QByteArrayList figures = wrk.readAllStandardError().split(' ');
    if (figures.size() != 5 || figures[4] != "0")
        abortWith(invalid("wrk met errors: " + figures.join(' ').toStdString()).value());
    return {figures[0].toDouble(), figures[1].toDouble(), figures[2].toDouble(), figures[3].toLongLong()};
}

Load medianTurn(std::vector<Load> turns)
{
    std::ranges::sort(turns, {}, &Load::perSecond);
    return turns.at(turns.size() / 2);
}

QString describeTurns(const std::vector<Load> &turns)
{
    const Load median = medianTurn(turns);
    const auto [slowest, fastest] = std::ranges::minmax(turns, {}, &Load::perSecond);
    return QString::asprintf("%.0f requests/s (%.0f to %.0f)   median %.1f ms   p99 %.1f ms",
                             median.perSecond, slowest.perSecond, fastest.perSecond, median.medianMs,
                             median.p99Ms);
}

Load loadOpa(const std::string &folder)
{
    std::string rules = "package tools\nimport rego.v1\ndefault allow := false\n";
    for (int service = 0; service < 10; ++service)
        rules += "allow if {\n\"team-1-ops\" in input.caller_tags\n\"service-" + std::to_string(service)
                 + "\" in input.target_tags\ninput.function in {\"transfer\", \"get_balance\"}\n"
                   "input.input.amount < 10000\n}\n";
    must(writeFile(folder + "/tools.rego", rules));
    must(writeFile(
        folder + "/opa.lua",
        wrkScript(R"('{"input":' .. string.format(call, ',"caller_tags":["team-1-ops"]') .. '}')", "")));
    const QString port = freePort();
    return loadServer(u"opa"_s,
                      {u"run"_s, u"--server"_s, u"--addr=127.0.0.1:"_s + port, u"--skip-version-check"_s,
                       u"--log-level=error"_s, toQString(folder + "/tools.rego")},
                      port, u"/v1/data/tools/allow"_s, folder + "/opa.lua");
}

StoreFolder storeForLoad(const std::string &path, const std::vector<Policy> &policies)
{
    StoreFolder folder = freshStore(path, policies);
    Store store = must(Store::open(folder));
    const std::string key = makeKey();
    const Actor actor{"bench", "bench"};
    must(RuleStore(store).apply(AgentEdit::adding("loader", {"team-1-ops"}, ""), actor));
    must(RuleStore(store).apply(AgentEdit::rekeying("loader", key), actor));
    must(writeFile(folder.file("check.lua"), wrkScript("string.format(call, '')", key)));
    return folder;
}

Load loadToolwarden(const StoreFolder &folder)
{
    const QString port = freePort();
    return loadServer(QStringLiteral(TOOLWARDEN_PROGRAM),
                      {u"--home"_s, toQString(folder.path()), u"serve"_s, u"--port"_s, port}, port,
                      u"/api/v1/check"_s, folder.file("check.lua"));
}

} // namespace

void benchServiceWithLookbacks(const std::string &cache)
{
    std::vector<Policy> policies = makePolicies(1000);
    const StoreFolder without = storeForLoad(cache + "/service", policies);
    std::ranges::copy(makeLookbackPolicies(20), std::back_inserter(policies));
    const StoreFolder with = storeForLoad(cache + "/service-lookbacks", policies);
    std::array<std::vector<Load>, 2> turns;
    for (int turn = 0; turn < 3; ++turn) {
        turns[0].push_back(loadToolwarden(without));
        turns[1].push_back(loadToolwarden(with));
    }
    report("the service without them", describeTurns(turns[0]));
    report("with them", describeTurns(turns[1]));
    const double share = medianTurn(turns[1]).perSecond / medianTurn(turns[0]).perSecond;
    report("its share of the rate", QString::asprintf("%.2f (mark 0.5)", share), share >= 0.5);
}

void benchService(const std::string &cache)
{
    heading("POST /api/v1/check under wrk, 32 connections: the median of five turns of 5 s for each server");
    const StoreFolder folder = storeForLoad(cache + "/service", makePolicies(1000));
    Store store = must(Store::open(folder));

    // Taking turns, the two meet the same changes in the machine's speed.
    const bool hasOpa = !QStandardPaths::findExecutable(u"opa"_s).isEmpty();
    std::vector<Load> ourTurns;
    std::vector<Load> peerTurns;
    long long answered = 0;
    for (int turn = 0; turn < 5; ++turn) {
        ourTurns.push_back(loadToolwarden(folder));
        answered += ourTurns.back().answered;
        if (hasOpa)
            peerTurns.push_back(loadOpa(folder.path()));
    }
    const Load ours = medianTurn(ourTurns);
    const std::int64_t stored = must(AuditSearch(store).count({}));
    report("1,000 policies, with a key, durable", describeTurns(ourTurns) + u" (mark 10)"_s, ours.p99Ms < 10);
    report("rows stored, of calls answered", toQString(grouped(stored) + " of " + grouped(answered)),
           stored >= answered);
    if (!hasOpa)
        return report("OPA", u"is not installed, so there is nothing to compare with"_s, false);
    const Load peer = medianTurn(peerTurns);
    report("OPA, 10 rules, recording nothing", describeTurns(peerTurns));
    report("times OPA's rate", QString::asprintf("%.2f (mark 1)", ours.perSecond / peer.perSecond),
           ours.perSecond > peer.perSecond);
}

} // namespace tw::bench
