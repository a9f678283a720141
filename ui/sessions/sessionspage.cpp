#include "ui/sessions/sessionspage.h"

#include "core/agents/knownagent.h"
#include "ui/look/plaintext.h"
#include "ui/sessions/setupdialog.h"

#include <QStackedLayout>

using namespace Qt::StringLiterals;

namespace tw::ui {

SessionsPage::SessionsPage(Workspace &workspace)
    : Page("sessionsPage", tr("Sessions"), "session")
    , m_workspace(workspace)
    , m_browser(new SessionBrowser(
          workspace,
          workspace.isOnHub()
              ? StatePanel::Message{"session", tr("No sessions yet"),
                                    tr("They show here once a machine has sent some.")}
              : StatePanel::Message{"session", tr("No sessions yet"),
                                    tr("Your agents keep their past sessions. A scan reads those and shows "
                                       "what deserves a look. "
                                       "It changes no rule or config, and nothing leaves this machine."),
                                    m_scan, m_setup}))
    , m_view(new SessionView(workspace))
    , m_stack(new QStackedLayout(this))
    , m_tasks(workspace, m_banner)
    , m_jobs(workspace.pool())
{
    auto *overview = new QWidget;
    overview->setLayout(
        withHeading(tr("What your agents did, and what deserves a look."),
                    workspace.isOnHub() ? row({}) : row({buttonFor(m_scan), buttonFor(m_setup)}),
                    column({m_banner, {m_browser, 1}})));
    for (QAction *action : {m_scan, m_setup})
        action->setEnabled(!workspace.isOnHub());
    m_stack->addWidget(overview);
    m_stack->addWidget(m_view);

    connect(m_browser, &SessionBrowser::sessionChosen, this, &SessionsPage::open);
    connect(m_browser, &SessionBrowser::loaded, this, &SessionsPage::greet, Qt::SingleShotConnection);
    connect(m_view, &SessionView::backRequested, this, [this] {
        m_stack->setCurrentIndex(0);
        m_browser->focusList();
    });
    connect(m_scan, &QAction::triggered, this,
            [this] { m_tasks.scan(std::bind_front(&SessionsPage::showScan, this)); });
    connect(&m_tasks, &TrailTasks::busyChanged, this, [this] { m_scan->setEnabled(!m_tasks.isBusy()); });
    connect(m_setup, &QAction::triggered, this, [this] {
        m_jobs.restart(
            [](Backend &backend) { return Result<SetupDialog::Agents>(backend.setup().planFirstSetup()); },
            [this](const Result<SetupDialog::Agents> &agents) {
                if (agents)
                    (new SetupDialog(window(), m_workspace, *agents))->open();
                else
                    m_banner->showMessage(Tone::Bad, sentence(agents.error().message));
            });
    });
}

void SessionsPage::focusSearch()
{
    m_stack->currentWidget() == m_view ? m_view->focusStory() : m_browser->focusSearch();
}

void SessionsPage::open(const std::string &session, EntryId row)
{
    m_view->open(session, row);
    m_stack->setCurrentWidget(m_view);
    m_view->focusStory();
    Q_EMIT sessionOpened();
}

void SessionsPage::openRow(EntryId row)
{
    m_jobs.restart([row](Backend &backend) { return backend.trail().entry(row); },
                   [this](const Result<Entry> &entry) {
                       if (entry && !entry->session.value_or("").empty())
                           open(*sessionIdOf(*entry), entry->id);
                       else
                           Q_EMIT m_workspace.problem(entry ? tr("That row is part of no session.")
                                                            : sentence(entry.error().message));
                   });
}

/// It scans unasked only once, and only into a store without calls, so that it undoes no prune.
void SessionsPage::greet(bool isEmpty)
{
    if (!isEmpty || m_workspace.isOnHub())
        return;
    m_jobs.run([](Backend &backend) { return backend.trail().find({}, {.limit = 1}); },
               [this](const Result<Changes> &calls) {
                   Preferences &preferences = m_workspace.preferences();
                   if (!calls || !isVisible())
                       return;
                   if (!calls->matching.empty())
                       return Q_EMIT foundOnlyLooseCalls();
                   if (preferences.layout(u"hasScanned"_s).toBool()
                       || m_workspace.setup().historiesOf(knownAgents()).empty())
                       return;
                   preferences.setLayout(u"hasScanned"_s, true);
                   m_scan->trigger();
               });
}

void SessionsPage::showScan(const ScanReport &report)
{
    const bool isSerious = std::ranges::any_of(report.all.findings, &Finding::deservesAttention);
    const bool foundAny = report.imported.files + report.imported.filesUnchanged > 0;
    m_banner->showMessage(isSerious  ? Tone::Warning
                          : foundAny ? Tone::Good
                                     : Tone::Neutral,
                          foundAny ? shown(report.describe())
                                   : tr("No agent's history is in its usual place. One from elsewhere can be "
                                        "dropped on this window."));
    if (isSerious)
        m_browser->showFindings();
    if (m_workspace.rules().policies.empty())
        m_banner->offer(tr("Next: protect my agents…"), [this] { m_setup->trigger(); });
    m_browser->load();
}

} // namespace tw::ui
