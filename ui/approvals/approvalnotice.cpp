#include "ui/approvals/approvalnotice.h"

#include "ui/approvals/waitingtab.h"
#include "ui/widgets/formdialog.h"

#include <QApplication>
#include <QWindow>

namespace tw::ui {

ApprovalNotice::ApprovalNotice(Workspace &workspace)
    : Banner("approvalNotice")
    , m_workspace(workspace)
{
    setDismissible(false);
    connect(&workspace, &Workspace::waitingChanged, this, &ApprovalNotice::refresh);
    // A dialog has the focus before it counts as open or as closed.
    connect(qApp, &QGuiApplication::focusWindowChanged, this, &ApprovalNotice::refresh, Qt::QueuedConnection);
}

void ApprovalNotice::setQuiet(bool quiet)
{
    m_isQuiet = quiet;
    refresh();
}

bool ApprovalNotice::reviewOverDialog(Workspace &workspace, EntryId call)
{
    QWidget *open = QApplication::activeModalWidget();
    if (!open)
        return false;
    auto *waiting = open->findChild<WaitingTab *>({}, Qt::FindDirectChildrenOnly);
    if (!waiting) {
        auto *dialog = new FormDialog(open, "approvalsDialog", tr("Waiting Calls"));
        waiting = new WaitingTab(workspace);
        dialog->build(column({waiting}), 140, 34);
        connect(&workspace, &Workspace::waitingChanged, dialog, [dialog, &workspace] {
            if (workspace.waiting().empty() && QApplication::activeModalWidget() == dialog)
                dialog->reject();
        });
        dialog->open();
    }
    waiting->select(call);
    waiting->focusSearch();
    waiting->activateWindow();
    return true;
}

void ApprovalNotice::refresh()
{
    const std::size_t count = m_workspace.waiting().size();
    QWidget *open = QApplication::activeModalWidget();
    const bool isBlocked = open && open != window();
    if (count > 0 && isBlocked && qobject_cast<FormDialog *>(open)
        && !open->findChild<ApprovalNotice *>({}, Qt::FindDirectChildrenOnly)) {
        auto *inDialog = new ApprovalNotice(m_workspace);
        static_cast<QBoxLayout *>(open->layout())->insertWidget(1, inDialog);
        inDialog->setQuiet(open->findChild<WaitingTab *>({}, Qt::FindDirectChildrenOnly) != nullptr);
    }
    if (m_isQuiet || count == 0 || isBlocked)
        return hide();
    const QString message = count == 1 ? tr("A call is waiting for your answer.")
                                       : tr("%1 calls are waiting for your answer.").arg(count);
    // Showing it anew would drop a click that is under way.
    if (!isHidden() && text() == message)
        return;
    showMessage(Tone::Warning, message);
    offer(tr("Review"), [this] {
        if (!reviewOverDialog(m_workspace))
            Q_EMIT reviewRequested();
    });
}

} // namespace tw::ui
