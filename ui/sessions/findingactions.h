#pragma once

#include "ui/widgets/controls.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// What can be done with a finding: call it expected or an incident, or draft the rule that would have
/// stopped it.
class FindingActions : public QObject {
    Q_OBJECT

public:
    /// The actions are added to the view, which owns this.
    FindingActions(Workspace &workspace, QWidget &view);

    /// Null for none.
    void setFinding(const Finding *finding);
    QLayout *buttons() const;

private:
    void review(ReviewState state);

    Workspace &m_workspace;
    QWidget &m_view;
    std::optional<Finding> m_finding;
    QAction *m_expected;
    QAction *m_incident;
    QAction *m_draft;
    JobQueue m_jobs;
};

} // namespace tw::ui
