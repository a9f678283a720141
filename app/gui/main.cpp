#include "core/base/unicode.h"
#include "ui/desktop/desktop.h"
#include "ui/look/plaintext.h"
#include "ui/shell/application.h"
#include "ui/shell/mainwindow.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QFile>
#include <QMessageBox>

using namespace Qt::StringLiterals;

int main(int argc, char **argv)
{
    using namespace tw;

    QApplication application(argc, argv);
    ui::prepareApplication();

    QCommandLineParser parser;
    parser.setApplicationDescription(QApplication::tr("Toolwarden's window."));
    const QCommandLineOption home(u"home"_s, QApplication::tr("The store's folder."), u"DIR"_s);
    const QCommandLineOption hidden(u"hidden"_s,
                                    QApplication::tr("Start without the window, to answer asks."));
    const QCommandLineOption hub(
        u"hub"_s, QApplication::tr("Work on a team's hub, with $TOOLWARDEN_ADMIN_TOKEN."), u"URL"_s);
    parser.addOptions({home, hidden, hub});
    parser.addHelpOption();
    parser.addVersionOption();
    parser.process(application);

    const StoreFolder folder = StoreFolder::locate(QFile::encodeName(parser.value(home)).toStdString());
    const auto login = parser.isSet(hub)
                           ? std::optional(HubLogin::fromEnvironment(parser.value(hub).toStdString()))
                           : std::nullopt;
    if (!login && ui::Desktop::handOver(QDBusConnection::sessionBus(), folder, !parser.isSet(hidden)))
        return 0;
    const auto workspace = ui::Workspace::open(folder, login);
    if (!workspace) {
        std::fprintf(stderr, "toolwarden: %s\n", visible(workspace.error().message).c_str());
        QMessageBox box(QMessageBox::Critical, QApplication::applicationName(),
                        (login ? QApplication::tr("The hub cannot be opened.\n\n%1")
                               : QApplication::tr("The store cannot be opened.\n\n%1"))
                            .arg(ui::shown(workspace.error().message)));
        box.setTextFormat(Qt::PlainText);
        box.exec();
        return 2;
    }
    ui::MainWindow window(**workspace);
    if (login) {
        window.show();
        return QApplication::exec();
    }
    const ui::Desktop desktop(**workspace, window, QDBusConnection::sessionBus());
    QObject::connect(&desktop, &ui::Desktop::reviewRequested, &window, &ui::MainWindow::reviewWaiting);
    QObject::connect(&desktop, &ui::Desktop::quitRequested, &application, &QApplication::quit);
    QApplication::setQuitOnLastWindowClosed(false);
    window.setVisible(!parser.isSet(hidden));
    return QApplication::exec();
}
