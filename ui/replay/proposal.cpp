#include "ui/replay/proposal.h"

#include "ui/replay/replaypanel.h"
#include "ui/widgets/formdialog.h"

#include <QCoreApplication>
#include <QPointer>

namespace tw::ui {
namespace {

class ProposalDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(ProposalDialog)

public:
    ProposalDialog(QWidget *parent, Workspace &workspace, Proposal proposal)
        : FormDialog(parent, "proposalDialog",
                     proposal.undoText.left(1).toUpper() + proposal.undoText.mid(1) + u'?',
                     proposal.acceptText)
        , m_workspace(workspace)
        , m_proposal(std::move(proposal))
    {
        const auto &settings = m_proposal.changes.settings;
        auto *replay = new ReplayPanel(workspace);
        replay->setMinimumHeight(fontMetrics().height() * 18);
        build(column({Label::note(
                          settings && settings->after.mode != settings->before.mode
                              ? tr("This is what today's rules would have blocked.")
                              : tr("This is what would have gone differently. The change can be undone.")),
                      {replay, 1}}),
              72);
        acceptButton()->setFocus();

        connect(replay, &ReplayPanel::progressed, this, &ProposalDialog::reveal);
        connect(replay, &ReplayPanel::finished, this,
                [this](bool isHarmless) { isHarmless && !isVisible() ? done(Accepted) : reveal(); });
        replay->replayNow(m_proposal.changes);
    }

    /// One that has ended stays its parent's child until the event loop deletes it.
    static ProposalDialog *pendingIn(const QWidget *parent)
    {
        for (QDialog *dialog : parent->findChildren<QDialog *>()) {
            if (auto *proposal = dynamic_cast<ProposalDialog *>(dialog);
                proposal && proposal->m_stage != Stage::Ended)
                return proposal;
        }
        return nullptr;
    }

    void queue(QWidget *parent, Proposal next)
    {
        // A key or button that is pressed twice asks for one edit.
        if (next.changes != (m_queued.empty() ? m_proposal : m_queued.back().second).changes)
            m_queued.emplace_back(parent, std::move(next));
        else if (next.done)
            next.done(false);
    }

    void done(int result) override
    {
        if (m_stage != Stage::Open)
            return;
        m_stage = Stage::Saving;
        setAttribute(Qt::WA_DeleteOnClose, false);
        FormDialog::done(result);
        if (result != Accepted)
            return end(false);
        m_workspace.applyInBackground(
            m_proposal.changes, m_proposal.undoText,
            [&workspace = m_workspace, self = QPointer(this)](const Result<> &saved) {
                if (!saved)
                    workspace.reportUnchanged(saved.error());
                if (self)
                    self->end(saved.has_value());
            });
    }

private:
    void end(bool applied)
    {
        m_stage = Stage::Ended;
        deleteLater();
        if (m_proposal.done)
            m_proposal.done(applied);
        for (auto &[parent, next] : std::exchange(m_queued, {}))
            propose(parent, m_workspace, std::move(next));
    }

    void reveal()
    {
        if (!isVisible() && m_stage == Stage::Open)
            open();
    }

    Workspace &m_workspace;
    Proposal m_proposal;
    std::vector<std::pair<QWidget *, Proposal>> m_queued;
    enum class Stage { Open, Saving, Ended } m_stage = Stage::Open;
};

} // namespace

void propose(QWidget *parent, Workspace &workspace, Proposal proposal)
{
    if (ProposalDialog *pending = ProposalDialog::pendingIn(parent))
        pending->queue(parent, std::move(proposal));
    else
        new ProposalDialog(parent, workspace, std::move(proposal));
}

} // namespace tw::ui
