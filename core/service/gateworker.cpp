#include "core/service/gateworker.h"

using namespace std::chrono_literals;

namespace tw::service {
namespace {

constexpr Milliseconds lockTimeout = 5s;

} // namespace

GateWorker::GateWorker(StoreFolder folder, Commits commits)
    : m_commits(commits)
    , m_thread([this, folder = std::move(folder)](const std::stop_token &stop) {
        Gate gate(folder);
        serve(stop, gate);
    })
{
}

void GateWorker::run(Job job)
{
    const std::scoped_lock lock(m_mutex);
    m_waiting.push_back(std::move(job));
    m_arrived.notify_one();
}

void GateWorker::serve(const std::stop_token &stop, Gate &gate)
{
    using Clock = std::chrono::steady_clock;
    Clock::time_point lastPause = Clock::now();
    for (;;) {
        std::vector<Job> jobs;
        const Clock::time_point idleSince = Clock::now();
        if (std::unique_lock lock(m_mutex); m_arrived.wait(lock, stop, [this] { return !m_waiting.empty(); }))
            jobs.swap(m_waiting);
        else
            return;
        if (Clock::now() - idleSince > 1ms)
            lastPause = Clock::now();

        QMetaObject::invokeMethod(
            this,
            [sequels = runBatch(gate, jobs)] {
                for (const Sequel &sequel : sequels)
                    sequel();
            },
            Qt::QueuedConnection);

        // Under steady load the write lock would hardly ever be free for a hook.
        if (Clock::now() - lastPause > 100ms) {
            Database::yieldToWriters();
            lastPause = Clock::now();
        }
    }
}

std::vector<GateWorker::Sequel> GateWorker::runBatch(Gate &gate, const std::vector<Job> &jobs) const
{
    std::vector<Sequel> sequels;
    const auto runAll = [&] {
        sequels.clear();
        for (const Job &job : jobs)
            sequels.push_back(job(gate));
    };
    gate.setLockTimeout(lockTimeout);
    if (m_commits == Commits::Shared && jobs.size() > 1) {
        if (gate.together(runAll))
            return sequels;
        // Each now gets the gate's own answer for a call that cannot be recorded, without waiting again.
        gate.setLockTimeout(5ms);
    }
    runAll();
    return sequels;
}

} // namespace tw::service
