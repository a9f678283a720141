#include "ui/connections/connectionstab.h"

#include "ui/connections/historypanel.h"
#include "ui/connections/hookpanel.h"
#include "ui/connections/proxypanel.h"

namespace tw::ui {

ConnectionsTab::ConnectionsTab(Workspace &workspace)
    : Tab("connectionsPage", tr("Connections"))
    , m_hooks(new HookPanel(workspace, m_banner))
{
    auto *histories = new HistoryPanel(workspace);
    connect(histories, &HistoryPanel::importRequested, this, &ConnectionsTab::importRequested);
    build(tr("Connect an agent, and each of its calls is decided and recorded before it runs."),
          m_hooks->buttons(),
          column({m_banner, m_hooks, {row({{histories, 2}, {new ProxyPanel(workspace.folder()), 3}}, 12), 1}},
                 12));
}

void ConnectionsTab::focusSearch()
{
    m_hooks->setFocus();
}

} // namespace tw::ui
