#include "ui/coverage/coveragetab.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QHeaderView>

namespace tw::ui {

CoverageTab::CoverageTab(Workspace &workspace)
    : Tab("coveragePage", tr("Coverage"))
    , m_workspace(workspace)
    , m_calls(new CallList(workspace, "undecidedTable"))
    , m_jobs(workspace.pool())
{
    m_agents->horizontalHeader()->hide();
    m_agents->setColumnWidths({16, 13, 0});
    m_agents->setSelectionMode(QAbstractItemView::NoSelection);
    m_agentCard->hide();
    build(tr("Calls in a connected agent's history that have no decision on record."),
          row({buttonFor(m_check)}), column({m_agentCard, m_advice, {m_calls, 1}, {m_message, 1}}));
    showMessage({"search", tr("Reading the histories…"), {}});

    connect(m_check, &QAction::triggered, this, &CoverageTab::measure);
    connect(m_connect, &QAction::triggered, this, &CoverageTab::connectionsRequested);
}

void CoverageTab::focusSearch()
{
    m_calls->isVisible() ? m_calls->focusTable() : setFocus();
}

void CoverageTab::showEvent(QShowEvent *)
{
    if (!m_jobs.isBusy())
        measure();
}

void CoverageTab::measure()
{
    m_check->setEnabled(false);
    m_jobs.restart([](Backend &backend) { return backend.insight().coverage(codingAgents(), {}); },
                   [this](const Result<std::vector<Coverage>> &agents) {
                       m_check->setEnabled(true);
                       agents ? present(*agents)
                              : showMessage({"warning", tr("The coverage cannot be checked"),
                                             sentence(agents.error().message), m_check});
                   });
}

void CoverageTab::present(const std::vector<Coverage> &agents)
{
    m_rows.setRowCount(0);
    for (const Coverage &each : agents) {
        const Chip chip =
            !each.undecided.empty()
                ? Chip{tr("%1 missed").arg(shown(grouped(std::ssize(each.undecided)))), Tone::Bad}
            : each.calls == 0                        ? Chip{tr("no calls")}
            : each.hasHistory && each.unread.empty() ? Chip{tr("covered"), Tone::Good}
                                                     : Chip{tr("unknown")};
        m_rows.appendRow({new QStandardItem(shown(each.agent->about.title)), chipItem(chip),
                          new QStandardItem(shown(each.describe(m_workspace.preferences().zone())))});
    }
    m_agents->setFixedHeight(m_agents->verticalHeader()->length());
    m_agentCard->setVisible(!agents.empty());

    if (agents.empty())
        return showMessage({"coverage", tr("No agent is connected yet"),
                            tr("Once one is, its history is compared with the audit trail here. That is how "
                               "you learn that a hook was silently skipped."),
                            m_connect});
    std::vector<EntryId> undecided = undecidedCalls(agents);
    if (undecided.empty())
        return showMessage(
            {"check", tr("No call was missed"),
             tr("Each call in these histories since its agent was connected has a decision on record.")});
    m_calls->setCalls(std::move(undecided));
    m_message->hide();
    m_advice->show();
    m_calls->show();
    if (hasFocus())
        focusSearch();
}

void CoverageTab::showMessage(const StatePanel::Message &message)
{
    m_advice->hide();
    m_calls->hide();
    m_message->showMessage(message);
    m_message->show();
}

} // namespace tw::ui
