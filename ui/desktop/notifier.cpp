#include "ui/desktop/notifier.h"

#include <QDBusConnectionInterface>
#include <QDBusPendingCallWatcher>
#include <QGuiApplication>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

constexpr auto notificationService = "org.freedesktop.Notifications"_L1;
constexpr auto notificationPath = "/org/freedesktop/Notifications"_L1;

QDBusMessage notificationCall(const char *method, const QVariantList &arguments)
{
    QDBusMessage message = QDBusMessage::createMethodCall(notificationService, notificationPath,
                                                          notificationService, QLatin1StringView(method));
    message.setArguments(arguments);
    return message;
}

/// A service that is started anew counts from 1 again, so its id alone could be another call's.
QString actionName(qint64 key, qsizetype button)
{
    return u"%1-%2"_s.arg(key).arg(button);
}

} // namespace

Notifier::Notifier(QDBusConnection bus)
    : m_bus(std::move(bus))
{
    m_bus.connect(notificationService, notificationPath, notificationService, u"ActionInvoked"_s, this,
                  SLOT(onActionInvoked(uint, QString)));
}

Notifier::~Notifier()
{
    while (!m_shown.empty())
        close(m_shown.begin()->first);
}

bool Notifier::isAvailable() const
{
    const QDBusConnectionInterface *names = m_bus.isConnected() ? m_bus.interface() : nullptr;
    return names
           && (names->isServiceRegistered(notificationService)
               || names->activatableServiceNames().value().contains(notificationService));
}

void Notifier::call(const char *method, const QVariantList &arguments,
                    const std::function<void(const QVariant &)> &answered)
{
    if (!m_bus.isConnected())
        return Q_EMIT failed();
    auto *watcher =
        new QDBusPendingCallWatcher(m_bus.asyncCall(notificationCall(method, arguments), 5000), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher, answered] {
        watcher->deleteLater();
        watcher->isError() ? Q_EMIT failed() : answered(watcher->reply().arguments().value(0));
    });
}

void Notifier::show(qint64 key, const Notification &notification)
{
    m_shown[key] = {notification};
    call("GetCapabilities", {}, [this, key](const QVariant &capabilities) {
        if (m_shown.contains(key))
            send(key, capabilities.toStringList().contains("body-markup"_L1));
    });
}

void Notifier::send(qint64 key, bool readsMarkup)
{
    const Notification &notification = m_shown.at(key).notification;
    QStringList actions{u"default"_s, tr("Open")};
    for (qsizetype i = 0; i < notification.buttons.size(); ++i)
        actions << actionName(key, i) << notification.buttons[i].first;
    const QString name = QGuiApplication::desktopFileName();
    call("Notify",
         {QGuiApplication::applicationName(), 0U, name, notification.summary,
          readsMarkup ? notification.body.toHtmlEscaped() : notification.body, actions,
          QVariantMap{{u"desktop-entry"_s, name}}, notification.timeoutMs},
         [this, key](const QVariant &id) {
             const bool isStillWanted = m_shown.contains(key);
             m_shown[key].id = id.toUInt();
             if (!isStillWanted)
                 close(key);
         });
}

void Notifier::close(qint64 key)
{
    if (const auto shown = m_shown.extract(key); shown && shown.mapped().id != 0)
        m_bus.send(notificationCall("CloseNotification", {shown.mapped().id}));
}

void Notifier::onActionInvoked(uint id, const QString &action)
{
    const auto found = std::ranges::find(m_shown, id, [](const auto &each) { return each.second.id; });
    if (found == m_shown.end())
        return;
    const qint64 key = found->first;
    const Notification &notification = found->second.notification;
    std::function<void()> chosen = action == "default"_L1 ? notification.clicked : nullptr;
    for (qsizetype i = 0; i < notification.buttons.size(); ++i) {
        if (action == actionName(key, i))
            chosen = notification.buttons[i].second;
    }
    if (!chosen)
        return;
    // Not every service takes a notification away when its button is pressed.
    close(key);
    chosen();
}

} // namespace tw::ui
