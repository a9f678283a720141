#include "ui/approvals/approvalspage.h"

#include "core/audit/entryformat.h"
#include "ui/look/plaintext.h"

namespace tw::ui {

ApprovalsPage::ApprovalsPage(Workspace &workspace)
    : TabbedPage("approvalsPage", tr("Approvals"), "bell")
    , m_workspace(workspace)
    , m_waiting(new WaitingTab(workspace))
    , m_missed(new MissedTab(workspace))
    , m_grants(new GrantsTab(workspace))
    , m_jobs(workspace.pool())
{
    setTabs("approvalTabs", {m_waiting, m_missed, m_grants});
    layout()->addWidget(m_offer);

    m_pause.setSingleShot(true);
    m_pause.setInterval(300);
    connect(&m_pause, &QTimer::timeout, this, &ApprovalsPage::reload);
    connect(&workspace, &Workspace::trailAdvanced, this, [this] {
        if (isVisible() && !m_pause.isActive())
            m_pause.start();
    });
    connect(this, &TabbedPage::tabChanged, this, &ApprovalsPage::reload);
    connect(m_missed, &MissedTab::changed, this, &ApprovalsPage::reload);
    connect(m_offer, &Banner::dismissed, this, [this] {
        if (const Result<> dismissed = m_workspace.approvals().dismiss(m_offered); !dismissed)
            Q_EMIT m_workspace.problem(sentence(dismissed.error().message));
        reload();
    });
}

void ApprovalsPage::reload()
{
    if (m_jobs.isBusy())
        return m_pause.start();
    using Loaded = std::pair<PastAsks, std::vector<Grant>>;
    const auto load = [](Backend &backend) -> Result<Loaded> {
        TW_ASSIGN(PastAsks past, backend.approvals().pastAsks());
        TW_ASSIGN(std::vector<Grant> grants, backend.approvals().grants());
        return Loaded(std::move(past), std::move(grants));
    };
    m_jobs.run(load, [this](Result<Loaded> loaded) {
        if (!loaded)
            return Q_EMIT m_workspace.problem(sentence(loaded.error().message));
        m_missed->showAsks(std::move(loaded->first.missed));
        m_grants->showGrants(std::move(loaded->second));
        offerRule(loaded->first.oftenAllowed);
    });
}

void ApprovalsPage::offerRule(const std::vector<RepeatedAsk> &asks)
{
    if (asks.empty())
        return m_offer->hide();
    const RepeatedAsk &ask = asks.front();
    if (std::exchange(m_offered, ask.entry.id) == ask.entry.id && !m_offer->isHidden())
        return;
    m_offer->showMessage(Tone::Accent,
                         tr("You have allowed “%1” %2 times. A rule would stop the asking.")
                             .arg(shown(shortened(summarize(ask.entry), 120)), QString::number(ask.times)));
    m_offer->offer(tr("Add a rule…"),
                   [this, draft = ask.rule] { Q_EMIT m_workspace.draftReady(this, draft); });
}

} // namespace tw::ui
