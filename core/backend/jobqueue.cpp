#include "core/backend/jobqueue.h"

namespace tw {

JobQueue::~JobQueue()
{
    cancel();
    finish();
}

void JobQueue::finish()
{
    while (m_running.valid()) {
        m_running.get();
        startNext();
    }
}

void JobQueue::cancel()
{
    std::exchange(m_stop, {}).request_stop();
    m_waiting.clear();
    m_pending = 0;
}

void JobQueue::enqueue(Task task)
{
    ++m_pending;
    m_waiting.push_back(std::move(task));
    startNext();
}

void JobQueue::startNext()
{
    if (m_running.valid() || m_waiting.empty())
        return;
    const auto finished = std::make_shared<std::promise<void>>();
    m_running = finished->get_future();
    m_pool.start([this, finished, task = std::move(m_waiting.front()),
                  stop = m_stop.get_token()](Result<Backend *> backend) mutable {
        if (backend)
            (*backend)->setStopToken(stop);
        std::function<void()> done = stop.stop_requested() ? nullptr : task(std::move(backend));
        task = nullptr;
        m_results.post([this, stop, done = std::move(done)] {
            m_running.get();
            startNext();
            // This comes last, since it may delete the queue's owner.
            if (!stop.stop_requested()) {
                --m_pending;
                done();
            }
        });
        finished->set_value();
    });
    m_waiting.pop_front();
}

void JobQueue::report(const Backend &backend, std::function<void()> update)
{
    m_results.post([stop = backend.stopToken(), update = std::move(update)] {
        if (!stop.stop_requested())
            update();
    });
}

} // namespace tw
