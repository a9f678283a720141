#include "ui/shell/fallbacknotice.h"

#include "core/agents/histories/importer.h"
#include "ui/look/plaintext.h"

namespace tw::ui {

FallbackNotice::FallbackNotice(Workspace &workspace)
    : Banner("fallbackNotice")
    , m_workspace(workspace)
    , m_log(workspace.folder())
    , m_jobs(workspace.pool())
{
    // It does not go through the store, which may be what is failing.
    connect(&m_pollTimer, &QTimer::timeout, this, &FallbackNotice::poll);
    m_pollTimer.start(std::chrono::milliseconds(500));
}

void FallbackNotice::poll()
{
    if (const std::int64_t bytes = m_log.size(); std::exchange(m_seenBytes, bytes) == bytes)
        return;
    const std::optional<FallbackSummary> summary = m_log.summary();
    if (!summary)
        return hide();
    showMessage(Tone::Warning, sentence(summary->describe()));
    offer(tr("Add to the trail"), [this] { recover(); });
}

void FallbackNotice::recover()
{
    m_jobs.restart([](Backend &backend) { return backend.maintenance().importFallbacks(); },
                   [this](const Result<std::int64_t> &added) {
                       poll();
                       if (added)
                           Q_EMIT m_workspace.notice(
                               tr("Added %1 to the trail.").arg(shown(counted(*added, "call"))));
                       else
                           Q_EMIT m_workspace.problem(sentence(added.error().message));
                   });
}

} // namespace tw::ui
