#pragma once

#include "core/base/mailbox.h"
#include "core/gate/gate.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace tw::service {

/// A thread with a Gate. Jobs that arrive while it waits for the disk share the next commit, and none is
/// answered before its own has been made.
class GateWorker : public QObject {
    Q_OBJECT

public:
    /// Runs on the owner's thread, once what the job recorded is durable.
    using Continuation = std::function<void()>;
    /// It is run again, alone, if the shared commit fails, so it must change nothing but the store.
    using Job = std::function<Continuation(Gate &)>;

    enum class Commits { Shared, Separate };
    GateWorker(StoreFolder folder, Commits commits);

    void run(Job job);

private:
    void serve(const std::stop_token &stop, Gate &gate);
    std::vector<Continuation> runBatch(Gate &gate);
    /// Says whether it added any.
    bool takeWaiting(std::vector<Job> &jobs);

    const Commits m_commits;
    std::mutex m_mutex;
    std::condition_variable_any m_arrived;
    std::deque<Job> m_waiting;
    Mailbox m_continuations;
    std::jthread m_thread;
};

} // namespace tw::service
