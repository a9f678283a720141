#pragma once

#include "ui/policies/selectionbar.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"

namespace tw::ui {

class TryPanel;

class PolicyTab : public Tab {
    Q_OBJECT

public:
    explicit PolicyTab(Workspace &workspace);

    void focusSearch() override;
    /// Selects the policy, also if it was filtered out or folded away.
    void reveal(PolicyId id);
    QList<QAction *> fileActions() const
    {
        return {m_packs, m_import, m_importRules, m_export, m_pull, m_push, m_history};
    }
    QList<QAction *> editActions() const { return {m_renameTag}; }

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

    void openDialog(const std::optional<StoredPolicy> &existing, const Policy &draft = {});
    void duplicateSelected();
    void loadExamples();
    void importFile(const std::string &path);
    /// With a selection, the file has only those policies.
    void askToExport(const std::optional<std::vector<StoredPolicy>> &selection);

    Workspace &m_workspace;
    PolicyReview m_review;
    PolicyModel m_model;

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
    PolicyTable *m_table = new PolicyTable(m_model);
    StatePanel *m_panel = new StatePanel(m_table);
    TryPanel *m_tryPanel;
    Label *m_awaitedTags = new Label({}, Tone::Neutral);

    QAction *m_new = makeAction(this, "newPolicy", tr("New policy"), icon("add"), QKeySequence::New);
    QAction *m_edit = makeAction(m_table, "editPolicy", tr("Edit"), icon("edit"), Qt::Key_F2);
    QAction *m_duplicate =
        makeAction(m_table, "duplicatePolicy", tr("Duplicate"), icon("copy"), Qt::CTRL | Qt::Key_D);
    SelectionBar *m_selection = new SelectionBar(m_workspace, m_model, *m_table, *m_banner);
    QAction *m_fold =
        makeAction(this, "foldPolicies", tr("Fold by pack or group"), icon("fold"), Qt::CTRL | Qt::Key_G);
    QAction *m_renameTag = makeAction(this, "renameTag", tr("Rename a tag…"), icon("tag"));
    QAction *m_importRules =
        makeAction(this, "importAgentRules", tr("Import an agent’s own rules…"), icon("agent"));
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
