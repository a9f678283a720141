#pragma once

#include "ui/audit/trailtasks.h"
#include "ui/sessions/sessionbrowser.h"
#include "ui/sessions/sessionview.h"
#include "ui/widgets/page.h"

namespace tw::ui {

/// The list of sessions and findings, or in its place one session. On a new store it scans the histories by
/// itself.
class SessionsPage : public Page {
    Q_OBJECT

public:
    explicit SessionsPage(Workspace &workspace);

    void focusSearch() override;
    /// Opens the session of that row, at that row.
    void openRow(EntryId row);

Q_SIGNALS:
    void sessionOpened();
    /// At the start, if the trail has calls but none is in a session.
    void foundOnlyLooseCalls();

private:
    void open(const std::string &session, EntryId row);
    void greet(bool isEmpty);
    void showScan(const ScanReport &report);

    Workspace &m_workspace;
    Banner *m_banner = new Banner("sessionsBanner");
    QAction *m_scan = makeAction(this, "scan", tr("Scan histories"), icon("import"));
    QAction *m_setup = makeAction(this, "setup", tr("Protect my agents…"), icon("access"));
    SessionBrowser *m_browser;
    SessionView *m_view;
    QStackedLayout *m_stack = nullptr;
    TrailTasks m_tasks;
    JobQueue m_jobs;
};

} // namespace tw::ui
