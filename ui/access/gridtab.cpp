#include "ui/access/gridtab.h"

#include "core/rules/wording.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QHeaderView>

namespace tw::ui {

GridTab::GridTab(Workspace &workspace)
    : Tab("gridPage", tr("Who can call what"))
    , m_workspace(workspace)
    , m_jobs(workspace.pool())
{
    addActions({workspace.undoAction(), workspace.redoAction()});
    m_table->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_table->verticalHeader()->show();
    m_table->verticalHeader()->setSectionsClickable(false);
    m_table->verticalHeader()->setHighlightSections(false);
    m_table->setCornerButtonEnabled(false);
    m_table->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance(QString(23, u'0')));
    m_stepTable->horizontalHeader()->hide();
    m_stepTable->setColumnWidths({7, 36, 0});
    m_heading->setObjectName("gridHeading");
    m_details->hide();
    m_panel->showMessage({"search", tr("Reading the recorded calls…"), {}});
    build(tr("Each agent against each kind of tool, MCP server and other agent."), row({}),
          column({{m_panel, 3}, {m_details, 2}}));

    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &GridTab::showCell);
    connect(m_table, &QTableView::activated, this, [this] {
        if (!m_stepPolicies.empty())
            Q_EMIT m_workspace.policyRequested(
                m_model.cellAt(m_table->currentIndex()).policy.value_or(m_stepPolicies.front()));
    });
    connect(m_stepTable, &QTableView::activated, this, [this](const QModelIndex &step) {
        if (step.row() < std::ssize(m_stepPolicies))
            Q_EMIT m_workspace.policyRequested(m_stepPolicies[step.row()]);
    });
    connect(&workspace, &Workspace::rulesChanged, this, [this] {
        if (isVisible())
            reload();
    });
}

void GridTab::reload()
{
    const auto job = [rules = m_workspace.rules()](Backend &backend) -> Result<GridModel::Content> {
        TW_ASSIGN(const Traffic traffic, backend.insight().traffic());
        GridModel::Content content{AccessGrid::of(rules, traffic)};
        for (const StoredPolicy &stored : rules.policies)
            content.policies.emplace(stored.id, stored.rule);
        return content;
    };
    m_jobs.restart(job, [this](Result<GridModel::Content> content) {
        const QPoint current(m_table->currentIndex().column(), m_table->currentIndex().row());
        m_model.setContent(content ? std::move(*content) : GridModel::Content());
        if (!content)
            m_panel->showMessage(
                {"warning", tr("The recorded calls cannot be read"), sentence(content.error().message)});
        else if (m_model.rowCount() == 0)
            m_panel->showMessage(
                {"agent", tr("No agents yet"),
                 tr("An agent shows here once it has made a call, or has been added under Agent tags.")});
        else
            m_panel->showContent();
        if (hasFocus())
            focusSearch();
        m_table->setCurrentIndex(m_model.index(current.y(), current.x()));
        showCell();
    });
}

void GridTab::showCell()
{
    const QModelIndex index = m_table->selectionModel()->selectedIndexes().value(0);
    m_details->setVisible(index.isValid());
    m_steps.setRowCount(0);
    m_stepPolicies.clear();
    if (!index.isValid())
        return;
    const AccessGrid &grid = m_model.grid();
    const AccessGrid::Cell &cell = m_model.cellAt(index);
    const Strings &allowlists = grid.allowlists.at(index.row());
    m_heading->setText(
        shown(grid.callers.at(index.row()).name + " → " + grid.targets.at(index.column()).name));
    m_note->setText(
        (allowlists.empty()
             ? QString()
             : tr("First the tool must be on the allowlist %1. ").arg(shown(inWords(allowlists, "and"))))
        + tr("The first of these that covers a call decides it. Open one with Enter or a double click."));
    m_stepPolicies = cell.exceptions;
    if (cell.policy && std::ranges::count(m_stepPolicies, *cell.policy) == 0)
        m_stepPolicies.push_back(*cell.policy);
    const auto addStep = [this](Action action, const QString &name, const QString &calls) {
        m_steps.appendRow(QList{chipItem({shown(nameOf(action)), toneOf(action)})}
                          + textItems({name, calls}));
    };
    for (const PolicyId id : m_stepPolicies) {
        const Policy &policy = m_model.policy(id);
        const auto [first, second] = describeScope(policy);
        addStep(policy.action, shown(policy.name), shown(joined(Strings{first, second}, " ")));
    }
    if (!cell.policy)
        addStep(cell.action, index.data().toString(), tr("Every other call"));
}

} // namespace tw::ui
