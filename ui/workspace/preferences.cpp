#include "ui/workspace/preferences.h"

#include <QFile>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

/// QSettings keeps the permissions of a file that is already there.
QString privateSettingsFile(const StoreFolder &folder)
{
    const std::string path = folder.file("window.ini");
    std::ignore = createPrivateFile(path);
    return QFile::decodeName(path.c_str());
}

} // namespace

Preferences::Preferences(const StoreFolder &folder, const std::string &hub)
    : m_settings(privateSettingsFile(folder), QSettings::IniFormat)
    , m_zone(m_settings.value("utc").toBool() ? Zone::Utc : Zone::Local)
    , m_trail(QString::fromLatin1(QByteArray::fromStdString(hub).toPercentEncoding()))
{
}

Theme Preferences::theme() const
{
    return Theme(std::clamp(m_settings.value("theme").toInt(), int(Theme::System), int(Theme::Dark)));
}

void Preferences::setTheme(Theme theme)
{
    m_settings.setValue("theme", int(theme));
    Q_EMIT themeChanged();
}

bool Preferences::isFirstTime(const QString &name)
{
    const QString key = u"told/"_s + name;
    const bool isFirst = !m_settings.contains(key);
    m_settings.setValue(key, true);
    return isFirst;
}

std::pair<QString, EntryId> Preferences::trailFault() const
{
    return {m_settings.value(m_trail + u"fault/text"_s).toString(),
            EntryId(m_settings.value(m_trail + u"fault/row"_s).toLongLong())};
}

void Preferences::setTrailFault(const QString &text, EntryId row)
{
    m_settings.setValue(m_trail + u"fault/text"_s, text);
    m_settings.setValue(m_trail + u"fault/row"_s, qint64(number(row)));
    Q_EMIT trailFaultChanged();
}

void Preferences::setZone(Zone zone)
{
    if (std::exchange(m_zone, zone) == zone)
        return;
    m_settings.setValue("utc", zone == Zone::Utc);
    Q_EMIT zoneChanged();
}

QVariantMap Preferences::savedSearches() const
{
    return m_settings.value("searches").toMap();
}

void Preferences::setSavedSearches(const QVariantMap &searches)
{
    m_settings.setValue("searches", searches);
}

QVariant Preferences::layout(const QString &name) const
{
    return m_settings.value(u"layout/"_s + name);
}

void Preferences::setLayout(const QString &name, const QVariant &state)
{
    m_settings.setValue(u"layout/"_s + name, state);
}

} // namespace tw::ui
