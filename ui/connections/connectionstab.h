#pragma once

#include "ui/widgets/banner.h"
#include "ui/widgets/tab.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

class HookPanel;

/// The ways in which real agents reach Toolwarden: hooks, histories and the MCP proxy.
class ConnectionsTab : public Tab {
    Q_OBJECT

public:
    explicit ConnectionsTab(Workspace &workspace);

    void focusSearch() override;

Q_SIGNALS:
    void importRequested(const tw::Strings &paths);

private:
    Banner *m_banner = new Banner("connectionsBanner");
    HookPanel *m_hooks;
};

} // namespace tw::ui
