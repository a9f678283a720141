#include "ui/approvals/approvalnotice.h"

#include <QApplication>
#include <QSystemTrayIcon>

namespace tw::ui {

ApprovalNotice::ApprovalNotice(Workspace &workspace)
    : Banner("approvalNotice")
    , m_workspace(workspace)
{
    setDismissible(false);
    connect(&workspace, &Workspace::waitingChanged, this, [this] {
        refresh();
        notify();
    });
}

void ApprovalNotice::setQuiet(bool quiet)
{
    m_isQuiet = quiet;
    refresh();
}

/// It holds no recorded text: notification servers read markup, and may show it on a locked screen.
QString ApprovalNotice::summary() const
{
    const std::size_t count = m_workspace.waiting().size();
    return count == 1 ? tr("A call is waiting for your answer.")
                      : tr("%1 calls are waiting for your answer.").arg(count);
}

void ApprovalNotice::refresh()
{
    if (m_isQuiet || m_workspace.waiting().empty())
        return hide();
    showMessage(Tone::Warning, summary());
    offer(tr("Review"), [this] { Q_EMIT reviewRequested(); });
}

void ApprovalNotice::notify()
{
    const std::vector<WaitingCall> &waiting = m_workspace.waiting();
    if (m_tray)
        m_tray->setVisible(!waiting.empty());
    if (waiting.empty() || waiting.back().entry.id <= m_newestTold)
        return;
    m_newestTold = waiting.back().entry.id;
    QApplication::alert(window());
    if (!QSystemTrayIcon::isSystemTrayAvailable())
        return;
    if (!m_tray) {
        m_tray = new QSystemTrayIcon(QApplication::windowIcon(), this);
        connect(m_tray, &QSystemTrayIcon::messageClicked, this, &ApprovalNotice::reviewRequested);
        connect(m_tray, &QSystemTrayIcon::activated, this, &ApprovalNotice::reviewRequested);
        m_tray->show();
    }
    m_tray->showMessage(QApplication::applicationName(), summary());
}

} // namespace tw::ui
