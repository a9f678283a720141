#include "core/store/storeworker.h"

#include "core/base/channel.h"

namespace tw {

StoreWorker::StoreWorker(StoreFolder folder, QThread::Priority priority)
    : m_folder(std::move(folder))
{
    m_jobs.moveToThread(&m_thread);
    m_thread.start(priority);
}

StoreWorker::~StoreWorker()
{
    cancel();
    // A connection must be closed by the thread that opened it.
    Channel<bool> closed(1);
    m_jobs.post([&] {
        m_store.reset();
        closed.push(true);
    });
    closed.pop();
    m_thread.quit();
    m_thread.wait();
}

void StoreWorker::cancel()
{
    std::exchange(m_stop, {}).request_stop();
    m_pending = 0;
}

Result<Store *> StoreWorker::openStore()
{
    // One that was read-only may no longer be.
    if (!m_store || m_store->database().isReadOnly()) {
        TW_ASSIGN(m_store, Store::open(m_folder));
    }
    return &*m_store;
}

void StoreWorker::enqueue(Task task)
{
    ++m_pending;
    m_jobs.post([this, task = std::move(task), token = m_stop.get_token()] {
        if (token.stop_requested())
            return;
        const Result<Store *> store = openStore();
        if (store)
            (*store)->database().setStopToken(token);
        deliver(token, [this, done = task(store)] {
            --m_pending;
            done();
        });
    });
}

void StoreWorker::report(Store &store, std::function<void()> update)
{
    deliver(store.database().stopToken(), std::move(update));
}

void StoreWorker::deliver(std::stop_token token, std::function<void()> update)
{
    m_results.post([token = std::move(token), update = std::move(update)] {
        if (!token.stop_requested())
            update();
    });
}

} // namespace tw
