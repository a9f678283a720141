#pragma once

#include "core/backend/jobqueue.h"
#include "core/team/synctimer.h"

#include <QTimer>

namespace tw {

/// For a process that stays: syncs its store with its team, whenever it has one. A failure shows in the
/// team's status.
class AutoSync : public QObject {
    Q_OBJECT

public:
    AutoSync(BackendPool &pool, team::Post post);

    void syncNow();

Q_SIGNALS:
    void synced();

private:
    const team::Post m_post;
    QTimer m_timer;
    JobQueue m_jobs;
};

} // namespace tw
