#pragma once

#include "core/insight/coverage.h"
#include "ui/entries/calllist.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"
#include "ui/widgets/tableview.h"

#include <QStandardItemModel>

namespace tw::ui {

/// The calls in connected agents' histories that have no decision on record.
class CoverageTab : public Tab {
    Q_OBJECT

public:
    explicit CoverageTab(Workspace &workspace);

    void focusSearch() override;

Q_SIGNALS:
    void connectionsRequested();

protected:
    void showEvent(QShowEvent *event) override;

private:
    void measure();
    void present(const std::vector<Coverage> &agents);
    void showMessage(const StatePanel::Message &message);

    Workspace &m_workspace;
    QStandardItemModel m_rows{0, 3};
    TableView *m_agents = new TableView("coverageTable", tr("Connected agents"), &m_rows);
    Card *m_agentCard = new Card(withMargins(column({m_agents}), 3));
    Label *m_advice = Label::note(tr(
        "These calls ran without Toolwarden being asked. An agent skips a hook that it does not trust yet, "
        "that it has not loaded since it started, or that another setting switches off."));
    CallList *m_calls;
    StatePanel *m_message = new StatePanel(new QWidget);
    QAction *m_check =
        makeAction(this, "checkCoverage", tr("Check again"), icon("refresh"), QKeySequence::Refresh);
    QAction *m_connect = makeAction(this, "openConnections", tr("Connect an agent"));
    JobQueue m_jobs;
};

} // namespace tw::ui
