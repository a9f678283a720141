#include "ui/connections/mcptab.h"

#include "ui/connections/configchangedialog.h"
#include "ui/connections/pinsdialog.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

using namespace Qt::StringLiterals;

namespace tw::ui {

McpTab::McpTab(Workspace &workspace)
    : Tab("mcpPage", tr("MCP servers"))
    , m_workspace(workspace)
    , m_jobs(workspace.pool())
    , m_planner(workspace.pool())
{
    m_rows.setHorizontalHeaderLabels({tr("Server"), tr("Agent"), tr("Proxy"), tr("Definitions")});
    m_table->setColumnWidths({50, 36, 15, 16});
    m_table->scaleToFit({0, 1});
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    build(tr("Behind the proxy, a server’s tools cannot change unseen."),
          row({buttonFor(m_showPins), buttonFor(m_unwrap), asPrimary(buttonFor(m_wrap))}),
          column({m_banner, {m_panel, 1}}));

    connect(m_wrap, &QAction::triggered, this, [this] { preview(ConfigChange::Aim::Wrap); });
    connect(m_unwrap, &QAction::triggered, this, [this] { preview(ConfigChange::Aim::Unwrap); });
    connect(m_showPins, &QAction::triggered, this, &McpTab::showPins);
    connect(m_table, &QTableView::activated, this,
            [this] { (m_showPins->isEnabled() ? m_showPins : m_wrap)->trigger(); });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &McpTab::updateActions);
    // Pins change only together with the trail, which under load grows many times a second.
    m_pinTimer.setSingleShot(true);
    connect(&m_pinTimer, &QTimer::timeout, this, &McpTab::loadPins);
    connect(&workspace, &Workspace::trailAdvanced, this, [this] {
        if (!m_pinTimer.isActive())
            m_pinTimer.start(std::chrono::seconds(1));
    });
    loadPins();
    updateActions();
}

void McpTab::showEvent(QShowEvent *)
{
    findServers();
}

void McpTab::findServers()
{
    m_jobs.run(
        [](Backend &backend) { return Result<McpServers>(backend.setup().mcpServers(codingAgents())); },
        [this](const Result<McpServers> &found) {
            if (!found || !found->problems.empty())
                m_banner->showMessage(Tone::Bad,
                                      sentence((found ? found->problems.front() : found.error()).message));
            m_entries = found.value_or(McpServers()).servers;
            showServers();
        });
}

void McpTab::loadPins()
{
    m_jobs.run([](Backend &backend) { return backend.pins().all({}); },
               [this](Result<std::vector<Pin>> pins) {
                   if (!pins)
                       return m_banner->showMessage(Tone::Bad, sentence(pins.error().message));
                   if (*pins == m_pins)
                       return;
                   m_pins = std::move(*pins);
                   const auto changed = std::ranges::count_if(m_pins, &Pin::awaitsAcceptance);
                   setNote(changed == 0 ? QString() : tr("%1 changed").arg(changed));
                   showServers();
               });
}

std::vector<Pin> McpTab::pinsOf(const Server &server) const
{
    std::vector<Pin> pins;
    std::ranges::copy_if(m_pins, std::back_inserter(pins),
                         [&](const Pin &pin) { return pin.server == server.pinnedAs; });
    return pins;
}

void McpTab::showServers()
{
    const int chosen = std::max(0, m_table->selectedRow());
    m_rows.setRowCount(0);
    m_servers.clear();
    for (const McpServer &entry : m_entries)
        m_servers.push_back({entry.proxiedAs.value_or(""), entry});
    for (const Pin &pin : m_pins) {
        if (std::ranges::count(m_servers, pin.server, &Server::pinnedAs) == 0)
            m_servers.push_back({pin.server});
    }
    const Chip none{u"–"_s, Tone::Neutral, Chip::Shape::Word};
    for (const Server &server : m_servers) {
        const std::optional<McpServer> &entry = server.entry;
        const std::vector<Pin> pins = pinsOf(server);
        const auto changed = std::ranges::count_if(pins, &Pin::awaitsAcceptance);
        const auto tools = std::ranges::count_if(pins, [](const Pin &pin) { return !pin.tool.empty(); });
        m_rows.appendRow(
            {twoLineItem(shown(entry ? entry->name : server.pinnedAs),
                         entry ? shown(entry->describe()) : QString()),
             entry ? twoLineItem(shown(entry->agent->about.title),
                                 shownPath(known(entry->config.project).value_or(entry->config.place.path)))
                   : twoLineItem(u"–"_s, tr("In no config that is known")),
             chipItem(!entry                   ? none
                      : entry->proxiedAs       ? Chip{tr("proxied"), Tone::Good}
                      : entry->command.empty() ? Chip{tr("remote")}
                                               : Chip{tr("not proxied")}),
             chipItem(changed > 0    ? Chip{tr("%1 changed").arg(changed), Tone::Bad}
                      : pins.empty() ? none
                                     : Chip{tr("%1 pinned").arg(tools), Tone::Neutral, Chip::Shape::Word})});
    }
    if (m_servers.empty())
        m_panel->showMessage({"server", tr("No MCP servers"),
                              tr("None of the agents’ configs has one. For any other client, Connections "
                                 "has the entry to paste.")});
    else
        m_panel->showContent();
    m_table->selectRow(std::min(chosen, m_rows.rowCount() - 1));
    updateActions();
}

const McpTab::Server *McpTab::selected() const
{
    const int line = m_table->selectedRow();
    return line < 0 || line >= std::ssize(m_servers) ? nullptr : &m_servers[line];
}

void McpTab::updateActions()
{
    const Server *server = selected();
    m_wrap->setEnabled(server && server->entry && !server->entry->proxiedAs);
    m_unwrap->setEnabled(server && server->entry && server->entry->proxiedAs);
    m_showPins->setEnabled(server && !pinsOf(*server).empty());
}

void McpTab::preview(ConfigChange::Aim aim)
{
    const McpServer server = *selected()->entry;
    m_planner.restart([=](Backend &backend) { return backend.setup().planProxy(server, aim, {}); },
                      std::bind_front(&McpTab::offer, this, server, aim == ConfigChange::Aim::Wrap));
}

void McpTab::offer(const McpServer &server, bool wraps, const Result<SetupBackend::ProxyPlan> &plan)
{
    if (!plan)
        return m_banner->showMessage(Tone::Bad, sentence(plan.error().message));
    if (plan->changes.empty())
        return findServers();
    if (!plan->warning.empty())
        m_banner->showMessage(Tone::Warning, sentence(plan->warning));
    const QString name = shown(server.name);
    previewConfigChanges(
        this, m_workspace,
        (wraps ? tr("Put “%1” Behind the Proxy") : tr("Take “%1” Out of the Proxy")).arg(name),
        wraps ? tr("Put behind the proxy") : tr("Take out"), plan->changes,
        [this, agent = shown(server.agent->about.title)] {
            m_banner->showMessage(Tone::Good, tr("The config is changed. Start %1 again.").arg(agent));
            findServers();
        });
}

void McpTab::showPins()
{
    auto *dialog = new PinsDialog(this, m_workspace, pinsOf(*selected()));
    connect(dialog, &QDialog::accepted, this, &McpTab::loadPins);
    dialog->open();
}

} // namespace tw::ui
