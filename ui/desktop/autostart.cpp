#include "ui/desktop/autostart.h"

#include "core/agents/setup/ownprogram.h"
#include "core/platform/file.h"
#include "core/platform/folders.h"
#include "core/platform/outputfile.h"
#include "core/platform/system.h"

#include <QFile>
#include <QGuiApplication>
#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

std::string autostartFile()
{
    return userConfigFolder() + "/autostart/" + QGuiApplication::desktopFileName().toStdString() + ".desktop";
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
    return fileExists(autostartFile());
}

Result<> setStartsAtLogin(bool starts, const StoreFolder &folder)
{
    const std::string path = autostartFile();
    if (!starts)
        return removeFile(path);
    const QString entry =
        u"[Desktop Entry]\nType=Application\nName=Toolwarden\nIcon=%1\nExec=%2 --hidden --home %3\n"_s.arg(
            QGuiApplication::desktopFileName(), asExecWord(programBeside("toolwarden-gui")),
            asExecWord(folder.path()));
    createFoldersFor(path);
    return writeFile(path, entry.toStdString());
}

} // namespace tw::ui
