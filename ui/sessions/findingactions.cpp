#include "ui/sessions/findingactions.h"

#include "core/audit/observedchange.h"
#include "core/sessions/examiner.h"
#include "ui/entries/notedialog.h"
#include "ui/look/plaintext.h"

#include <QAction>
#include <QPushButton>

namespace tw::ui {

FindingActions::FindingActions(Workspace &workspace, QWidget &view)
    : QObject(&view)
    , m_workspace(workspace)
    , m_view(view)
    , m_expected(makeAction(&view, "markExpected", tr("Expected…"), icon("check"), Qt::Key_E))
    , m_incident(makeAction(&view, "markIncident", tr("Incident…"), icon("warning"), Qt::Key_I))
    , m_draft(makeAction(&view, "draftFromFinding", tr("Draft rule…"), icon("access"), Qt::Key_R))
    , m_jobs(workspace.pool())
{
    QAction *reopen = makeAction(&view, "reopenFinding", tr("Open again…"));
    view.setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(m_expected, &QAction::triggered, this, [this] { review(ReviewState::Expected); });
    connect(m_incident, &QAction::triggered, this, [this] { review(ReviewState::Incident); });
    connect(reopen, &QAction::triggered, this, [this] { review(ReviewState::Open); });
    connect(m_expected, &QAction::enabledChanged, reopen, &QAction::setEnabled);
    connect(m_draft, &QAction::triggered, this, [this] {
        m_jobs.restart(
            [finding = *m_finding](Backend &backend) { return backend.sessions().draftFor(finding); },
            [this](const Result<Draft> &draft) {
                if (draft)
                    Q_EMIT m_workspace.draftReady(m_view.window(), *draft);
                else
                    Q_EMIT m_workspace.problem(sentence(draft.error().message));
            });
    });
    setFinding(nullptr);
}

void FindingActions::setFinding(const Finding *finding)
{
    m_finding = finding ? std::optional(*finding) : std::nullopt;
    m_expected->setEnabled(finding != nullptr);
    m_incident->setEnabled(finding != nullptr);
    // No rule helps where the agent does not ask, or does not heed the answer, or where no call was made.
    m_draft->setEnabled(finding
                        && !isOneOf(finding->kind, {findingKinds::undecided, findingKinds::deniedButRan,
                                                    toolChange, skillChange}));
}

QLayout *FindingActions::buttons() const
{
    return row({buttonFor(m_expected), buttonFor(m_incident), buttonFor(m_draft)}, 6);
}

void FindingActions::review(ReviewState state)
{
    const QStringList titles{tr("Open Again"), tr("Mark as Expected"), tr("Mark as an Incident")};
    askForNote(m_view.window(), titles.at(int(state)), sentence(m_finding->summary),
               state == ReviewState::Open ? tr("Open") : tr("Mark"),
               [this, state, finding = *m_finding](const std::string &note) {
                   return m_workspace.review(finding, state, note);
               });
}

} // namespace tw::ui
