#pragma once

#include "core/insight/replay/replay.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>
#include <QTimer>

namespace tw::ui {

/// Says what a change to the rules would have done to the recorded calls, which it replays in the background.
class ReplayPanel : public Card {
    Q_OBJECT

public:
    explicit ReplayPanel(Workspace &workspace);

    /// Starts after a pause, so that typing does not start one for each key.
    void replaySoon(ChangeSet changes);
    void replayNow(ChangeSet changes);
    /// For when there is no change to replay.
    void showIdle(const QString &why);

    QSize sizeHint() const override;

Q_SIGNALS:
    /// It is taking a while.
    void progressed();
    /// `isHarmless` if every call was replayed, and none would go differently.
    void finished(bool isHarmless);

private:
    void start();
    void showStatus(const QString &text, bool isRunning);
    void present(Replay replay);
    void openSelected();

    Workspace &m_workspace;
    std::optional<ChangeSet> m_changes;
    Replay m_replay;
    QStandardItemModel m_rows{0, 3};
    Label *m_summary = new Label;
    Label *m_hint = Label::note();
    TableView *m_table = new TableView("replayGroups", tr("Calls that would go differently"), &m_rows, 2);
    QAction *m_open = makeAction(m_table, "openGroup", tr("Show calls"), icon("audit"));
    QAction *m_cancel = makeAction(this, "cancelReplay", tr("Stop"));
    QAction *m_restart = makeAction(this, "restartReplay", tr("Replay"), icon("refresh"));
    QTimer m_pause;
    JobQueue m_jobs;
};

} // namespace tw::ui
