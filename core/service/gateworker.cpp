#include "core/service/gateworker.h"

using namespace std::chrono_literals;

namespace tw::service {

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
    for (;;) {
        if (std::unique_lock lock(m_mutex);
            !m_arrived.wait(lock, stop, [this] { return !m_waiting.empty(); }))
            return;
        m_continuations.post([continuations = runBatch(gate)] {
            for (const Continuation &continuation : continuations)
                continuation();
        });
    }
}

bool GateWorker::takeWaiting(std::vector<Job> &jobs)
{
    constexpr std::size_t maxJobsPerCommit = 64;
    const std::scoped_lock lock(m_mutex);
    const std::size_t before = jobs.size();
    for (; !m_waiting.empty() && jobs.size() < maxJobsPerCommit; m_waiting.pop_front())
        jobs.push_back(std::move(m_waiting.front()));
    return jobs.size() > before;
}

std::vector<GateWorker::Continuation> GateWorker::runBatch(Gate &gate)
{
    std::vector<Job> jobs;
    takeWaiting(jobs);
    std::vector<Continuation> continuations;
    const auto runRest = [&] {
        while (continuations.size() < jobs.size())
            continuations.push_back(jobs[continuations.size()](gate));
    };
    gate.setLockTimeout(defaultLockTimeout);
    if (m_commits == Commits::Shared && jobs.size() > 1) {
        // A commit costs as much as twenty calls, so those that arrive before it starts join it.
        const auto runAll = [&] {
            do
                runRest();
            while (takeWaiting(jobs));
        };
        if (gate.together(runAll))
            return continuations;
        continuations.clear();
        // Each now gets the gate's own answer for a call that cannot be recorded, without waiting again.
        gate.setLockTimeout(5ms);
    }
    runRest();
    return continuations;
}

} // namespace tw::service
