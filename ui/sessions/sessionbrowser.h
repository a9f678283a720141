#pragma once

#include "ui/entries/calllist.h"
#include "ui/entries/queryedit.h"
#include "ui/sessions/findingactions.h"
#include "ui/sessions/listmodels.h"
#include "ui/sessions/livereload.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tableview.h"

#include <QCheckBox>
#include <QComboBox>
#include <QStackedWidget>

namespace tw::ui {

/// All sessions, or all findings, narrowed by a search and by project.
class SessionBrowser : public QWidget {
    Q_OBJECT

public:
    SessionBrowser(Workspace &workspace, StatePanel::Message whenEmpty);

    void focusSearch() { m_search->focusAndSelect(); }
    void focusList() { (m_tabs->current() == 0 ? m_sessionTable : m_findingTable)->setFocus(); }
    void showFindings();
    void load();

Q_SIGNALS:
    void sessionChosen(const std::string &session, tw::EntryId row);
    /// After a load without a search.
    void loaded(bool isEmpty);

private:
    void layOut();
    void connectLists();
    void listProjects();
    void narrow();
    void showState();
    const Finding *selectedFinding() const;

    Workspace &m_workspace;
    StatePanel::Message m_whenEmpty;
    Query m_query;
    SessionList m_list;
    SessionListModel m_sessions;
    FindingListModel m_findings;
    std::string m_selectedSession;
    std::string m_selectedFinding;
    TableView *m_sessionTable = new TableView("sessionTable", tr("Sessions"), &m_sessions);
    TableView *m_findingTable = new TableView("findingTable", tr("Findings"), &m_findings, 2);
    SegmentedControl *m_tabs =
        new SegmentedControl("sessionTabs", tr("Show"), {{tr("Sessions")}, {tr("Findings")}});
    QueryEdit *m_search;
    QComboBox *m_project = new QComboBox;
    QCheckBox *m_showAll = new QCheckBox;
    QStackedWidget *m_lists = new QStackedWidget;
    StatePanel *m_sessionPanel = new StatePanel(m_sessionTable);
    StatePanel *m_findingPanel = new StatePanel(m_findingTable);
    CallList *m_evidence;
    FindingActions *m_actions;
    QAction *m_openFinding = makeAction(m_findingTable, "openFinding", tr("Open session"), icon("session"));
    QAction *m_retry = makeAction(this, "retrySessions", tr("Try again"));
    LiveReload m_reload;
    JobQueue m_jobs;
};

} // namespace tw::ui
