#pragma once

#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// The yeses that hold for later calls.
class GrantsTab : public Tab {
    Q_OBJECT

public:
    explicit GrantsTab(Workspace &workspace);

    void showGrants(std::vector<Grant> grants);
    void focusSearch() override { m_table->isVisible() ? m_table->setFocus() : setFocus(); }

private:
    void revokeSelected();

    Workspace &m_workspace;
    std::vector<Grant> m_grants;
    QStandardItemModel m_rows;
    TableView *m_table = new TableView("grantTable", tr("Grants"), &m_rows, 2);
    StatePanel *m_panel = new StatePanel(m_table);
    QAction *m_revoke = makeAction(m_table, "revokeGrant", tr("Revoke"), icon("block"), QKeySequence::Delete);
};

} // namespace tw::ui
