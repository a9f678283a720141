#include "ui/desktop/autostart.h"

#include "core/agents/setup/ownprogram.h"
#include "core/platform/file.h"
#include "core/platform/outputfile.h"

#include <QDir>
#include <QGuiApplication>
#include <QRegularExpression>
#include <QStandardPaths>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

QString autostartFile()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + u"/autostart/"_s
           + QGuiApplication::desktopFileName() + u".desktop"_s;
}

/// Quoted as a word of a command, and then escaped as a value of a desktop entry.
QString asExecWord(const std::string &path)
{
    QString word =
        QFile::decodeName(path.c_str()).replace(QRegularExpression(uR"((["`$\\]))"_s), uR"(\\1)"_s);
    return u'"' + word.replace(u"\\"_s, u"\\\\"_s).replace(u"\n"_s, u"\\n"_s).replace(u"%"_s, u"%%"_s) + u'"';
}

} // namespace

bool startsAtLogin()
{
    return QFile::exists(autostartFile());
}

Result<> setStartsAtLogin(bool starts, const StoreFolder &folder)
{
    const std::string path = QFile::encodeName(autostartFile()).toStdString();
    if (!starts)
        return removeFile(path);
    const QString entry =
        u"[Desktop Entry]\nType=Application\nName=Toolwarden\nIcon=%1\nExec=%2 --hidden --home %3\n"_s.arg(
            QGuiApplication::desktopFileName(), asExecWord(programBeside("toolwarden-gui")),
            asExecWord(folder.path()));
    QDir().mkpath(QFileInfo(autostartFile()).path());
    return writeFile(path, entry.toStdString());
}

} // namespace tw::ui
