#pragma once

#include "core/store/storefolder.h"
#include "ui/look/theme.h"

#include <QSettings>

namespace tw::ui {

/// How the user likes the window. Kept in the store's folder, since saved searches are about its data.
class Preferences : public QObject {
    Q_OBJECT

public:
    /// `hub` is the address of the hub that the window shows, if it does.
    explicit Preferences(const StoreFolder &folder, const std::string &hub = {});

    Theme theme() const;
    void setTheme(Theme theme);

    Zone zone() const { return m_zone; }
    void setZone(Zone zone);

    /// Whether closing the window leaves Toolwarden running, to answer asks.
    bool keepsRunning() const { return m_settings.value("keep_running", true).toBool(); }
    void setKeepsRunning(bool keeps) { m_settings.setValue("keep_running", keeps); }
    /// True the first time that it is asked about a name.
    bool isFirstTime(const QString &name);

    /// What the last check of the trail found wrong, and at which row. No text if nothing.
    std::pair<QString, EntryId> trailFault() const;
    void setTrailFault(const QString &text, EntryId row);

    /// From name to query.
    QVariantMap savedSearches() const;
    void setSavedSearches(const QVariantMap &searches);

    /// Window geometry, column layouts and the like.
    QVariant layout(const QString &name) const;
    void setLayout(const QString &name, const QVariant &state);

Q_SIGNALS:
    void zoneChanged();
    void themeChanged();
    void trailFaultChanged();

private:
    QSettings m_settings;
    Zone m_zone;
    QString m_trail; ///< Starts the keys that are about one trail.
};

} // namespace tw::ui
