#include "ui/approvals/grantstab.h"

#include "core/rules/wording.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QAction>

namespace tw::ui {

GrantsTab::GrantsTab(Workspace &workspace)
    : Tab("grantsPage", tr("Grants"))
    , m_workspace(workspace)
{
    m_rows.setHorizontalHeaderLabels({tr("Call"), tr("Agent"), tr("Allowed"), tr("Until"), tr("By")});
    m_table->setColumnWidths({0, 11, 36, 17, 10});
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    build(tr("Asks that you have answered beforehand. A grant never lifts a denial."),
          row({buttonFor(m_revoke)}), column({m_panel}));
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this] { m_revoke->setEnabled(m_table->selectedRow() >= 0); });
    connect(m_revoke, &QAction::triggered, this, &GrantsTab::revokeSelected);
    showGrants({});
}

void GrantsTab::showGrants(std::vector<Grant> grants)
{
    if (!grants.empty() && std::ranges::equal(grants, m_grants, {}, &Grant::id, &Grant::id))
        return;
    m_table->selectionModel()->clear();
    m_revoke->setEnabled(false);
    m_rows.setRowCount(0);
    m_grants = std::move(grants);
    for (const Grant &grant : m_grants) {
        const QList<QStandardItem *> cells = textItems(
            {shown(grant.what), shown(grant.agent), shown(grant.describeScope()),
             grant.expires ? shown(formatClockTime(*grant.expires, m_workspace.preferences().zone()))
                           : tr("no end"),
             shown(grant.by)});
        cells[0]->setData(grant.likeCalls ? tr("and whenever %1")
                                                .arg(shown(grant.likeCalls->when.empty()
                                                               ? "the tool is called"
                                                               : describeConditions(*grant.likeCalls)))
                                          : QString(),
                          SecondLineRole);
        cells[2]->setData(grant.scope == GrantScope::Session ? shown(grant.place) : QString(),
                          SecondLineRole);
        m_rows.appendRow(cells);
    }
    setNote(m_grants.empty() ? QString() : QString::number(m_grants.size()));
    m_grants.empty() ? m_panel->showMessage(
        {"access", tr("No grants"),
         tr("When you allow like calls for a session, a project or a time, that is listed here.")})
                     : m_panel->showContent();
}

void GrantsTab::revokeSelected()
{
    for (const int row : m_table->selectedRows()) {
        if (const Result<> revoked = m_workspace.approvals().revoke(m_grants.at(row).id); !revoked)
            Q_EMIT m_workspace.problem(sentence(revoked.error().message));
    }
    m_table->clearSelection();
}

} // namespace tw::ui
