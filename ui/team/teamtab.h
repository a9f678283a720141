#pragma once

#include "ui/widgets/banner.h"
#include "ui/widgets/factsview.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// The team that this store belongs to: what is shared with it, and its rules, which cannot be edited here.
class TeamTab : public Tab {
    Q_OBJECT

public:
    explicit TeamTab(Workspace &workspace);

    void focusSearch() override { m_table->setFocus(); }

protected:
    void showEvent(QShowEvent *event) override;

private:
    void load();
    void showStatus(const Result<std::optional<team::TeamStatus>> &status);
    void showRules();
    void join();
    void sync();
    void leave();

    Workspace &m_workspace;
    QStandardItemModel m_rows{0, 3};
    Banner *m_banner = new Banner("teamBanner");
    FactsView *m_facts = new FactsView("teamFacts", tr("The team, and what is shared"));
    TableView *m_table = new TableView("baselineTable", tr("The team’s rules"), &m_rows);
    StatePanel *m_panel = nullptr;
    QAction *m_join = makeAction(this, "joinTeam", tr("Join a team…"), icon("connect"));
    QAction *m_sync = makeAction(this, "syncTeam", tr("Sync now"), icon("refresh"));
    QAction *m_leave = makeAction(this, "leaveTeam", tr("Leave…"), icon("close"));
    JobQueue m_jobs;
};

} // namespace tw::ui
