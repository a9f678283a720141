#pragma once

#include "ui/replay/replaypanel.h"
#include "ui/widgets/formdialog.h"

class QCheckBox;

namespace tw::ui {

/// Connects the agents that are here and adds the recommended packs, after showing what those would have
/// stopped.
class SetupDialog : public FormDialog {
    Q_OBJECT

public:
    using Agents = std::vector<SetupBackend::AgentSetup>;

    SetupDialog(QWidget *parent, Workspace &workspace, const Agents &agents);

private:
    QLayout *agentChoices(const Agents &agents);
    QLayout *packChoices();
    void plan();
    void showConfigChanges();
    void apply(const Finish &finish);

    Workspace &m_workspace;
    std::vector<std::pair<QCheckBox *, SetupBackend::AgentSetup>> m_agents;
    std::vector<std::pair<QCheckBox *, std::string>> m_packs;
    ChangeSet m_changes;
    QStringList m_done;
    ReplayPanel *m_replay;
};

} // namespace tw::ui
