#include "ui/allowlists/refusalpanel.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QAction>

namespace tw::ui {

RefusalPanel::RefusalPanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_model(0, 3)
    , m_jobs(workspace.pool())
{
    m_model.setHorizontalHeaderLabels({tr("Tool"), tr("Times"), tr("Last")});
    m_table->setColumnWidths({0, 6, 18});
    m_allow->setToolTip(tr("Add the selected name to this allowlist"));
    m_reset->setToolTip(tr("Clear this view. The audit trail stays whole."));
    setLayout(withMargins(
        column({row({Label::heading(tr("Refused"), 1.1), {}, buttonFor(m_allow), buttonFor(m_reset)}),
                {m_table, 1},
                m_note}),
        12));

    connect(&workspace, &Workspace::trailAdvanced, this, &RefusalPanel::load);
    connect(&workspace.preferences(), &Preferences::zoneChanged, this, &RefusalPanel::present);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &RefusalPanel::updateActions);
    connect(m_allow, &QAction::triggered, this,
            [this] { Q_EMIT allowRequested(std::string(m_refusals.at(m_table->selectedRow()).tool)); });
    connect(m_reset, &QAction::triggered, this, [this] {
        if (const Result<> reset = m_workspace.resetRefusals(m_allowlist); !reset)
            m_note->showText(sentence(reset.error().message));
    });
}

void RefusalPanel::setAllowlist(const StoredAllowlist &allowlist)
{
    if (std::exchange(m_allowlist, allowlist).id != allowlist.id)
        m_refusals.clear();
    present();
    load();
}

void RefusalPanel::load()
{
    if (!isVisible())
        return;
    m_jobs.restart([id = m_allowlist.id](Backend &backend) { return backend.rules().refusals(id); },
                   [this](Result<std::vector<Refusal>> refusals) {
                       if (!refusals)
                           return m_note->showText(sentence(refusals.error().message));
                       // New refusals reorder the rows, and Allow must still mean the name that was
                       // selected.
                       const int row = m_table->selectedRow();
                       const std::string selected = row < 0 ? "" : m_refusals.at(row).tool;
                       m_refusals = std::move(*refusals);
                       present();
                       const auto found = std::ranges::find(m_refusals, selected, &Refusal::tool);
                       if (found == m_refusals.end())
                           m_table->clearSelection();
                       else if (found - m_refusals.begin() != row)
                           m_table->selectRow(int(found - m_refusals.begin()));
                   });
}

bool RefusalPanel::isAllowedNow(const Refusal &refusal) const
{
    return std::ranges::find(m_allowlist.rule.tools, refusal.tool) != m_allowlist.rule.tools.end();
}

void RefusalPanel::present()
{
    m_model.setRowCount(int(m_refusals.size()));
    for (int i = 0; i < m_model.rowCount(); ++i) {
        const Refusal &refusal = m_refusals[i];
        const bool allowed = isAllowedNow(refusal);
        const QStringList texts{allowed ? tr("%1 (allowed now)").arg(shown(refusal.tool))
                                        : shown(refusal.tool),
                                shown(grouped(refusal.count)),
                                shown(formatClockTime(refusal.lastTime, m_workspace.preferences().zone()))};
        for (int column = 0; column < texts.size(); ++column)
            m_model.setItemData(m_model.index(i, column),
                                {{Qt::DisplayRole, texts[column]}, {MutedRole, allowed || column == 2}});
    }
    m_note->showText(m_refusals.empty() ? tr("Names that this list refuses will appear here.") : QString());
    updateActions();
}

void RefusalPanel::updateActions()
{
    const int row = m_table->selectedRow();
    m_allow->setEnabled(row >= 0 && row < std::ssize(m_refusals) && !isAllowedNow(m_refusals[row]));
    m_reset->setEnabled(!m_refusals.empty());
}

} // namespace tw::ui
