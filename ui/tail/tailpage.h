#pragma once

#include "ui/entries/entrybrowser.h"
#include "ui/tail/tailmodel.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/page.h"

namespace tw::ui {

class TailPage : public Page {
    Q_OBJECT

public:
    explicit TailPage(Workspace &workspace);

    void focusSearch() override { m_browser->search()->focusAndSelect(); }

Q_SIGNALS:
    /// The whole of a session is more than the tail holds.
    void searchRequested(const QString &query);

private:
    void connectFollowing();
    void showPauseState();
    void copyExecLine();

    Workspace &m_workspace;
    TailModel m_model;
    Banner *m_banner = new Banner("tailBanner");
    QAction *m_follow = makeAction(this, "follow", tr("Follow"), icon("follow"));
    QAction *m_pause = makeAction(this, "pause", {}, {}, Qt::CTRL | Qt::Key_P);
    QAction *m_copyExec = makeAction(this, "copyExec", tr("Copy a toolwarden exec line"));
    EntryBrowser *m_browser;
};

} // namespace tw::ui
