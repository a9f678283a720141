#include "core/base/unicode.h"
#include "core/store/search/auditsearch.h"
#include "core/store/trail/fallbacklog.h"
#include "core/store/trail/verifier.h"
#include "tests/bench/bench.h"

#include <QProcess>

#include <mutex>
#include <thread>

using namespace Qt::StringLiterals;

namespace tw::bench {

void benchContention(const std::string &cache)
{
    heading("50 hooks without pause for a minute, beside an import, a prune and indexing");
    const std::string source = Corpus{cache, 40'000}.transcripts();
    const std::string home = freshStore(cache + "/contention", makePolicies(10)).path();
    runProgram({TOOLWARDEN_PROGRAM, "--home", home, "audit", "import", source});

    const Clock::time_point end = Clock::now() + std::chrono::minutes(1);
    std::atomic<std::int64_t> serial = 0;
    std::atomic<std::int64_t> refused = 0;
    std::atomic<std::int64_t> jobs = 0;
    std::mutex timesMutex;
    std::vector<double> times;
    const auto runHook = [&] {
        const auto start = Clock::now();
        QProcess hook;
        hook.start(QStringLiteral(TOOLWARDEN_PROGRAM),
                   {u"--home"_s, toQString(home), u"hook"_s, u"claude"_s});
        hook.write(hookEvent(++serial).c_str());
        hook.closeWriteChannel();
        hook.waitForFinished();
        refused += hook.readAllStandardOutput().isEmpty() && hook.readAllStandardError().isEmpty() ? 0 : 1;
        const std::scoped_lock lock(timesMutex);
        times.push_back(millisecondsSince(start));
    };
    {
        std::vector<std::jthread> threads;
        const auto repeat = [&](std::function<void()> work) {
            threads.emplace_back([end, work = std::move(work)] {
                while (Clock::now() < end)
                    work();
            });
        };
        for (int i = 0; i < 50; ++i)
            repeat(runHook);
        // The prune removes what the import adds, and with it the index, so none of them runs out of work.
        for (const Strings &job :
             {Strings{"import", source}, Strings{"prune", "--older-than", "2026-01-02"}, Strings{"index"}}) {
            repeat([&, job] {
                Strings command{TOOLWARDEN_PROGRAM, "--home", home, "audit"};
                command.insert(command.end(), job.begin(), job.end());
                runProgram(command);
                ++jobs;
            });
        }
    }

    Store store = must(Store::open(StoreFolder(home)));
    const std::int64_t recorded = must(AuditSearch(store).count(must(parseQuery("source:hook"))));
    std::ranges::sort(times);
    report("hooks that were denied or warned", toQString(grouped(refused) + " of " + grouped(serial)),
           refused == 0);
    report("calls recorded", toQString(grouped(recorded)),
           recorded == serial && FallbackLog(store.folder()).size() == 0);
    report("a hook's time", QString::asprintf("median %.0f ms   p99 %.0f ms   longest %.0f ms",
                                              medianOf(times), times[times.size() * 99 / 100], times.back()));
    const Verification outcome = must(verifyTrail(store));
    report("after " + counted(jobs, "bulk job"), toQString(outcome.describe()), outcome.isSound());
}

} // namespace tw::bench
