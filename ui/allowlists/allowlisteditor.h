#pragma once

#include "ui/allowlists/refusalpanel.h"
#include "ui/allowlists/toolchecklist.h"
#include "ui/widgets/chipedit.h"

namespace tw::ui {

/// Edits one allowlist in place. Each finished edit is saved at once, as one step of undo.
class AllowlistEditor : public QWidget {
    Q_OBJECT

public:
    explicit AllowlistEditor(Workspace &workspace);

    void setAllowlist(const StoredAllowlist &allowlist);
    void beginRename();
    void focusTools() { m_tools->setFocus(); }

Q_SIGNALS:
    void failed(const QString &message);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void save(const QString &undoText, const std::function<void(Allowlist &)> &edit);
    void saveText(QLineEdit *field, std::string Allowlist::*member, const QString &undoText);

    Workspace &m_workspace;
    StoredAllowlist m_stored;
    QLineEdit *m_name = makeLineEdit("allowlistName", tr("Name"));
    QLineEdit *m_message = makeLineEdit("denyMessage", tr("Deny message"));
    ChipEdit *m_agents = new ChipEdit("allowlistAgents", tr("Agents"), tr("Exact agent names"));
    ChipEdit *m_tags =
        new ChipEdit("allowlistTags", tr("Caller tags"), tr("Every caller with one of these tags"));
    Label *m_note = Label::note();
    ToolChecklist *m_tools = new ToolChecklist;
    RefusalPanel *m_refusals;
    JobQueue m_jobs;
};

} // namespace tw::ui
