#include "ui/agents/agenttab.h"

#include "ui/agents/agentdialogs.h"
#include "ui/agents/approvedialog.h"

namespace tw::ui {

AgentTab::AgentTab(Workspace &workspace)
    : Tab("agentsPage", tr("Agent tags"))
    , m_workspace(workspace)
    , m_model(workspace)
    , m_jobs(workspace.pool())
{
    layOut();
    connectActions();
    connect(m_search, &QLineEdit::textChanged, this, &AgentTab::applyFilter);
    connect(m_filter, &SegmentedControl::chosen, this, &AgentTab::applyFilter);
    connect(&m_model, &QAbstractItemModel::modelReset, this, &AgentTab::refresh);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        m_selectedId = m_table->selectedRow() < 0 ? "" : m_model.agentAt(m_table->selectedRow()).id;
        updateActions();
    });
    connect(&m_sightingTimer, &QTimer::timeout, this, &AgentTab::loadLastSeen);
    m_sightingTimer.start(std::chrono::seconds(1));
    refresh();
}

void AgentTab::layOut()
{
    makeSearchField(m_search, m_table);
    m_table->setColumnWidths({20, 28, 28, 10, 26, 12});
    m_table->scaleToFit({AgentModel::Name, AgentModel::Requested, AgentModel::Granted, AgentModel::Url});
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    build(tr("Policies see only the tags that you have approved."), row({asPrimary(buttonFor(m_add))}),
          column({row({{m_search, 1},
                       m_filter,
                       buttonFor(m_approve),
                       buttonFor(m_reject),
                       buttonFor(m_revoke),
                       row({iconButtonFor(m_key), iconButtonFor(m_edit), iconButtonFor(m_remove)}, 0)}),
                  {m_panel, 1}}));
}

void AgentTab::connectActions()
{
    using Opener = void (*)(QWidget *, Workspace &, const Agent &);
    const auto opens = [this](QAction *action, Opener open) {
        connect(action, &QAction::triggered, this, [this, open] { open(this, m_workspace, *selected()); });
    };
    connect(m_add, &QAction::triggered, this, [this] { askToAddAgent(this, m_workspace); });
    opens(m_approve, [](QWidget *parent, Workspace &workspace, const Agent &agent) {
        (new ApproveDialog(parent, workspace, agent))->open();
    });
    opens(m_reject, askToRejectAgent);
    opens(m_revoke, askToRevokeAgent);
    opens(m_key, askForNewKey);
    opens(m_edit, askToEditAgent);
    opens(m_remove, askToRemoveAgent);
    connect(m_table, &QTableView::activated, this,
            [this] { (m_approve->isEnabled() ? m_approve : m_edit)->trigger(); });
}

void AgentTab::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

void AgentTab::showEvent(QShowEvent *)
{
    loadLastSeen();
}

void AgentTab::loadLastSeen()
{
    if (!isVisible() || m_jobs.isBusy())
        return;
    m_jobs.run([](Backend &backend) { return backend.rules().lastSeen(); },
               [this](Result<LastSeen::Times> times) {
                   if (times)
                       m_model.setLastSeen(std::move(*times));
               });
}

void AgentTab::applyFilter()
{
    const int choice = m_filter->current();
    m_model.setFilter(m_search->text(),
                      choice == 0 ? std::nullopt : std::optional(AgentModel::Group(choice - 1)));
}

void AgentTab::refresh()
{
    const auto allPending =
        std::ranges::count(m_workspace.rules().agents, AgentStatus::Pending, &Agent::status);
    setNote(allPending == 0 ? QString() : tr("%1 pending").arg(allPending));
    const int pending = m_model.countOf(AgentModel::Group::Pending);
    const int approved = m_model.countOf(AgentModel::Group::Approved);
    const int other = m_model.countOf(AgentModel::Group::Other);
    m_filter->setText(0, tr("All %1").arg(pending + approved + other));
    m_filter->setText(1, tr("Pending %1").arg(pending));
    m_filter->setText(2, tr("Approved %1").arg(approved));
    m_filter->setText(3, tr("Other %1").arg(other));

    if (m_workspace.rules().agents.empty())
        m_panel->showMessage(
            {"agent", tr("No agents yet"),
             tr("Policies know callers and targets by their tags. Add an agent to give it tags, "
                "and a key for the HTTP service."),
             m_add});
    else if (m_model.rowCount() == 0)
        m_panel->showMessage({"search", tr("No agents match"), tr("Nothing fits this search and filter.")});
    else
        m_panel->showContent();
    if (const int row = m_model.rowOf(m_selectedId); row >= 0)
        m_table->selectRow(row);
    updateActions();
}

void AgentTab::updateActions()
{
    const Agent *agent = m_table->selectedRow() < 0 ? nullptr : selected();
    for (QAction *action : {m_key, m_edit, m_remove})
        action->setEnabled(agent != nullptr);
    m_approve->setEnabled(agent && agent->status() != AgentStatus::Approved);
    m_reject->setEnabled(agent && agent->status() == AgentStatus::Pending);
    m_revoke->setEnabled(agent && !agent->isBarred());
}

} // namespace tw::ui
