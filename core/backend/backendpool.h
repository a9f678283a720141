#pragma once

#include "core/backend/backend.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace tw {

/// The threads on which a process talks to its backend, each with a connection of its own. A thread is added
/// only when all are busy, so a long job or one that waits for a person holds up no other.
class BackendPool {
public:
    using Opener = std::function<Result<std::unique_ptr<Backend>>()>;
    using Task = std::function<void(Result<Backend *>)>;

    explicit BackendPool(Opener open)
        : m_open(std::move(open))
    {
    }

    void start(Task task);

private:
    void serve(const std::stop_token &stop);

    const Opener m_open;
    std::mutex m_mutex;
    std::condition_variable_any m_arrived;
    std::deque<Task> m_waiting;
    std::size_t m_idleThreads = 0;
    std::vector<std::jthread> m_threads;
};

} // namespace tw
