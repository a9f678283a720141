#pragma once

#include "core/base/mailbox.h"
#include "core/store/store.h"

#include <QThread>

namespace tw {

/// A thread with its own connection to the store. Jobs run in order; their results come back on the owner's
/// thread unless cancel() was called since. Destruction cancels and waits, so an owner declares its
/// worker after whatever the callbacks use.
class StoreWorker : public QObject {
    Q_OBJECT

public:
    explicit StoreWorker(StoreFolder folder, QThread::Priority priority = QThread::InheritPriority);
    ~StoreWorker() override;

    /// `job` takes a Store & and returns a Result, which `done` gets.
    template<class Job, class Done>
    void run(Job job, Done done)
    {
        using Answer = std::invoke_result_t<Job, Store &>;
        enqueue([job = std::move(job),
                 done = std::move(done)](Result<Store *> store) mutable -> std::function<void()> {
            return [done, answer = store ? job(**store) : Answer(fail(store.error()))]() mutable {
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

    /// For a running job: calls `update` on the owner's thread, unless the job has been cancelled by then.
    void report(Store &store, std::function<void()> update);

private:
    using Task = std::function<std::function<void()>(Result<Store *>)>;

    void enqueue(Task task);
    void deliver(std::stop_token token, std::function<void()> update);
    Result<Store *> openStore();

    const StoreFolder m_folder;
    std::stop_source m_stop;
    int m_pending = 0;
    QThread m_thread;
    Mailbox m_jobs; ///< Lives in m_thread.
    Mailbox m_results;
    std::optional<Store> m_store; ///< Used only in m_thread.
};

} // namespace tw
