#include "core/backend/watcher.h"

namespace tw {

Watcher::Watcher(BackendPool &pool, Milliseconds interval)
    : m_reader(pool)
    , m_indexer(pool)
{
    connect(&m_pollTimer, &QTimer::timeout, this, &Watcher::poll);
    connect(&m_indexTimer, &QTimer::timeout, this, &Watcher::index);
    m_pollTimer.start(interval);
    m_indexTimer.start(std::chrono::seconds(2));
}

void Watcher::poll()
{
    const auto readState = [](Backend &backend) {
        backend.maintenance().closeAbandonedCalls();
        return backend.live().state();
    };
    if (!m_reader.isBusy())
        m_reader.run(readState, std::bind_front(&Watcher::adopt, this));
}

void Watcher::adopt(Result<State> state)
{
    const std::string error = state ? "" : state.error().message;
    if (std::exchange(m_lastError, error) != error && !state)
        Q_EMIT failed(state.error());
    if (!state)
        return;

    const State before = std::exchange(m_state, std::move(*state));
    constexpr int recordsPerMsUnderLoad = 2;
    m_isUnderLoad =
        m_state.lastRecord - before.lastRecord > RecordNumber(recordsPerMsUnderLoad) * m_pollTimer.interval();
    if (m_state.revision != before.revision)
        Q_EMIT rulesRevised();
    if (m_state.services != before.services)
        Q_EMIT servicesChanged();
    if (m_state.waiting != before.waiting)
        Q_EMIT waitingChanged();
    if (m_state.lastRecord != before.lastRecord)
        Q_EMIT trailAdvanced();
}

void Watcher::index()
{
    // A search removes an index that it finds damaged.
    const bool isCurrent = m_indexedUpTo == m_state.lastRecord && m_state.hasIndex;
    // Under load, the indexer's long reads would keep the log from being reused, and its syncs delay
    // decisions.
    if (m_indexer.isBusy() || isCurrent || m_isUnderLoad || m_state.lastRecord <= 0)
        return;
    // Search works without the index, so a failure only means trying again later.
    m_indexer.run([](Backend &backend) { return backend.maintenance().indexOneBatch(); },
                  [this, upTo = m_state.lastRecord](const Result<Indexer::Step> &added) {
                      if (added && (added->watermark >= upTo || added->records == 0))
                          m_indexedUpTo = upTo;
                      else if (added)
                          index();
                  });
}

} // namespace tw
