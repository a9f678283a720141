#include "ui/insight/proposal.h"

#include "ui/insight/replaypanel.h"
#include "ui/widgets/formdialog.h"

#include <QCoreApplication>

namespace tw::ui {
namespace {

class ProposalDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(ProposalDialog)

public:
    static constexpr const char *name = "proposalDialog";

    ProposalDialog(QWidget *parent, Session &session, Proposal proposal)
        : FormDialog(parent, name, proposal.undoText.left(1).toUpper() + proposal.undoText.mid(1) + u'?',
                     proposal.acceptText)
        , m_session(session)
        , m_proposal(std::move(proposal))
    {
        const auto &settings = m_proposal.changes.settings;
        auto *replay = new ReplayPanel(session);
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

    void done(int result) override
    {
        if (objectName().isEmpty())
            return;
        setObjectName(QString());
        FormDialog::done(result);
        deleteLater();
        const bool applied =
            result == Accepted && m_session.applyOrReport(m_proposal.changes, m_proposal.undoText);
        if (m_proposal.done)
            m_proposal.done(applied);
    }

private:
    void reveal()
    {
        if (!isVisible() && !objectName().isEmpty())
            open();
    }

    Session &m_session;
    Proposal m_proposal;
};

} // namespace

void propose(QWidget *parent, Session &session, Proposal proposal)
{
    if (!parent->findChild<QDialog *>(QLatin1StringView(ProposalDialog::name)))
        new ProposalDialog(parent, session, std::move(proposal));
}

} // namespace tw::ui
