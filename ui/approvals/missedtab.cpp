#include "ui/approvals/missedtab.h"

#include "core/audit/entryformat.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QAction>

namespace tw::ui {

MissedTab::MissedTab(Workspace &workspace)
    : Tab("missedPage", tr("Missed"))
    , m_workspace(workspace)
{
    m_rows.setHorizontalHeaderLabels(
        {tr("Last asked"), tr("Times"), tr("Agent"), tr("Folder"), tr("Tool"), tr("Call"), tr("Policy")});
    m_table->setColumnWidths({17, 5, 11, 14, 12, 0, 24});
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    build(tr("These calls were denied because nobody answered."),
          row({buttonFor(m_dismiss), asPrimary(buttonFor(m_retry))}),
          column({m_banner, {m_panel, 3}, {m_details, 2}}));

    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &MissedTab::updateActions);
    connect(m_dismiss, &QAction::triggered, this,
            [this] { forSelected([this](EntryId id) { return m_workspace.approvals().dismiss(id); }); });
    connect(m_retry, &QAction::triggered, this, [this] {
        if (forSelected([this](EntryId id) -> Result<> {
                TW_TRY(m_workspace.approvals().allowRetry(id));
                return {};
            }))
            m_banner->showMessage(
                Tone::Good,
                tr("Now tell the agent to try again. The same call passes once, within an hour."));
    });
    showAsks({});
}

void MissedTab::showAsks(std::vector<RepeatedAsk> asks)
{
    const auto idOf = [](const RepeatedAsk &ask) { return ask.entry.id; };
    if (!asks.empty() && std::ranges::equal(asks, m_asks, {}, idOf, idOf))
        return;
    m_table->selectionModel()->clear();
    m_rows.setRowCount(0);
    m_asks = std::move(asks);
    for (const RepeatedAsk &ask : m_asks) {
        const Entry &entry = ask.entry;
        m_rows.appendRow(textItems({shown(formatClockTime(entry.time, m_workspace.preferences().zone())),
                                    QString::number(ask.times), shown(entry.caller.value_or("")),
                                    shownFolderName(entry.cwd.value_or("")), shown(entry.function),
                                    shown(summarize(entry)), shown(entry.policy.value_or(""))}));
    }
    setNote(m_asks.empty() ? QString() : QString::number(m_asks.size()));
    m_asks.empty() ? m_panel->showMessage(
        {"check", tr("No ask was missed"),
         tr("One that runs out, or comes while Toolwarden is not running, is kept here for 30 days.")})
                   : m_panel->showContent();
    updateActions();
}

void MissedTab::updateActions()
{
    const int row = m_table->selectedRow();
    for (QAction *action : {m_retry, m_dismiss})
        action->setEnabled(row >= 0);
    m_details->setVisible(row >= 0);
    if (row >= 0)
        m_arguments->setSection(EntryDetail::of(m_asks.at(row).entry).arguments, {});
}

bool MissedTab::forSelected(const std::function<Result<>(EntryId)> &act)
{
    Result<> outcome;
    for (const int row : m_table->selectedRows())
        keepFirstFailure(outcome, act(m_asks.at(row).entry.id));
    outcome ? m_banner->hide() : m_banner->showMessage(Tone::Bad, sentence(outcome.error().message));
    m_table->clearSelection();
    Q_EMIT changed();
    return outcome.has_value();
}

} // namespace tw::ui
