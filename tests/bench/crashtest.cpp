#include "core/base/unicode.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/store/search/auditsearch.h"
#include "core/store/trail/fallbacklog.h"
#include "core/store/trail/verifier.h"
#include "tests/bench/bench.h"

#include <QProcess>

#include <filesystem>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <thread>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace tw::bench {
namespace {

/// Several kinds of process share one store, and each is killed at a random moment, again and again.
class CrashTest {
public:
    CrashTest(const std::string &cache, std::int64_t kills)
        : m_history(Corpus{cache, 2000}.transcripts())
        , m_folder(freshStore(cache + "/crash",
                              {{.name = "No shell", .targetTags = {"shell"}, .action = Action::Deny}}))
        , m_wantedKills(kills)
    {
    }

    void run()
    {
        std::vector<std::jthread> threads;
        for (const auto round :
             {&CrashTest::killHook, &CrashTest::killHook, &CrashTest::killProxy, &CrashTest::killBulkJob}) {
            threads.emplace_back([this, round, seed = threads.size()] {
                for (std::mt19937 random(seed); m_kills < m_wantedKills;)
                    (this->*round)(random);
            });
        }
    }

    void check()
    {
        Store store = must(Store::open(m_folder));
        std::set<std::int64_t> lost = m_answered;
        must(AuditSearch(store).eachMatch(must(parseQuery("NOT source:import")), {}, [&](const Entry &entry) {
            lost.erase(parseInteger(valueOf(entry.input)["command"].text()).value_or(0));
            return Result<>();
        }));
        for (const auto &[kind, kills] : m_killsByKind)
            report("kills of " + kind, toQString(grouped(kills)));
        report("answered calls that are lost",
               toQString(grouped(std::ssize(lost)) + " of " + grouped(std::ssize(m_answered))),
               lost.empty() && !m_answered.empty());
        report("calls that fell back",
               toQString(grouped(FallbackLog(m_folder).summary().value_or(FallbackSummary()).calls)),
               FallbackLog(m_folder).size() == 0);
        const Verification outcome = must(verifyTrail(store));
        report("the chain", toQString(outcome.describe()), outcome.isSound());
    }

private:
    void start(QProcess &process, const QStringList &arguments) const
    {
        process.start(QStringLiteral(TOOLWARDEN_PROGRAM),
                      QStringList{u"--home"_s, toQString(m_folder.path())} + arguments);
        process.waitForStarted();
    }

    /// A process that had already ended does not count.
    bool kill(QProcess &process, const std::string &kind)
    {
        process.kill();
        process.waitForFinished();
        const bool wasAlive = process.exitStatus() == QProcess::CrashExit;
        const std::scoped_lock lock(m_mutex);
        m_kills += wasAlive ? 1 : 0;
        m_killsByKind[kind] += wasAlive ? 1 : 0;
        return wasAlive;
    }

    void noteAnswered(std::int64_t serial)
    {
        const std::scoped_lock lock(m_mutex);
        m_answered.insert(serial);
    }

    void killHook(std::mt19937 &random)
    {
        const std::int64_t serial = ++m_serial;
        QProcess hook;
        start(hook, {u"hook"_s, u"claude"_s});
        hook.write(hookEvent(serial, std::to_string(serial)).c_str());
        hook.waitForBytesWritten();
        hook.closeWriteChannel();
        // The delay follows the end of a hook's life, which is when it writes.
        std::this_thread::sleep_for(
            std::chrono::microseconds(m_hookLifeUs * std::int64_t(50 + random() % 75) / 100));
        m_hookLifeUs += kill(hook, "a hook") ? 50 : -150;
        if (!hook.readAllStandardOutput().isEmpty())
            noteAnswered(serial);
    }

    void killProxy(std::mt19937 &random)
    {
        QProcess proxy;
        start(proxy,
              {u"mcp"_s, u"--name=echo"_s, u"--"_s,
               toQString(std::filesystem::read_symlink("/proc/self/exe").string()), u"--mcp-server"_s});
        for (int call = 0; call < 200; ++call) {
            const std::int64_t serial = ++m_serial;
            const json::Object parameters{{"name", "echo"},
                                          {"arguments", json::Object{{"command", std::to_string(serial)}}}};
            proxy.write(
                (json::write(json::Object{
                     {"jsonrpc", "2.0"}, {"id", serial}, {"method", "tools/call"}, {"params", parameters}})
                 + '\n')
                    .c_str());
        }
        proxy.waitForReadyRead();
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
        kill(proxy, "the MCP proxy");
        while (proxy.canReadLine())
            noteAnswered(must(json::parse(proxy.readLine().toStdString()))["id"].integer().value());
    }

    void killBulkJob(std::mt19937 &random)
    {
        const std::array<QStringList, 3> jobs{
            {{u"audit"_s, u"import"_s, toQString(m_history)},
             {u"audit"_s, u"prune"_s, u"--force"_s, u"--older-than=2026-01-02"_s},
             {u"audit"_s, u"index"_s}}};
        QProcess job;
        start(job, jobs.at(random() % jobs.size()));
        job.waitForFinished(int(20 + random() % 300));
        kill(job, "an import, a prune or indexing");
    }

    const std::string m_history;
    const StoreFolder m_folder;
    const std::int64_t m_wantedKills;
    std::atomic<std::int64_t> m_serial = 0;
    std::atomic<std::int64_t> m_kills = 0;
    std::atomic<std::int64_t> m_hookLifeUs = 20'000;
    std::mutex m_mutex;
    std::set<std::int64_t> m_answered;
    std::map<std::string, std::int64_t> m_killsByKind;
};

} // namespace

void runCrashTest(const std::string &cache, std::int64_t kills)
{
    heading(counted(kills, "SIGKILL") + " among processes that share a store");
    CrashTest test(cache, kills);
    test.run();
    test.check();
}

} // namespace tw::bench
