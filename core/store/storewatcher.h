#pragma once

#include "core/store/servicelist.h"
#include "core/store/storeworker.h"

#include <QTimer>

namespace tw {

/// For a process that stays: tells of what other writers do, ends abandoned calls, and keeps the search
/// index current.
class StoreWatcher : public QObject {
    Q_OBJECT

public:
    StoreWatcher(StoreFolder folder, Milliseconds interval);

    const std::vector<RunningService> &services() const { return m_state.services; }

Q_SIGNALS:
    void trailAdvanced();
    void rulesRevised();
    void servicesChanged();
    void waitingChanged();
    /// Once for each new cause.
    void failed(const tw::Error &error);

private:
    struct State {
        RecordNumber lastRecord = -1;
        std::int64_t revision = -1;
        std::vector<RunningService> services;
        std::vector<EntryId> waiting;
    };

    static Result<State> readState(Store &store);
    void poll();
    void adopt(Result<State> state);
    void index();

    const StoreFolder m_folder;
    State m_state;
    RecordNumber m_indexedUpTo = -1;
    bool m_isRushed = false;
    std::string m_lastError;
    QTimer m_pollTimer;
    QTimer m_indexTimer;
    StoreWorker m_reader;
    StoreWorker m_indexer;
};

} // namespace tw
