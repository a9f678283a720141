#include "ui/allowlists/suggestdialog.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QHeaderView>

namespace tw::ui {

namespace {

/// All time comes after these.
constexpr std::array periodsInDays{1, 7, 30};

} // namespace

SuggestDialog::SuggestDialog(QWidget *parent, Workspace &workspace)
    : FormDialog(parent, "suggestDialog", tr("Suggest an Allowlist"), tr("Create and assign"))
    , m_workspace(workspace)
    , m_replay(new ReplayPanel(workspace))
    , m_jobs(workspace.pool())
{
    m_agent->setObjectName("agent");
    m_agent->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_period->setCurrent(2);
    m_tools->horizontalHeader()->hide();
    m_tools->setColumnWidths({0});
    build(
        column({Label::note(tr("The tools that the agent used in that time, and no others. Untick any that "
                               "it should not have used.")),
                {row({{column({form({{tr("&Agent"), m_agent}, {tr("&Period"), m_period}}), {m_panel, 1}}), 1},
                      m_replay},
                     12),
                 1}}),
        114, 30);

    connect(m_period, &SegmentedControl::chosen, this, &SuggestDialog::load);
    connect(m_agent, &QComboBox::currentIndexChanged, this, &SuggestDialog::listTools);
    connect(&m_rows, &QStandardItemModel::itemChanged, this, &SuggestDialog::plan);
    setSubmit([this]() -> Result<> {
        TW_ASSIGN(
            const ChangeSet applied,
            m_workspace.apply(m_changes, tr("create “%1”").arg(shown(m_changes.allowlists.front().name()))));
        Q_EMIT created(applied.allowlists.front().id);
        return {};
    });
    load();
}

void SuggestDialog::load()
{
    TimeSpan period;
    if (const std::size_t chosen = m_period->current(); chosen < periodsInDays.size())
        period.first = now() - std::chrono::days(periodsInDays.at(chosen));

    m_panel->showMessage({"search", tr("Reading the trail…"), {}});
    acceptButton()->setEnabled(false);
    m_jobs.restart(
        [period](Backend &backend) { return backend.insight().suggestAllowlists(std::nullopt, period); },
        [this](Result<std::vector<SuggestedAllowlist>> suggestions) {
            suggestions ? listAgents(std::move(*suggestions))
                        : m_panel->showMessage({"warning", tr("The audit trail cannot be read"),
                                                sentence(suggestions.error().message)});
        });
}

void SuggestDialog::listAgents(std::vector<SuggestedAllowlist> suggestions)
{
    // An imported history may be older than the period that is offered first.
    if (std::exchange(m_isFirstLoad, false) && suggestions.empty()) {
        m_period->setCurrent(int(periodsInDays.size()));
        return load();
    }
    const QString chosen = m_agent->currentText();
    const QSignalBlocker quiet(m_agent);
    m_suggestions = std::move(suggestions);
    std::ranges::stable_sort(m_suggestions, std::greater(), &SuggestedAllowlist::calls);
    m_agent->clear();
    for (const SuggestedAllowlist &suggestion : m_suggestions)
        m_agent->addItem(shown(suggestion.allowlist.agents.front()));
    m_agent->setCurrentText(chosen);
    m_agent->setEnabled(!m_suggestions.empty());
    listTools();
}

void SuggestDialog::listTools()
{
    m_rows.setRowCount(0);
    if (m_suggestions.empty()) {
        m_panel->showMessage(
            {"audit", tr("No calls in this period"), tr("Choose a longer one, or import a history.")});
        return m_replay->showIdle(tr("There is nothing to replay yet."));
    }
    for (const auto &[tool, count] : m_suggestions.at(m_agent->currentIndex()).callsByTool) {
        auto *item = new QStandardItem(shown(tool));
        item->setCheckable(true);
        item->setCheckState(Qt::Checked);
        item->setData(shown(counted(count, "call")), TrailingTextRole);
        m_rows.appendRow(item);
    }
    m_panel->showContent();
    plan();
}

void SuggestDialog::plan()
{
    Allowlist allowlist = m_suggestions.at(m_agent->currentIndex()).allowlist;
    for (int row = m_rows.rowCount() - 1; row >= 0; --row) {
        if (m_rows.item(row)->checkState() != Qt::Checked)
            allowlist.tools.erase(allowlist.tools.begin() + row);
    }
    m_changes = {.allowlists = {AllowlistChange::adding(std::move(allowlist))}};
    m_replay->replaySoon(m_changes);
    acceptButton()->setEnabled(true);
}

} // namespace tw::ui
