#pragma once

#include "ui/changes/changepreview.h"
#include "ui/replay/replaypanel.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/statepanel.h"

#include <QCheckBox>

namespace tw::ui {

/// The policies of any earlier time: as they stood, compared with today's, and to be restored.
class HistoryDialog : public FormDialog {
    Q_OBJECT

public:
    HistoryDialog(QWidget *parent, Workspace &workspace);

private:
    enum View { Compared, AsItStood };

    void load();
    void listVersions(RuleHistory history);
    std::int64_t selectedVersion() const;
    void openSelected();
    void listRules();
    void plan();
    void showView(int view);

    Workspace &m_workspace;
    std::shared_ptr<const RuleHistory> m_history;
    std::optional<Rules> m_earlier;
    ChangeSet m_changes;
    QStandardItemModel m_versionRows{0, 1};
    QStandardItemModel m_ruleRows{0, 3};
    TableView *m_versions = new TableView("versions", tr("Versions, newest first"), &m_versionRows, 2);
    TableView *m_rules = new TableView("earlierRules", tr("The rules as they stood"), &m_ruleRows, 2);
    StatePanel *m_rulePanel = new StatePanel(m_rules);
    ChangePreview *m_preview = new ChangePreview;
    ReplayPanel *m_replay;
    QCheckBox *m_allowlists = new QCheckBox(tr("Also its &allowlists"));
    QCheckBox *m_settings = new QCheckBox(tr("Also its &settings"));
    JobQueue m_jobs;
};

} // namespace tw::ui
