#pragma once

#include <QDBusConnection>
#include <QObject>

#include <functional>
#include <map>

namespace tw::ui {

/// Shows notifications through the desktop's service, org.freedesktop.Notifications. It never waits for it.
class Notifier : public QObject {
    Q_OBJECT

public:
    struct Notification {
        QString summary;
        QString body; ///< Plain text.
        std::function<void()> clicked;
        QList<std::pair<QString, std::function<void()>>> buttons;
        int timeoutMs = -1;
    };

    explicit Notifier(QDBusConnection bus);
    ~Notifier() override;

    /// Whether the service runs, or can be started.
    bool isAvailable() const;

    /// `key` is the caller's own name for it.
    void show(qint64 key, const Notification &notification);
    void close(qint64 key);

Q_SIGNALS:
    void failed();

private Q_SLOTS:
    void onActionInvoked(uint id, const QString &action);

private:
    struct Shown {
        Notification notification;
        uint id = 0; ///< The service's, once it has answered.
    };

    void send(qint64 key, bool readsMarkup);
    void call(const char *method, const QVariantList &arguments,
              const std::function<void(const QVariant &)> &answered);

    QDBusConnection m_bus;
    std::map<qint64, Shown> m_shown;
};

} // namespace tw::ui
