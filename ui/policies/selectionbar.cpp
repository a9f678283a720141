#include "ui/policies/selectionbar.h"

#include "ui/look/plaintext.h"
#include "ui/replay/proposal.h"

#include <QAction>

namespace tw::ui {
namespace {

/// “Refunds”, or "12 policies".
QString nameOfPolicies(const std::vector<StoredPolicy> &policies)
{
    return policies.size() == 1 ? SelectionBar::tr("“%1”").arg(shown(policies.front().rule.name))
                                : shown(counted(std::ssize(policies), "policy", "policies"));
}

} // namespace

SelectionBar::SelectionBar(Workspace &workspace, PolicyModel &model, PolicyTable &table, Banner &banner)
    : m_workspace(workspace)
    , m_model(model)
    , m_table(table)
    , m_banner(banner)
{
    setObjectName("selectionBar");
    setTone(Tone::Accent);
    m_count->setObjectName("selectedCount");
    setLayout(row({{m_count, 1},
                   buttonFor(m_on),
                   buttonFor(m_off),
                   buttonFor(m_top),
                   buttonFor(m_bottom),
                   buttonFor(m_export),
                   buttonFor(m_delete)}));
    layout()->setContentsMargins(12, 6, 6, 6);

    const auto all = [this]() -> const std::vector<StoredPolicy> & { return m_workspace.rules().policies; };
    connect(m_on, &QAction::triggered, this, [this] { switchPolicies(m_table.selectedPolicies(), true); });
    connect(m_off, &QAction::triggered, this, [this] { switchPolicies(m_table.selectedPolicies(), false); });
    connect(m_up, &QAction::triggered, this,
            [this, all] { move(planMove(all(), selectedIds(), Direction::Up)); });
    connect(m_down, &QAction::triggered, this,
            [this, all] { move(planMove(all(), selectedIds(), Direction::Down)); });
    connect(m_top, &QAction::triggered, this, [this, all] { move(planMoveTo(all(), selectedIds(), 0)); });
    connect(m_bottom, &QAction::triggered, this,
            [this, all] { move(planMoveTo(all(), selectedIds(), all().size())); });
    connect(m_export, &QAction::triggered, this,
            [this] { Q_EMIT exportRequested(m_table.selectedPolicies()); });
    connect(m_delete, &QAction::triggered, this, &SelectionBar::deleteSelected);
    connect(&model, &PolicyModel::moveRequested, this, &SelectionBar::moveBefore);
    connect(&model, &PolicyModel::switchRequested, this, [this](int row, bool on) {
        std::vector<StoredPolicy> policies;
        for (const StoredPolicy *stored : m_model.rowAt(row).policies)
            policies.push_back(*stored);
        switchPolicies(policies, on);
    });
    connect(&table, &PolicyTable::selectedChanged, this, &SelectionBar::refresh);
    refresh();
}

std::set<PolicyId> SelectionBar::selectedIds() const
{
    std::set<PolicyId> ids;
    for (const int row : m_table.selectedRows()) {
        for (const StoredPolicy *stored : m_model.rowAt(row).policies)
            ids.insert(stored->id);
    }
    return ids;
}

void SelectionBar::refresh()
{
    const std::vector<int> rows = m_table.selectedRows();
    const int count = int(selectedIds().size());
    for (QAction *action : {m_on, m_off, m_top, m_bottom, m_export, m_delete})
        action->setEnabled(count > 0);
    // Otherwise a step would pass neighbours that cannot be seen.
    const bool canStep = count > 0 && m_model.isInEvaluationOrder()
                         && m_model.rowCount() == std::ssize(m_workspace.rules().policies);
    m_up->setEnabled(canStep && rows.back() >= count);
    m_down->setEnabled(canStep && rows.front() < m_model.rowCount() - count);
    m_count->setText(tr("%1 selected").arg(shown(counted(count, "policy", "policies"))));
    setVisible(count > 1);
}

void SelectionBar::switchPolicies(const std::vector<StoredPolicy> &policies, bool on)
{
    ChangeSet changes;
    for (const StoredPolicy &stored : policies) {
        if (stored.rule.enabled != on)
            changes.policies.emplace_back(PolicyChange::editing(stored, stored.rule)).after->enabled = on;
    }
    if (!changes.isEmpty())
        propose(parentWidget(), m_workspace,
                {std::move(changes),
                 (on ? tr("switch on %1") : tr("switch off %1")).arg(nameOfPolicies(policies)),
                 on ? tr("Switch on") : tr("Switch off")});
}

void SelectionBar::move(const Result<ChangeSet> &changes)
{
    if (!changes)
        m_banner.showMessage(Tone::Bad, sentence(changes.error().message));
    else if (!changes->isEmpty())
        propose(parentWidget(), m_workspace,
                {*changes, tr("move %1").arg(nameOfPolicies(m_table.selectedPolicies())), tr("Move")});
}

void SelectionBar::moveBefore(int row)
{
    const std::vector<StoredPolicy> &all = m_workspace.rules().policies;
    const bool isPastLast = row >= m_model.rowCount();
    const PolicyId neighbour = m_model.rowAt(isPastLast ? row - 1 : row).policies.front()->id;
    move(planMoveTo(all, selectedIds(),
                    std::ranges::find(all, neighbour, &StoredPolicy::id) - all.begin()
                        + (isPastLast ? 1 : 0)));
}

void SelectionBar::deleteSelected()
{
    const std::vector<StoredPolicy> policies = m_table.selectedPolicies();
    const QString name = nameOfPolicies(policies);
    ChangeSet changes;
    std::ranges::transform(policies, std::back_inserter(changes.policies), PolicyChange::removing);
    propose(parentWidget(), m_workspace,
            {std::move(changes), tr("delete %1").arg(name), tr("Delete"), [this, name](bool applied) {
                 if (applied)
                     m_banner.showUndoable(tr("Deleted %1.").arg(name), m_workspace.undoStack());
             }});
}

} // namespace tw::ui
