#pragma once

#include "core/agents/setup/firstsetup.h"
#include "ui/replay/replaypanel.h"
#include "ui/widgets/formdialog.h"

class QCheckBox;

namespace tw::ui {

/// Connects the agents that are here and adds the recommended packs, after showing what those would have
/// stopped.
class SetupDialog : public FormDialog {
    Q_OBJECT

public:
    SetupDialog(QWidget *parent, Workspace &workspace);

private:
    QLayout *agentChoices();
    QLayout *packChoices();
    void plan();
    void showConfigChanges();
    Result<> apply();

    Workspace &m_workspace;
    std::vector<std::pair<QCheckBox *, AgentSetup>> m_agents;
    std::vector<std::pair<QCheckBox *, std::string>> m_packs;
    ChangeSet m_changes;
    ReplayPanel *m_replay;
};

} // namespace tw::ui
