#pragma once

#include "ui/replay/replaypanel.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/statepanel.h"

#include <QCheckBox>
#include <QComboBox>

namespace tw::ui {

/// Shows what would become of each of an agent's own permission rules, and imports them as one step.
class PermissionsDialog : public FormDialog {
    Q_OBJECT

public:
    PermissionsDialog(QWidget *parent, Workspace &workspace);

private:
    void connectControls();
    void review();
    void present();

    Workspace &m_workspace;
    std::vector<const CodingAgent *> m_agents = agentsWithPermissions();
    std::string m_project;
    Strings m_chosenFiles;
    PermissionImport m_import;
    ChangeSet m_changes;
    QStandardItemModel m_rows{0, 3};

    QComboBox *m_agent = new QComboBox;
    QAction *m_chooseProject = makeAction(this, "chooseProject", tr("Add a project’s rules…"));
    QAction *m_chooseFile = makeAction(this, "chooseRulesFile", tr("Choose a file…"));
    Label *m_source = new Label({}, Tone::Neutral);
    Label *m_summary = Label::heading({});
    TableView *m_table = new TableView("ruleTable", tr("The agent’s rules"), &m_rows, 2);
    StatePanel *m_panel = new StatePanel(m_table);
    Label *m_notes = Label::note();
    QCheckBox *m_forAll = new QCheckBox(tr("For &all coding agents"));
    QCheckBox *m_tidy = new QCheckBox(tr("&Leave out covered rules, and allows that were never used"));
    ReplayPanel *m_replay;
    JobQueue m_jobs;
};

} // namespace tw::ui
