#pragma once

#include "ui/workspace/workspace.h"

#include <QMainWindow>

namespace tw::ui {

class AdminTab;
class ApprovalsPage;
class AuditPage;
class ConnectionsTab;
class Navigator;
class Place;
class PolicyTab;

/// Assembles the pages and the menus. The workspace must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workspace &workspace);

    /// Brings up the waiting calls, also while a dialog is open.
    void reviewWaiting(EntryId call = {});

Q_SIGNALS:
    void closed();

protected:
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void addPages();
    void addPagesOfMachine();
    QLayout *makeNotices();
    QLayout *makeNoticesOfMachine();
    void buildMenus();
    void addPlaceActions(QMenu *menu, Place *place, const QList<QAction *> &actions);
    void addViewMenu();
    void addHelpMenu();
    void openPalette();
    void showTitle();
    void searchTrail(const QString &query);
    void reviewDraft(QWidget *parent, const Draft &draft);
    void importHistories(const Strings &paths);

    Workspace &m_workspace;
    Navigator *m_navigator;
    AuditPage *m_audit;
    ApprovalsPage *m_approvals = nullptr; ///< Null on a hub.
    PolicyTab *m_policies;
    AdminTab *m_admin;
    ConnectionsTab *m_connections = nullptr; ///< Null on a hub.
};

} // namespace tw::ui
