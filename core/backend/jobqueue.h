#pragma once

#include "core/backend/backendpool.h"
#include "core/base/mailbox.h"

#include <future>

namespace tw {

/// One owner's jobs. They run in order on the pool, and their results come back on the owner's thread unless
/// cancel() was called since. Destruction cancels and waits, so an owner declares its queue after whatever
/// the jobs use.
class JobQueue : public QObject {
public:
    explicit JobQueue(BackendPool &pool)
        : m_pool(pool)
    {
    }
    ~JobQueue() override;

    /// `job` takes a Backend & and returns a Result, which `done` gets.
    template<class Job, class Done>
    void run(Job job, Done done)
    {
        using Returned = std::invoke_result_t<Job, Backend &>;
        enqueue([job = std::move(job),
                 done = std::move(done)](Result<Backend *> backend) mutable -> std::function<void()> {
            return [done, answer = backend ? job(**backend) : Returned(fail(backend.error()))]() mutable {
                done(std::move(answer));
            };
        });
    }

    /// The newest request wins.
    template<class Job, class Done>
    void restart(Job job, Done done)
    {
        cancel();
        run(std::move(job), std::move(done));
    }

    /// Interrupts the running job and drops the waiting ones.
    void cancel();
    bool isBusy() const { return m_pending > 0; }
    /// For an owner's destructor: runs the remaining jobs to their end, and drops their results.
    void finish();

    /// For a running job: calls `update` on the owner's thread, unless the job has been cancelled by then.
    void report(const Backend &backend, std::function<void()> update);

private:
    /// Returns what is to run on the owner's thread.
    using Task = std::function<std::function<void()>(Result<Backend *>)>;

    void enqueue(Task task);
    void startNext();

    BackendPool &m_pool;
    std::stop_source m_stop;
    int m_pending = 0;
    std::deque<Task> m_waiting;
    std::future<void> m_running;
    Mailbox m_results;
};

} // namespace tw
