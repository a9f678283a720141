#include "core/store/storewatcher.h"

#include "core/store/approvalstore.h"
#include "core/store/auditsearch.h"
#include "core/store/indexer.h"
#include "core/store/opencalls.h"
#include "core/store/rulestore.h"

namespace tw {

StoreWatcher::StoreWatcher(StoreFolder folder, Milliseconds interval)
    : m_folder(std::move(folder))
    , m_reader(m_folder)
    , m_indexer(m_folder, QThread::IdlePriority)
{
    connect(&m_pollTimer, &QTimer::timeout, this, &StoreWatcher::poll);
    connect(&m_indexTimer, &QTimer::timeout, this, &StoreWatcher::index);
    m_pollTimer.start(interval);
    m_indexTimer.start(std::chrono::seconds(2));
}

Result<StoreWatcher::State> StoreWatcher::readState(Store &store)
{
    // A store that cannot be written can still be watched.
    std::ignore = OpenCalls(store).closeAbandoned();
    State state;
    TW_ASSIGN(state.lastRecord, AuditSearch(store).lastRecord());
    TW_ASSIGN(state.revision, RuleStore(store).revision());
    TW_ASSIGN(state.services, ServiceList(store).running());
    TW_ASSIGN(state.waiting, ApprovalStore(store).waitingIds());
    return state;
}

void StoreWatcher::poll()
{
    if (!m_reader.isBusy())
        m_reader.run(readState, std::bind_front(&StoreWatcher::adopt, this));
}

void StoreWatcher::adopt(Result<State> state)
{
    const std::string error = state ? "" : state.error().message;
    if (std::exchange(m_lastError, error) != error && !state)
        Q_EMIT failed(state.error());
    if (!state)
        return;

    const State before = std::exchange(m_state, std::move(*state));
    constexpr int rushedRecordsPerMs = 2;
    m_isRushed =
        m_state.lastRecord - before.lastRecord > RecordNumber(rushedRecordsPerMs) * m_pollTimer.interval();
    if (m_state.revision != before.revision)
        Q_EMIT rulesRevised();
    if (m_state.services != before.services)
        Q_EMIT servicesChanged();
    if (m_state.waiting != before.waiting)
        Q_EMIT waitingChanged();
    if (m_state.lastRecord != before.lastRecord)
        Q_EMIT trailAdvanced();
}

void StoreWatcher::index()
{
    // A search removes an index that it finds damaged.
    const bool isCurrent =
        m_indexedUpTo == m_state.lastRecord && ::access(m_folder.searchIndex().c_str(), F_OK) == 0;
    // In a rush, the indexer's long reads would keep the log from being reused, and its syncs delay
    // decisions.
    if (m_indexer.isBusy() || isCurrent || m_isRushed || m_state.lastRecord <= 0)
        return;
    // Search works without the index, so a failure only means trying again later.
    m_indexer.run([](Store &store) { return Indexer(store).step(); },
                  [this, upTo = m_state.lastRecord](const Result<Indexer::Step> &added) {
                      if (added && (added->watermark >= upTo || added->records == 0))
                          m_indexedUpTo = upTo;
                      else if (added)
                          index();
                  });
}

} // namespace tw
