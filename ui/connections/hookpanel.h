#pragma once

#include "ui/widgets/banner.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// Each agent's state as `doctor` has it, with Connect and Disconnect.
class HookPanel : public Card {
    Q_OBJECT

public:
    HookPanel(Workspace &workspace, Banner *banner);

    /// For the page's header.
    QLayout *buttons() const;

protected:
    void showEvent(QShowEvent *event) override;

private:
    void examine();
    void loadLastCalls();
    void showHealth();
    void updateActions();
    void preview(ConfigChange::Aim aim);
    void offer(const CodingAgent &agent, bool connects, const Result<std::vector<ConfigChange>> &changes);

    Workspace &m_workspace;
    Banner *m_banner;
    std::vector<AgentHealth> m_agents;
    QStandardItemModel m_rows{int(codingAgents().size()), 5};
    TableView *m_table = new TableView("hookTable", tr("Agents and their hooks"), &m_rows, 2);
    QAction *m_connect = makeAction(m_table, "connectAgent", tr("Connect…"), icon("connect"));
    QAction *m_disconnect = makeAction(m_table, "disconnectAgent", tr("Disconnect…"), icon("close"));
    QAction *m_test = makeAction(this, "testHooks", tr("Test again"), icon("refresh"), QKeySequence::Refresh);
    QTimer m_lastCallTimer;
    JobQueue m_jobs;
    JobQueue m_planner; ///< So that a preview does not wait for the self-tests.
};

} // namespace tw::ui
