#pragma once

#include "ui/access/gridmodel.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// Who can call what, and for the selected cell the policies that say so.
class GridTab : public Tab {
    Q_OBJECT

public:
    explicit GridTab(Workspace &workspace);

    void focusSearch() override { m_table->isVisible() ? m_table->setFocus() : setFocus(); }

protected:
    void showEvent(QShowEvent *) override { reload(); }

private:
    void reload();
    void showCell();

    Workspace &m_workspace;
    GridModel m_model;
    QStandardItemModel m_steps{0, 3};
    std::vector<PolicyId> m_stepPolicies;
    TableView *m_table = new TableView("accessGrid", tr("Callers by targets"), &m_model, 2);
    StatePanel *m_panel = new StatePanel(m_table);
    Label *m_heading = Label::heading({});
    Label *m_note = Label::note();
    TableView *m_stepTable = new TableView("gridPolicies", tr("The policies for this cell"), &m_steps);
    Card *m_details = new Card(withMargins(column({m_heading, m_note, {m_stepTable, 1}}, 4), 10));
    JobQueue m_jobs;
};

} // namespace tw::ui
