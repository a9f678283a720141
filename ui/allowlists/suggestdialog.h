#pragma once

#include "core/insight/draft/suggest.h"
#include "ui/replay/replaypanel.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/widgets/statepanel.h"

#include <QComboBox>

namespace tw::ui {

/// Proposes the smallest allowlist that covers what an agent did, for review before it is created.
class SuggestDialog : public FormDialog {
    Q_OBJECT

public:
    SuggestDialog(QWidget *parent, Workspace &workspace);

Q_SIGNALS:
    void created(tw::AllowlistId id);

private:
    void load();
    void listAgents(std::vector<SuggestedAllowlist> suggestions);
    void listTools();
    void plan();

    Workspace &m_workspace;
    std::vector<SuggestedAllowlist> m_suggestions;
    ChangeSet m_changes;
    bool m_isFirstLoad = true;
    QStandardItemModel m_rows{0, 1};
    QComboBox *m_agent = new QComboBox;
    SegmentedControl *m_period = new SegmentedControl(
        "period", tr("Period"), {{tr("Day")}, {tr("Week")}, {tr("30 days")}, {tr("All time")}});
    TableView *m_tools = new TableView("suggestedTools", tr("Tools that the agent used"), &m_rows);
    StatePanel *m_panel = new StatePanel(m_tools);
    ReplayPanel *m_replay;
    JobQueue m_jobs;
};

} // namespace tw::ui
