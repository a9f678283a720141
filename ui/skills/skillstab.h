#pragma once

#include "core/skills/skillplan.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

class SkillsTab : public Tab {
    Q_OBJECT

public:
    explicit SkillsTab(Workspace &workspace);

    void focusSearch() override { m_table->setFocus(); }

Q_SIGNALS:
    void searchRequested(const QString &query);

protected:
    void showEvent(QShowEvent *event) override;

private:
    enum Column { Name, State, Consent, Calls, Folder, ColumnCount };
    using Planner = std::function<Result<SkillPlan>(Backend &, const Supervision &)>;

    void connectActions();
    void reload();
    void showSkills(std::vector<KnownSkill> skills);
    void updateActions();
    void askForSource();
    /// Plans in the background, since that may clone a repository, and then opens the dialog.
    void plan(const Planner &planner);
    const KnownSkill *selected() const;

    Workspace &m_workspace;
    std::vector<KnownSkill> m_skills;
    QString m_unreadSource; ///< What was last typed as a source, until a skill has been read.
    QStandardItemModel m_rows{0, ColumnCount};
    Banner *m_banner = new Banner("skillsBanner");
    TableView *m_table = new TableView("skillTable", tr("Skills"), &m_rows, 2);
    StatePanel *m_panel = new StatePanel(m_table);
    QAction *m_install =
        makeAction(this, "installSkill", tr("Install a skill…"), icon("add"), QKeySequence::New);
    QAction *m_review = makeAction(m_table, "reviewSkill", tr("Review…"), icon("check"));
    QAction *m_resume = makeAction(m_table, "resumeSkill", tr("Resume…"), icon("play"));
    QAction *m_update = makeAction(m_table, "updateSkill", tr("Update…"), icon("refresh"));
    QAction *m_showCalls = makeAction(m_table, "showSkillCalls", tr("Show calls"), icon("search"));
    QAction *m_remove =
        makeAction(m_table, "removeSkill", tr("Remove…"), icon("delete"), QKeySequence::Delete);
    QAction *m_removeFiles = makeAction(m_table, "removeSkillFiles", tr("Remove without its commands…"));
    JobQueue m_surveyor;
    JobQueue m_planner;
};

} // namespace tw::ui
