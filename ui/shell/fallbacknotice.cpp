#include "ui/shell/fallbacknotice.h"

#include "ui/look/plaintext.h"

namespace tw::ui {

FallbackNotice::FallbackNotice(Workspace &workspace)
    : Banner("fallbackNotice")
    , m_workspace(workspace)
    , m_jobs(workspace.pool())
{
    connect(&m_pollTimer, &QTimer::timeout, this, &FallbackNotice::poll);
    m_pollTimer.start(std::chrono::milliseconds(500));
}

void FallbackNotice::poll()
{
    if (const std::int64_t bytes = m_workspace.setup().fallbackBytes();
        std::exchange(m_seenBytes, bytes) == bytes)
        return;
    const std::optional<FallbackSummary> summary = m_workspace.setup().fallbacks();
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
