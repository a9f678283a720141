#pragma once

#include "ui/entries/entrybrowser.h"
#include "ui/entries/searchmodel.h"
#include "ui/widgets/tab.h"

namespace tw::ui {

/// Changes to rules and settings, each with who made it and the state before and after.
class AdminTab : public Tab {
    Q_OBJECT

public:
    explicit AdminTab(Workspace &workspace);

    void focusSearch() override { m_browser->search()->focusAndSelect(); }

Q_SIGNALS:
    void policiesRequested();

protected:
    void showEvent(QShowEvent *event) override;

private:
    SearchModel m_model;
    QAction *m_openPolicies = makeAction(this, "openPolicies", tr("Open the policies"));
    EntryBrowser *m_browser;
};

} // namespace tw::ui
