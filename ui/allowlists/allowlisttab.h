#pragma once

#include "ui/allowlists/allowlisteditor.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"

namespace tw::ui {

class AllowlistTab : public Tab {
    Q_OBJECT

public:
    explicit AllowlistTab(Workspace &workspace);

    void focusSearch() override { m_editor->focusTools(); }

private:
    void refresh();
    void showSelected();
    void add(Allowlist allowlist);
    void deleteSelected();

    Workspace &m_workspace;
    std::vector<StoredAllowlist> m_lists;
    AllowlistId m_selectedId{};
    QStandardItemModel m_model;
    Banner *m_banner = new Banner("allowlistBanner");
    TableView *m_table = new TableView("allowlistTable", tr("Allowlists"), &m_model, 2);
    AllowlistEditor *m_editor;
    QWidget *m_body = new QWidget;
    StatePanel *m_empty = new StatePanel(new QWidget);

    QAction *m_new = makeAction(this, "newAllowlist", tr("New allowlist"), icon("add"), QKeySequence::New);
    QAction *m_suggest = makeAction(this, "suggestAllowlist", tr("Suggest…"), icon("history"));
    QAction *m_rename = makeAction(m_table, "renameAllowlist", tr("Rename"), icon("edit"), Qt::Key_F2);
    QAction *m_duplicate =
        makeAction(m_table, "duplicateAllowlist", tr("Duplicate"), icon("copy"), Qt::CTRL | Qt::Key_D);
    QAction *m_delete =
        makeAction(m_table, "deleteAllowlist", tr("Delete"), icon("delete"), QKeySequence::Delete);
};

} // namespace tw::ui
