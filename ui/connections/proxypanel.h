#pragma once

#include "core/store/storefolder.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/textview.h"

namespace tw::ui {

/// Writes the config that puts an MCP server behind the proxy.
class ProxyPanel : public Card {
    Q_OBJECT

public:
    explicit ProxyPanel(StoreFolder folder);

private:
    std::string snippet() const;

    const StoreFolder m_folder;
    QLineEdit *m_server = makeLineEdit("serverName", tr("Server name"), QStringLiteral("fs"));
    QLineEdit *m_agent = makeLineEdit("serverAgent", tr("Agent"), tr("Optional"));
    QLineEdit *m_command = makeLineEdit("serverCommand", tr("Command"),
                                        QStringLiteral("npx -y @modelcontextprotocol/server-filesystem ."));
    TextView *m_snippet = new TextView("snippet", tr("Config for the MCP client"));
};

} // namespace tw::ui
