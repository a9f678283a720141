#pragma once

#include "core/backend/jobqueue.h"

#include <QTimer>

namespace tw {

/// For a process that stays: tells of what other writers do, ends abandoned calls, and keeps the search
/// index current.
class Watcher : public QObject {
    Q_OBJECT

public:
    Watcher(BackendPool &pool, Milliseconds interval);

    const std::vector<RunningService> &services() const { return m_state.services; }

Q_SIGNALS:
    void trailAdvanced();
    void rulesRevised();
    void servicesChanged();
    void waitingChanged();
    /// Once for each new cause.
    void failed(const tw::Error &error);

private:
    using State = LiveBackend::State;

    void poll();
    void adopt(Result<State> state);
    void index();

    State m_state;
    RecordNumber m_indexedUpTo = -1;
    bool m_isUnderLoad = false;
    std::string m_lastError;
    QTimer m_pollTimer;
    QTimer m_indexTimer;
    JobQueue m_reader;
    JobQueue m_indexer;
};

} // namespace tw
