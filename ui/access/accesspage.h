#pragma once

#include "ui/widgets/page.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

class AgentTab;
class PolicyTab;

/// Holds the tabs for policies and for agents, and the switch of the HTTP service.
class AccessPage : public Page {
    Q_OBJECT

public:
    explicit AccessPage(Workspace &workspace);

    void focusSearch() override;
    QList<QAction *> fileActions() const;

private:
    enum Tab { Policies, Agents };

    void showTab(int tab);
    void countPending();

    Workspace &m_workspace;
    PolicyTab *m_policies;
    AgentTab *m_agents;
    SegmentedControl *m_tabs = new SegmentedControl("accessTabs", tr("Section"), {{tr("Access rules")}, {}});
};

} // namespace tw::ui
