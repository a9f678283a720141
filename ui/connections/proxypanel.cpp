#include "ui/connections/proxypanel.h"

#include "core/agents/setup/ownprogram.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/label.h"

#include <QProcess>

namespace tw::ui {

ProxyPanel::ProxyPanel(StoreFolder folder)
    : m_folder(std::move(folder))
{
    // It can scroll, so it gives way to the table of agents.
    m_snippet->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    setLayout(withMargins(
        column(
            {Label::heading(tr("MCP proxy")),
             Label::note(tr("For any MCP client: in its config, put this in place of the server's entry.")),
             row({fieldLabel(tr("Server"), m_server),
                  {m_server, 1},
                  fieldLabel(tr("Agent"), m_agent),
                  {m_agent, 1},
                  fieldLabel(tr("Command"), m_command),
                  {m_command, 3}}),
             {m_snippet, 1},
             row({{},
                  copyButton("copySnippet", tr("Copy"),
                             [this] { return QString::fromStdString(snippet()); })})}),
        14));
    const auto refresh = [this] { m_snippet->showText(shownLines(snippet()), TextView::Syntax::Json); };
    for (const QLineEdit *field : {m_server, m_agent, m_command})
        connect(field, &QLineEdit::textChanged, this, refresh);
    refresh();
}

std::string ProxyPanel::snippet() const
{
    const auto textOf = [](const QLineEdit *field) {
        return field->text().trimmed().isEmpty() ? field->placeholderText() : field->text().trimmed();
    };
    return mcpConfigSnippet(m_folder, textOf(m_server).toStdString(), editedText(m_agent),
                            toStrings(QProcess::splitCommand(textOf(m_command))));
}

} // namespace tw::ui
