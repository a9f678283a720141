#pragma once

#include "ui/widgets/controls.h"
#include "ui/widgets/factsview.h"
#include "ui/widgets/label.h"
#include "ui/workspace/workspace.h"

#include <QCheckBox>

namespace tw {
class HistoryFollower;
}

namespace tw::ui {

/// The histories that are in their usual places, with Import and Watch. It watches whichever page shows.
class HistoryPanel : public Card {
    Q_OBJECT

public:
    explicit HistoryPanel(Workspace &workspace);

Q_SIGNALS:
    void importRequested(const tw::Strings &paths);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void setWatching(bool watching);
    void poll();

    Workspace &m_workspace;
    FactsView *m_found = new FactsView("foundHistories", tr("Histories that were found"));
    QCheckBox *m_watch = new QCheckBox(tr("&Watch for new calls"));
    Label *m_problem = new Label({}, Tone::Bad);
    QAction *m_import = makeAction(this, "importAll", tr("Import all"), icon("import"));
    std::shared_ptr<HistoryFollower> m_follower; ///< Used only by the jobs.
    QTimer m_timer;
    JobQueue m_jobs;
};

} // namespace tw::ui
