#include "ui/connections/historypanel.h"

#include "core/agents/histories/historyfollower.h"
#include "core/agents/knownagent.h"
#include "ui/look/plaintext.h"

using namespace Qt::StringLiterals;

namespace tw::ui {

HistoryPanel::HistoryPanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_jobs(workspace.pool())
{
    m_watch->setObjectName("watch");
    m_watch->setToolTip(tr("While the window is open, calls show in the live tail even without a hook"));
    m_problem->setWordWrap(true);
    m_problem->hide();
    // It can scroll, so it gives way to the table of agents.
    m_found->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    setLayout(withMargins(
        column({Label::heading(tr("Histories")),
                Label::note(tr("Agents keep their past calls for a while. A call is one row, however "
                               "often it is imported. Files can also be dropped on the window.")),
                {m_found, 1},
                m_problem,
                row({m_watch, {}, buttonFor(m_import)})}),
        14));

    connect(m_import, &QAction::triggered, this,
            [this] { Q_EMIT importRequested(m_workspace.setup().historiesOf(knownAgents())); });
    connect(m_watch, &QCheckBox::toggled, this, &HistoryPanel::setWatching);
    connect(&m_timer, &QTimer::timeout, this, &HistoryPanel::poll);
    m_watch->setChecked(workspace.preferences().layout(u"watchedUntil"_s).isValid());
}

void HistoryPanel::showEvent(QShowEvent *)
{
    FactsView::Facts facts;
    for (const KnownAgent *agent : knownAgents()) {
        for (const std::string &path : m_workspace.setup().historiesOf({&agent, 1}))
            facts.append({shown(agent->about.title), shownPath(path)});
    }
    m_import->setEnabled(!facts.isEmpty());
    m_found->showFacts(facts.isEmpty() ? FactsView::Facts{{tr("None is in its usual place."), {}}} : facts);
}

void HistoryPanel::setWatching(bool watching)
{
    Preferences &preferences = m_workspace.preferences();
    m_jobs.cancel();
    m_problem->hide();
    if (!watching) {
        m_timer.stop();
        return preferences.setLayout(u"watchedUntil"_s, {});
    }
    // What was written while the window was closed is taken in too. File times are coarser than the clock.
    const QVariant until = preferences.layout(u"watchedUntil"_s);
    const Timestamp since =
        until.isValid() ? fromMilliseconds(until.toLongLong()) : now() - std::chrono::seconds(1);
    preferences.setLayout(u"watchedUntil"_s, qint64(toMilliseconds(since)));
    m_follower = std::make_shared<HistoryFollower>(allHistoryPaths(), since);
    m_timer.start(HistoryFollower::interval);
}

void HistoryPanel::poll()
{
    if (m_jobs.isBusy())
        return;
    m_jobs.run([follower = m_follower](Backend &backend) { return backend.maintenance().follow(*follower); },
               [this, start = now()](const Result<MergeCounts> &taken) {
                   m_problem->showText(taken ? QString() : sentence(taken.error().message));
                   // Early enough to cover a file that the last full scan came just too soon for.
                   if (taken && taken->added > 0)
                       m_workspace.preferences().setLayout(
                           u"watchedUntil"_s, qint64(toMilliseconds(start - std::chrono::minutes(5))));
               });
}

} // namespace tw::ui
