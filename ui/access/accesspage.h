#pragma once

#include "ui/session/session.h"
#include "ui/widgets/page.h"
#include "ui/widgets/segmentedcontrol.h"

namespace tw::ui {

class AgentTab;
class PolicyTab;

/// Holds the tabs for policies and for agents, and the switch of the HTTP service.
class AccessPage : public Page {
    Q_OBJECT

public:
    explicit AccessPage(Session &session);

    void focusSearch() override;
    QList<QAction *> fileActions() const;

private:
    enum Tab { Policies, Agents };

    void showTab(int tab);
    void countPending();

    Session &m_session;
    PolicyTab *m_policies;
    AgentTab *m_agents;
    SegmentedControl *m_tabs = new SegmentedControl("accessTabs", tr("Section"), {{tr("Access rules")}, {}});
};

} // namespace tw::ui
