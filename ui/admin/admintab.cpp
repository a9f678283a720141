#include "ui/admin/admintab.h"

#include <QAction>

namespace tw::ui {

AdminTab::AdminTab(Workspace &workspace)
    : Tab("adminPage", tr("Admin changes"))
    , m_model(workspace)
    , m_browser(new EntryBrowser(workspace, m_model,
                                 {"adminTable",
                                  "adminSearch",
                                  tr("Admin changes"),
                                  {"history", tr("No changes yet"),
                                   tr("Each change to a policy, an allowlist, an agent or a setting is kept "
                                      "here, with who made it and what it was before."),
                                   m_openPolicies},
                                  Kind::Admin}))
{
    m_model.setForAdmin();
    build(tr("Who changed the rules, and from what to what."), row({}),
          column({m_browser->search(), m_browser->search()->problemLine(), {m_browser, 1}}));
    connect(m_openPolicies, &QAction::triggered, this, &AdminTab::policiesRequested);
    // Changes are rare, so new ones are simply shown.
    connect(
        &m_model, &SearchModel::newCountChanged, this,
        [this] {
            if (m_model.newCount() > 0 && isVisible())
                m_browser->search()->submit();
        },
        Qt::QueuedConnection);
}

void AdminTab::showEvent(QShowEvent *)
{
    m_browser->search()->submit();
}

} // namespace tw::ui
