#pragma once

#include "ui/widgets/banner.h"
#include "ui/widgets/page.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// A hub's machines with what needs looking into, and the baseline that they run.
class MachinesPage : public Page {
    Q_OBJECT

public:
    explicit MachinesPage(Workspace &workspace);

    void focusSearch() override { m_table->setFocus(); }

Q_SIGNALS:
    void searchRequested(const QString &query);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void load();
    void showMachines(team::HubOverview hub);
    const Machine *selected() const;
    void updateActions();
    void publish();
    void chooseGroup();
    void clearFlag();
    void revoke();
    /// Asks first, in a dialog with that body.
    void change(const QString &title, const QString &verb, QLayout *body,
                std::function<std::function<Result<>(Backend &)>()> makeJob);

    Workspace &m_workspace;
    team::HubOverview m_hub;
    QStandardItemModel m_rows{0, 6};
    Banner *m_banner = new Banner("machinesBanner");
    Label *m_baseline = Label::note();
    TableView *m_table = new TableView("machineTable", tr("Machines"), &m_rows, 2);
    StatePanel *m_panel = new StatePanel(m_table);
    QAction *m_invite = makeAction(this, "invite", tr("Invite…"), icon("add"));
    QAction *m_publish = makeAction(this, "publish", tr("Publish…"), icon("export"));
    QAction *m_showRows = makeAction(m_table, "showRows", tr("Show its calls"), icon("search"));
    QAction *m_group = makeAction(m_table, "setGroup", tr("Group…"), icon("tag"));
    QAction *m_clear = makeAction(m_table, "clearFlag", tr("Clear flag…"), icon("check"));
    QAction *m_revoke = makeAction(m_table, "revoke", tr("Revoke…"), icon("block"));
    QTimer m_timer;
    JobQueue m_jobs;
};

} // namespace tw::ui
