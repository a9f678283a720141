#pragma once

#include "ui/entries/sectionview.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/factsview.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// The calls that wait for a person, and the answers to them.
class WaitingTab : public Tab {
    Q_OBJECT

public:
    explicit WaitingTab(Workspace &workspace);

    void focusSearch() override { m_table->isVisible() ? m_table->setFocus() : setFocus(); }
    void select(EntryId call);

private:
    enum Column { Left, Agent, Project, Tool, Summary, AskedBy };

    QPushButton *allowForButton();
    void showWaiting();
    void showSelected();
    void showDetails(const WaitingCall &call);
    void countDown();
    std::vector<EntryId> selectedIds() const;
    void answer(const std::vector<EntryId> &ids, const Answer &answer);
    void reviewDraft();

    Workspace &m_workspace;
    std::vector<WaitingCall> m_calls;
    QStandardItemModel m_rows;
    QTimer m_clock;

    Banner *m_banner = new Banner("approvalsBanner");
    TableView *m_table = new TableView("waitingTable", tr("Waiting calls"), &m_rows);
    StatePanel *m_panel = new StatePanel(m_table);
    Label *m_hint =
        Label::note(tr("Select a call, with a click or the Down key, to see it whole and answer it."));
    Card *m_details = new Card;
    FactsView *m_facts = new FactsView("waitingFacts", tr("Facts about the call"));
    SectionView *m_arguments = new SectionView("waitingArguments", tr("Arguments"));
    SectionView *m_rawArguments = new SectionView("waitingJson", tr("All arguments"));
    QLineEdit *m_note =
        makeLineEdit("denyNote", tr("Note for the agent"), tr("A note for the agent, sent with a denial"));
    QAction *m_allow =
        makeAction(this, "allowOnce", tr("Allow once"), icon("check"), Qt::CTRL | Qt::Key_Return);
    QAction *m_forSession =
        makeAction(this, "allowForSession", tr("For this &session"), {}, Qt::CTRL | Qt::Key_S);
    QAction *m_forProject =
        makeAction(this, "allowForProject", tr("For this &project"), {}, Qt::CTRL | Qt::Key_P);
    QAction *m_always = makeAction(this, "allowAlways", tr("&Always, as a policy…"), {},
                                   Qt::CTRL | Qt::SHIFT | Qt::Key_Return);
    QAction *m_deny =
        makeAction(this, "denyCall", tr("Deny"), icon("block", Tone::Bad), Qt::CTRL | Qt::Key_D);
};

} // namespace tw::ui
