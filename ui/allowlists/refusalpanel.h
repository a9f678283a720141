#pragma once

#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// The names that one allowlist has refused, kept current.
class RefusalPanel : public Card {
    Q_OBJECT

public:
    explicit RefusalPanel(Workspace &workspace);

    void setAllowlist(const StoredAllowlist &allowlist);

Q_SIGNALS:
    void allowRequested(const std::string &tool);

protected:
    void showEvent(QShowEvent *) override { load(); }

private:
    void load();
    void present();
    void updateActions();
    bool isAllowedNow(const Refusal &refusal) const;

    Workspace &m_workspace;
    StoredAllowlist m_allowlist;
    std::vector<Refusal> m_refusals;
    QStandardItemModel m_model;
    TableView *m_table = new TableView("refusalTable", tr("Refused names"), &m_model);
    Label *m_note = Label::note();
    QAction *m_allow = makeAction(this, "allowRefused", tr("Allow"), icon("check"));
    QAction *m_reset = makeAction(this, "resetRefused", tr("Reset"));
    JobQueue m_jobs;
};

} // namespace tw::ui
