#pragma once

#include "ui/desktop/notifier.h"
#include "ui/desktop/trayicon.h"

#include <set>

namespace tw::ui {

/// Keeps asks within reach while the window is hidden or closed: in the tray, and as notifications.
class Desktop : public QObject {
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.toolwarden.Toolwarden")

public:
    Desktop(Workspace &workspace, QWidget &window, const QDBusConnection &bus);
    ~Desktop() override;

    /// Whether Toolwarden already runs on this store. If so, and with `opens`, that one shows its window.
    static bool handOver(const QDBusConnection &bus, const StoreFolder &folder, bool opens);

public Q_SLOTS:
    Q_SCRIPTABLE void open();

Q_SIGNALS:
    void reviewRequested(tw::EntryId call);
    void quitRequested();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void onWindowClosed();
    void notify();
    Notifier::Notification notificationOf(const WaitingCall &call);
    void review(EntryId call);

    Workspace &m_workspace;
    QWidget &m_window;
    QDBusConnection m_bus;
    Notifier m_notifier;
    TrayIcon m_tray;
    std::set<EntryId> m_notified;
};

} // namespace tw::ui
