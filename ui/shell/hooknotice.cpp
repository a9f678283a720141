#include "ui/shell/hooknotice.h"

#include "ui/look/plaintext.h"

namespace tw::ui {
namespace {

Result<Strings> findHooksThatAreOff(Backend &backend)
{
    return backend.setup().hooksThatAreOff(backend.trail().lastProjects());
}

} // namespace

HookNotice::HookNotice(Workspace &workspace)
    : Banner("hookNotice")
    , m_jobs(workspace.pool())
{
    connect(&m_timer, &QTimer::timeout, this, &HookNotice::examine);
    m_timer.start(std::chrono::seconds(10));
    examine();
}

void HookNotice::examine()
{
    m_jobs.restart(findHooksThatAreOff, [this](const Result<Strings> &problems) {
        // One that was dismissed stays away until something changes.
        if (!problems || std::exchange(m_told, *problems) == *problems)
            return;
        if (problems->empty())
            return hide();
        showMessage(Tone::Warning, sentence(problems->front()));
        offer(tr("Connections"), [this] { Q_EMIT detailsRequested(); });
    });
}

} // namespace tw::ui
