#pragma once

#include "ui/widgets/banner.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// The MCP servers in the agents' configs and those that have pins, with what has changed of their tools.
class McpTab : public Tab {
    Q_OBJECT

public:
    explicit McpTab(Workspace &workspace);

    void focusSearch() override { m_table->setFocus(); }

protected:
    void showEvent(QShowEvent *event) override;

private:
    struct Server {
        std::string pinnedAs;
        std::optional<McpServer> entry; ///< None if it is in no config that is known.
    };

    void findServers();
    void loadPins();
    void showServers();
    std::vector<Pin> pinsOf(const Server &server) const;
    const Server *selected() const;
    void updateActions();
    void preview(ConfigChange::Aim aim);
    void offer(const McpServer &server, bool wraps, const Result<SetupBackend::ProxyPlan> &plan);
    void showPins();

    Workspace &m_workspace;
    std::vector<McpServer> m_entries;
    std::vector<Pin> m_pins;
    std::vector<Server> m_servers;
    QStandardItemModel m_rows{0, 4};
    Banner *m_banner = new Banner("mcpBanner");
    TableView *m_table = new TableView("mcpTable", tr("MCP servers"), &m_rows, 2);
    StatePanel *m_panel = new StatePanel(m_table);
    QAction *m_showPins = makeAction(m_table, "showPins", tr("Definitions…"), icon("search"));
    QAction *m_wrap = makeAction(m_table, "wrapServer", tr("Put behind the proxy…"), icon("connect"));
    QAction *m_unwrap = makeAction(m_table, "unwrapServer", tr("Take out…"), icon("close"));
    QTimer m_pinTimer;
    JobQueue m_jobs;
    JobQueue m_planner;
};

} // namespace tw::ui
