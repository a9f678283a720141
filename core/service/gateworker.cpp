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
        const Clock::time_point idleSince = Clock::now();
        if (std::unique_lock lock(m_mutex);
            !m_arrived.wait(lock, stop, [this] { return !m_waiting.empty(); }))
            return;
        const Clock::duration idle = Clock::now() - idleSince;

        std::vector<Sequel> done = runBatch(gate, m_planner.plan(countWaiting(), idle));
        m_planner.noteBatch(done.size(), countWaiting());
        m_sequels.post([sequels = std::move(done)] {
            for (const Sequel &sequel : sequels)
                sequel();
        });
    }
}

std::size_t GateWorker::countWaiting()
{
    const std::scoped_lock lock(m_mutex);
    return m_waiting.size();
}

bool GateWorker::takeWaiting(std::vector<Job> &jobs, CommitPlanner::Plan &plan)
{
    std::unique_lock lock(m_mutex);
    if (m_waiting.empty() && jobs.size() < plan.expectedJobs && plan.patience > 0ns) {
        const Clock::time_point deadline = Clock::now() + plan.patience;
        m_arrived.wait_until(lock, deadline, [this] { return !m_waiting.empty(); });
        plan.patience = deadline - Clock::now();
    }
    const std::size_t before = jobs.size();
    for (; !m_waiting.empty() && jobs.size() < plan.mostJobs; m_waiting.pop_front())
        jobs.push_back(std::move(m_waiting.front()));
    return jobs.size() > before;
}

std::vector<GateWorker::Sequel> GateWorker::runBatch(Gate &gate, CommitPlanner::Plan plan)
{
    std::vector<Job> jobs;
    takeWaiting(jobs, plan);
    std::vector<Sequel> sequels;
    const auto runRest = [&] {
        while (sequels.size() < jobs.size())
            sequels.push_back(jobs[sequels.size()](gate));
    };
    gate.setLockTimeout(Database::defaultLockTimeout);
    if (m_commits == Commits::Shared && std::max(jobs.size(), plan.expectedJobs) > 1) {
        Clock::time_point commitStart;
        // A commit costs as much as twenty calls, so those that arrive before it starts join it.
        const Result<> committed = gate.together([&] {
            do
                runRest();
            while (takeWaiting(jobs, plan));
            commitStart = Clock::now();
        });
        if (committed) {
            m_planner.noteCommit(Clock::now() - commitStart);
            return sequels;
        }
        sequels.clear();
        // Each now gets the gate's own answer for a call that cannot be recorded, without waiting again.
        gate.setLockTimeout(5ms);
    }
    runRest();
    return sequels;
}

} // namespace tw::service
