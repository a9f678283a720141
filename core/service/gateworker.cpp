#include "core/service/gateworker.h"

using namespace std::chrono_literals;

namespace tw::service {
namespace {

constexpr Milliseconds lockTimeout = 5s;
constexpr std::size_t smallestShare = 16;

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
    if (m_waiting.size() == 1)
        m_arrived.notify_one();
}

void GateWorker::serve(const std::stop_token &stop, Gate &gate)
{
    using Clock = std::chrono::steady_clock;
    Clock::time_point lastPause = Clock::now();
    for (std::size_t lastCount = 0;;) {
        std::size_t share = 0;
        const Clock::time_point idleSince = Clock::now();
        // A commit takes half of the clients, so that the others' replies and requests travel meanwhile.
        if (std::unique_lock lock(m_mutex); m_arrived.wait(lock, stop, [this] { return !m_waiting.empty(); }))
            share = std::max(smallestShare, (lastCount + m_waiting.size()) / 2);
        else
            return;
        if (Clock::now() - idleSince > 1ms)
            lastPause = Clock::now();

        std::vector<Sequel> done = runBatch(gate, share, lastCount > 1);
        lastCount = done.size();
        m_sequels.post([sequels = std::move(done)] {
            for (const Sequel &sequel : sequels)
                sequel();
        });

        // Under steady load the write lock would hardly ever be free for a hook.
        if (Clock::now() - lastPause > 100ms) {
            Database::yieldToWriters();
            lastPause = Clock::now();
        }
    }
}

bool GateWorker::takeWaiting(std::vector<Job> &jobs, std::size_t limit)
{
    const std::scoped_lock lock(m_mutex);
    const std::size_t before = jobs.size();
    for (; !m_waiting.empty() && jobs.size() < limit; m_waiting.pop_front())
        jobs.push_back(std::move(m_waiting.front()));
    return jobs.size() > before;
}

std::vector<GateWorker::Sequel> GateWorker::runBatch(Gate &gate, std::size_t limit, bool expectsMore)
{
    std::vector<Job> jobs;
    takeWaiting(jobs, limit);
    std::vector<Sequel> sequels;
    const auto runRest = [&] {
        while (sequels.size() < jobs.size())
            sequels.push_back(jobs[sequels.size()](gate));
    };
    gate.setLockTimeout(lockTimeout);
    if (m_commits == Commits::Shared && (jobs.size() > 1 || expectsMore)) {
        // A commit costs as much as twenty calls, so those that arrive before it starts join it.
        const Result<> committed = gate.together([&] {
            do
                runRest();
            while (takeWaiting(jobs, limit));
        });
        if (committed)
            return sequels;
        sequels.clear();
        // Each now gets the gate's own answer for a call that cannot be recorded, without waiting again.
        gate.setLockTimeout(5ms);
    }
    runRest();
    return sequels;
}

} // namespace tw::service
