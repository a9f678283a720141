#include "core/backend/backendpool.h"

namespace tw {

void BackendPool::start(Task task)
{
    const std::scoped_lock lock(m_mutex);
    m_waiting.push_back(std::move(task));
    if (constexpr std::size_t maxThreads = 12;
        m_waiting.size() > m_idleThreads && m_threads.size() < maxThreads)
        m_threads.emplace_back(std::bind_front(&BackendPool::serve, this));
    m_arrived.notify_one();
}

void BackendPool::serve(const std::stop_token &stop)
{
    Result<std::unique_ptr<Backend>> backend = cancelled();
    for (;;) {
        std::unique_lock lock(m_mutex);
        ++m_idleThreads;
        if (!m_arrived.wait(lock, stop, [this] { return !m_waiting.empty(); }))
            return;
        --m_idleThreads;
        const Task task = std::move(m_waiting.front());
        m_waiting.pop_front();
        lock.unlock();

        // One that could not be opened, or was read-only, may have been put right.
        if (!backend || (*backend)->isReadOnly())
            backend = m_open();
        task(backend ? Result<Backend *>(backend->get()) : fail(backend.error()));
    }
}

} // namespace tw
