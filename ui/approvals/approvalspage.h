#pragma once

#include "ui/approvals/grantstab.h"
#include "ui/approvals/missedtab.h"
#include "ui/approvals/waitingtab.h"
#include "ui/widgets/tabbedpage.h"

namespace tw::ui {

/// Asks that wait, were missed or are answered beforehand, and the offer of a rule for one that keeps coming.
class ApprovalsPage : public TabbedPage {
    Q_OBJECT

public:
    explicit ApprovalsPage(Workspace &workspace);

    WaitingTab *waiting() const { return m_waiting; }

protected:
    void showEvent(QShowEvent *) override { reload(); }

private:
    void reload();
    void offerRule(const std::vector<RepeatedAsk> &asks);

    Workspace &m_workspace;
    WaitingTab *m_waiting;
    MissedTab *m_missed;
    GrantsTab *m_grants;
    Banner *m_offer = new Banner("ruleOffer");
    EntryId m_offered{};
    QTimer m_pause;
    JobQueue m_jobs;
};

} // namespace tw::ui
