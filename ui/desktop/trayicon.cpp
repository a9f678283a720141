#include "ui/desktop/trayicon.h"

#include "ui/desktop/autostart.h"
#include "ui/look/flatstyle.h"
#include "ui/look/plaintext.h"

#include <QApplication>
#include <QPainter>

namespace tw::ui {

TrayIcon::TrayIcon(Workspace &workspace)
{
    m_menu.addAction(tr("&Open Toolwarden"), this, &TrayIcon::openRequested);
    QAction *login = m_menu.addAction(tr("Start at &login"), this, [&workspace](bool starts) {
        if (const Result<> set = setStartsAtLogin(starts, workspace.folder()); !set)
            Q_EMIT workspace.problem(sentence(set.error().message));
    });
    login->setCheckable(true);
    login->setChecked(startsAtLogin());
    connect(&m_menu, &QMenu::aboutToShow, login, [login] { login->setChecked(startsAtLogin()); });
    m_menu.addSeparator();
    m_menu.addAction(tr("&Quit"), this, &TrayIcon::quitRequested);
    setContextMenu(&m_menu);

    connect(this, &QSystemTrayIcon::activated, this, [this](ActivationReason reason) {
        if (reason == Trigger)
            Q_EMIT openRequested();
    });
    connect(&workspace, &Workspace::waitingChanged, this,
            [this, &workspace] { showCount(int(workspace.waiting().size())); });
    showCount(0);
}

void TrayIcon::showCount(int count)
{
    setToolTip(count == 0 ? tr("Toolwarden") : tr("Toolwarden: %1 waiting").arg(count));
    constexpr int side = 64;
    QPixmap picture = QApplication::windowIcon().pixmap(QSize(side, side), 1);
    if (count > 0) {
        QPainter painter(&picture);
        const QRect badge(22, 22, 42, 42);
        // A tray has its own background, whatever the window's theme.
        const QPalette light = paletteFor(false);
        drawRounded(painter, badge, ink(Tone::Bad, light), {}, 21);
        QFont font = scaledFont(QApplication::font(), 1, QFont::Bold);
        font.setPixelSize(count > 9 ? 26 : 36);
        painter.setFont(font);
        painter.setPen(light.color(QPalette::Base));
        painter.drawText(badge, Qt::AlignCenter, QString::number(std::min(count, 99)));
    }
    setIcon(picture);
}

} // namespace tw::ui
