#include "core/backend/autosync.h"

namespace tw {

AutoSync::AutoSync(BackendPool &pool, team::Post post)
    : m_post(std::move(post))
    , m_jobs(pool)
{
    connect(&m_timer, &QTimer::timeout, this, &AutoSync::syncNow);
    m_timer.start(std::chrono::seconds(1));
}

void AutoSync::syncNow()
{
    m_timer.start(team::syncInterval);
    if (m_jobs.isBusy())
        return;
    m_jobs.run(
        [this](Backend &backend) -> Result<team::SyncReport> {
            TW_ASSIGN(const auto status, backend.team().status());
            return status && !backend.isReadOnly() ? backend.team().sync(m_post) : team::SyncReport();
        },
        [this](const Result<team::SyncReport> &) { Q_EMIT synced(); });
}

} // namespace tw
