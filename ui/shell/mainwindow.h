#pragma once

#include "ui/workspace/workspace.h"

#include <QMainWindow>

class QActionGroup;
class QStackedWidget;

namespace tw::ui {

class AccessPage;
class AuditPage;
class NavigationRail;
class Page;

/// Assembles the pages and the menus. The workspace must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workspace &workspace);

protected:
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void reviewDraft(QWidget *parent, const Draft &draft);
    void addPage(Page *page);
    void showPage(Page *page);
    void showTitle();
    void addPageActions(QMenu *menu, Page *page, const QList<QAction *> &actions);
    void buildMenus(AuditPage *audit, AccessPage *access);
    QMenu *themeMenu();
    void importHistories(const Strings &paths);

    Workspace &m_workspace;
    NavigationRail *m_rail;
    QStackedWidget *m_pages;
    QActionGroup *m_pageActions;
};

} // namespace tw::ui
