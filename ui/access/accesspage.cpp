#include "ui/access/accesspage.h"

#include "ui/access/servicecontrol.h"
#include "ui/agents/agenttab.h"
#include "ui/policies/policytab.h"

namespace tw::ui {

AccessPage::AccessPage(Workspace &workspace)
    : Page("accessPage", tr("Access management"), "access")
    , m_workspace(workspace)
    , m_policies(new PolicyTab(workspace))
    , m_agents(new AgentTab(workspace))
{
    addActions({workspace.undoAction(), workspace.redoAction()});
    build(tr("Who may call what. The first policy from the top that covers a call decides it."),
          row({m_policies->buttons(), m_agents->buttons()}),
          column({row({m_tabs, {}, new ServiceControl(workspace)}), {m_policies, 1}, {m_agents, 1}}));

    connect(m_tabs, &SegmentedControl::chosen, this, &AccessPage::showTab);
    for (const QAction *action : fileActions() + actions())
        connect(action, &QAction::triggered, this, [this] { showTab(Policies); });
    connect(&workspace, &Workspace::rulesChanged, this, &AccessPage::countPending);
    countPending();
    showTab(Policies);
}

QList<QAction *> AccessPage::fileActions() const
{
    return m_policies->fileActions();
}

void AccessPage::focusSearch()
{
    m_tabs->current() == Policies ? m_policies->focusSearch() : m_agents->focusSearch();
}

void AccessPage::showTab(int tab)
{
    m_tabs->setCurrent(tab);
    const QWidgetList ofPolicies{m_policies, m_policies->buttons()};
    const QWidgetList ofAgents{m_agents, m_agents->buttons()};
    for (QWidget *widget : tab == Policies ? ofAgents : ofPolicies)
        widget->hide();
    for (QWidget *widget : tab == Policies ? ofPolicies : ofAgents)
        widget->show();
}

void AccessPage::countPending()
{
    const auto pending = std::ranges::count(m_workspace.rules().agents, AgentStatus::Pending, &Agent::status);
    m_tabs->setText(Agents, pending == 0 ? tr("Agent tags") : tr("Agent tags · %1 pending").arg(pending));
}

} // namespace tw::ui
