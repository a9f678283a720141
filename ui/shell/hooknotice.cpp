#include "ui/shell/hooknotice.h"

#include "core/agents/setup/hooksetup.h"
#include "core/backend/lastprojects.h"
#include "ui/look/plaintext.h"

namespace tw::ui {
namespace {

Result<Strings> findHooksThatAreOff(Backend &backend)
{
    Strings problems;
    for (const CodingAgent *agent : codingAgents()) {
        if (const Result<HookSetup> setup = readHookSetup(*agent); !setup || setup->command.empty())
            continue;
        if (const Result<HookSetup> setup = readHookSetup(*agent, lastProjectOf(backend.trail(), *agent));
            setup && !setup->whyOff.empty())
            problems.push_back(agent->about.title + " is not guarded, since " + setup->whyOff);
    }
    return problems;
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
