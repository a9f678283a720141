#include "ui/connections/hookpanel.h"

#include "ui/connections/configchangedialog.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QHeaderView>

using namespace Qt::StringLiterals;

namespace tw::ui {

HookPanel::HookPanel(Workspace &workspace, Banner *banner)
    : m_workspace(workspace)
    , m_banner(banner)
    , m_jobs(workspace.pool())
    , m_planner(workspace.pool())
{
    for (const CodingAgent *agent : codingAgents())
        m_agents.push_back({agent});
    m_rows.setHorizontalHeaderLabels({tr("Agent"), tr("Hook"), tr("Self-test"), tr("Last call"), {}});
    m_table->setColumnWidths({31, 15, 9, 12, 0});
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height()
                            + m_table->verticalHeader()->length());
    setLayout(withMargins(column({m_table}), 3));
    setFocusProxy(m_table);

    connect(m_connect, &QAction::triggered, this, [this] { preview(ConfigChange::Aim::Connect); });
    connect(m_disconnect, &QAction::triggered, this, [this] { preview(ConfigChange::Aim::Disconnect); });
    connect(m_test, &QAction::triggered, this, &HookPanel::examine);
    connect(m_table, &QTableView::activated, m_connect, &QAction::trigger);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &HookPanel::updateActions);
    connect(&m_lastCallTimer, &QTimer::timeout, this, &HookPanel::loadLastCalls);
    m_lastCallTimer.start(std::chrono::seconds(1));
    updateActions();
}

QLayout *HookPanel::buttons() const
{
    return row({buttonFor(m_test), buttonFor(m_disconnect), asPrimary(buttonFor(m_connect))});
}

void HookPanel::showEvent(QShowEvent *)
{
    examine();
}

void HookPanel::examine()
{
    m_test->setEnabled(false);
    m_jobs.restart(
        [](Backend &backend) -> Result<Health> {
            return backend.setup().examine(backend.trail().lastProjects());
        },
        [this](const Result<Health> &health) {
            m_test->setEnabled(true);
            if (const auto problem = health ? health->storeProblem : health.error())
                m_banner->showMessage(Tone::Bad, sentence(problem->message));
            if (!health)
                return;
            m_agents = health->agents;
            showHealth();
            if (m_table->selectedRow() < 0)
                m_table->selectRow(
                    int(std::ranges::find(m_agents, true, &AgentHealth::found) - m_agents.begin())
                    % m_rows.rowCount());
            updateActions();
        });
}

void HookPanel::loadLastCalls()
{
    if (!isVisible() || m_jobs.isBusy())
        return;
    m_jobs.run([](Backend &backend) { return backend.rules().lastSeen(); },
               [this](const Result<LastSeen::Times> &times) {
                   for (AgentHealth &each : m_agents) {
                       if (const std::string &id = each.agent->about.id; times && times->contains(id))
                           each.lastCall = times->at(id);
                   }
                   showHealth();
               });
}

void HookPanel::showHealth()
{
    for (int line = 0; const AgentHealth &each : m_agents) {
        auto *name = new QStandardItem(shown(each.agent->about.title));
        name->setData(shownPath(each.agent->configFile()), SecondLineRole);
        const Chip hook = each.connected && !each.isCalled ? Chip{tr("not called"), Tone::Bad}
                          : each.connected
                              ? Chip{each.isManaged ? tr("managed") : tr("connected"), Tone::Good}
                          : each.found ? Chip{tr("not connected")}
                                       : Chip{tr("not found"), Tone::Neutral, Chip::Shape::Word};
        const Chip test = !each.selfTestPassed   ? Chip{u"–"_s, Tone::Neutral, Chip::Shape::Word}
                          : *each.selfTestPassed ? Chip{tr("passed"), Tone::Good}
                                                 : Chip{tr("failed"), Tone::Bad};
        auto *lastCall = new QStandardItem(each.lastCall ? shown(formatAge(*each.lastCall)) : tr("never"));
        lastCall->setData(!each.lastCall, MutedRole);
        // What is wrong or left to do comes first, and how to go on after a colon.
        const QString advice = each.advice().empty() ? QString() : sentence(each.advice());
        auto *note = new QStandardItem(advice.section(u": "_s, 0, 0));
        note->setData(advice.section(u": "_s, 1), SecondLineRole);
        note->setToolTip(advice.isEmpty() ? advice : asToolTip(advice));
        for (int section = 0; QStandardItem * item : {name, chipItem(hook), chipItem(test), lastCall, note})
            m_rows.setItem(line, section++, item);
        ++line;
    }
}

void HookPanel::updateActions()
{
    const AgentHealth *agent = m_table->selectedRow() < 0 ? nullptr : &m_agents.at(m_table->selectedRow());
    m_connect->setEnabled(agent && (!agent->connected || !agent->advice().empty()));
    m_disconnect->setEnabled(agent && agent->connected);
}

void HookPanel::preview(ConfigChange::Aim aim)
{
    const CodingAgent *agent = m_agents.at(m_table->selectedRow()).agent;
    m_planner.restart(
        [=](Backend &backend) { return backend.setup().planHook(*agent, aim, false); },
        std::bind_front(&HookPanel::offer, this, std::cref(*agent), aim == ConfigChange::Aim::Connect));
}

void HookPanel::offer(const CodingAgent &agent, bool connects,
                      const Result<std::vector<ConfigChange>> &changes)
{
    const QString name = shown(agent.about.title);
    if (!changes)
        return m_banner->showMessage(Tone::Bad, sentence(changes.error().message));
    if (changes->empty())
        return m_banner->showMessage(Tone::Neutral, tr("The config of %1 needs no change.").arg(name));

    const QString verb = connects ? tr("Connect") : tr("Disconnect");
    previewConfigChanges(
        this, m_workspace, verb + u' ' + name, verb, *changes, [this, &agent, connects, name] {
            const QString step = connects ? shown(agent.hook.stepLeftToUser) : QString();
            m_banner->showMessage(
                step.isEmpty() ? Tone::Good : Tone::Warning,
                ((connects ? tr("%1 is connected. ") : tr("%1 is disconnected. ")).arg(name) + step)
                    .trimmed());
            examine();
        });
}

} // namespace tw::ui
