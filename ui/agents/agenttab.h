#pragma once

#include "ui/agents/agentmodel.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"
#include "ui/widgets/tableview.h"

namespace tw::ui {

class AgentTab : public Tab {
    Q_OBJECT

public:
    explicit AgentTab(Workspace &workspace);

    void focusSearch() override;

protected:
    void showEvent(QShowEvent *event) override;

private:
    void layOut();
    void connectActions();
    void applyFilter();
    void refresh();
    void updateActions();
    void loadLastSeen();
    const Agent *selected() const { return m_workspace.rules().findAgent(m_selectedId); }

    Workspace &m_workspace;
    AgentModel m_model;
    std::string m_selectedId;
    QLineEdit *m_search = makeLineEdit("agentSearch", tr("Search agents"), tr("Search names and tags"));
    SegmentedControl *m_filter = new SegmentedControl(
        "agentFilter", tr("Show"), {{}, {{}, Tone::Warning}, {{}, Tone::Good}, {{}, Tone::Bad}});
    TableView *m_table = new TableView("agentTable", tr("Agents"), &m_model, 2);
    StatePanel *m_panel = new StatePanel(m_table);

    QAction *m_add = makeAction(this, "addAgent", tr("Add agent"), icon("add"), QKeySequence::New);
    QAction *m_approve = makeAction(m_table, "approveAgent", tr("Approve…"), icon("check"));
    QAction *m_reject = makeAction(m_table, "rejectAgent", tr("Reject…"), icon("close"));
    QAction *m_revoke = makeAction(m_table, "revokeAgent", tr("Revoke…"), icon("block"));
    QAction *m_key = makeAction(m_table, "newKey", tr("New key…"), icon("key"));
    QAction *m_edit = makeAction(m_table, "editAgent", tr("Edit…"), icon("edit"), Qt::Key_F2);
    QAction *m_remove =
        makeAction(m_table, "removeAgent", tr("Remove…"), icon("delete"), QKeySequence::Delete);

    QTimer m_sightingTimer;
    JobQueue m_jobs;
};

} // namespace tw::ui
