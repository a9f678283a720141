#pragma once

#include "ui/session/session.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/factsview.h"
#include "ui/widgets/label.h"

#include <QCheckBox>

namespace tw {
class HistoryFollower;
}

namespace tw::ui {

/// The histories that are in their usual places, with Import and Watch. It watches whichever page shows.
class HistoryPanel : public Card {
    Q_OBJECT

public:
    explicit HistoryPanel(Session &session);

Q_SIGNALS:
    void importRequested(const tw::Strings &paths);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void setWatching(bool watching);
    void poll();

    Session &m_session;
    FactsView *m_found = new FactsView("foundHistories", tr("Histories that were found"));
    QCheckBox *m_watch = new QCheckBox(tr("&Watch for new calls"));
    Label *m_problem = new Label({}, Tone::Bad);
    QAction *m_import = makeAction(this, "importAll", tr("Import all"), icon("import"));
    std::shared_ptr<HistoryFollower> m_follower; ///< Used only by the worker.
    QTimer m_timer;
    StoreWorker m_worker;
};

} // namespace tw::ui
