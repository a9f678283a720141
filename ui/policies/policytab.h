#pragma once

#include "ui/policies/policymodel.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tableview.h"

namespace tw::ui {

class TryPanel;

class PolicyTab : public QWidget {
    Q_OBJECT

public:
    explicit PolicyTab(Workspace &workspace);

    void focusSearch();
    /// For the page's header.
    QWidget *buttons() const { return m_buttons; }
    QList<QAction *> fileActions() const { return {m_packs, m_import, m_export, m_pull, m_push, m_history}; }

protected:
    void showEvent(QShowEvent *) override { m_review.setWatched(true); }
    void hideEvent(QHideEvent *) override { m_review.setWatched(false); }

private:
    void layOut();
    void connectActions();
    void applyFilter();
    void refresh();
    void updateActions();
    void showCounts();
    void showFlaws();
    void reveal(PolicyId id);
    std::optional<StoredPolicy> selected() const;

    void openDialog(const std::optional<StoredPolicy> &existing, const Policy &draft = {});
    void duplicateSelected();
    void deleteSelected();
    void toggle(const StoredPolicy &stored);
    void moveSelected(Direction direction);
    void loadExamples();
    void importFile(const std::string &path);
    void exportFile(const std::string &path);

    Workspace &m_workspace;
    PolicyReview m_review;
    PolicyModel m_model;
    PolicyId m_selectedId{};

    Banner *m_banner = new Banner("accessBanner");
    Banner *m_flaws = new Banner("flaws");
    QLineEdit *m_search =
        makeLineEdit("policySearch", tr("Search policies"), tr("Search names, tags and functions"));
    SegmentedControl *m_filter =
        new SegmentedControl("policyFilter", tr("Show"),
                             {{},
                              {{}, Tone::Good},
                              {{}, Tone::Bad},
                              {{}, Tone::Warning},
                              {{}, Tone::Warning, tr("Policies that lint has a finding about")}});
    TableView *m_table = new TableView("policyTable", tr("Policies in evaluation order"), &m_model, 2);
    StatePanel *m_panel = new StatePanel(m_table);
    TryPanel *m_tryPanel;
    QWidget *m_buttons = new QWidget;

    QAction *m_new = makeAction(this, "newPolicy", tr("New policy"), icon("add"), QKeySequence::New);
    QAction *m_edit = makeAction(m_table, "editPolicy", tr("Edit"), icon("edit"), Qt::Key_F2);
    QAction *m_duplicate =
        makeAction(m_table, "duplicatePolicy", tr("Duplicate"), icon("copy"), Qt::CTRL | Qt::Key_D);
    QAction *m_moveUp = makeAction(m_table, "moveUp", tr("Move up"), icon("up"), Qt::ALT | Qt::Key_Up);
    QAction *m_moveDown =
        makeAction(m_table, "moveDown", tr("Move down"), icon("down"), Qt::ALT | Qt::Key_Down);
    QAction *m_delete =
        makeAction(m_table, "deletePolicy", tr("Delete"), icon("delete"), QKeySequence::Delete);
    QAction *m_import = makeAction(this, "importPolicies", tr("Import policies…"), icon("import"));
    QAction *m_export = makeAction(this, "exportPolicies", tr("Export policies…"), icon("export"));
    QAction *m_pull = makeAction(this, "pullPolicies", tr("Pull from server…"), icon("down"));
    QAction *m_push = makeAction(this, "pushPolicies", tr("Push to server…"), icon("up"));
    QAction *m_try = makeAction(this, "tryCall", tr("Try a call"), icon("play"), Qt::CTRL | Qt::Key_T);
    QAction *m_history =
        makeAction(this, "policyHistory", tr("Policy history…"), icon("history"), Qt::CTRL | Qt::Key_H);
    QAction *m_packs = makeAction(this, "starterPacks", tr("Starter packs…"), icon("access"));
    QAction *m_examples = makeAction(this, "loadExamples", tr("Load example policies"));
    QAction *m_showAll = makeAction(this, "showAllPolicies", tr("Show all policies"));
};

} // namespace tw::ui
