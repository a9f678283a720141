#include "ui/approvals/approvalspage.h"
#include "ui/audit/auditpage.h"
#include "ui/look/plaintext.h"
#include "ui/policies/policytab.h"
#include "ui/shell/commandpalette.h"
#include "ui/shell/hubdialog.h"
#include "ui/shell/mainwindow.h"
#include "ui/shell/manualwindow.h"
#include "ui/shell/navigator.h"
#include "ui/shell/settingsdialog.h"

#include <QApplication>
#include <QMenuBar>
#include <QRegularExpression>

// The part of the MainWindow that lists its commands, in the menus and in the palette.

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

QString manualPageFor(const Place &place)
{
    static const QHash<QString, QString> pages{
        {u"sessionsPage"_s, u"sessions"_s},  {u"waitingPage"_s, u"approvals"_s},
        {u"missedPage"_s, u"approvals"_s},   {u"grantsPage"_s, u"approvals"_s},
        {u"policyPage"_s, u"policies"_s},    {u"gridPage"_s, u"policies"_s},
        {u"agentsPage"_s, u"http"_s},        {u"allowlistPage"_s, u"allowlists"_s},
        {u"connectionsPage"_s, u"agents"_s}, {u"coveragePage"_s, u"agents"_s},
        {u"skillsPage"_s, u"skills"_s},      {u"mcpPage"_s, u"mcp"_s},
        {u"teamPage"_s, u"teams"_s},         {u"machinesPage"_s, u"teams"_s}};
    return u"docs/%1.md"_s.arg(pages.value(place.objectName(), u"audit"_s));
}

} // namespace

/// From the menu, a place's action also brings that place up, since it reports there.
void MainWindow::addPlaceActions(QMenu *menu, Place *place, const QList<QAction *> &actions)
{
    menu->addActions(actions);
    menu->addSeparator();
    connect(menu, &QMenu::triggered, this, [this, place, actions](QAction *action) {
        if (actions.contains(action))
            m_navigator->goTo(place);
    });
}

void MainWindow::buildMenus()
{
    QMenu *file = menuBar()->addMenu(tr("&File"));
    addPlaceActions(file, m_policies, m_policies->fileActions());
    addPlaceActions(file, m_audit, m_audit->fileActions());
    if (!m_workspace.isOnHub())
        file->addAction(tr("Open a hu&b…"), this, [this] { openHubDialog(this, m_workspace); })
            ->setObjectName("openHub");
    file->addAction(tr("&Close the window"), QKeySequence::Close, this, &QWidget::close);
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, qApp, &QApplication::quit);

    QMenu *edit = menuBar()->addMenu(tr("&Edit"));
    edit->addActions({m_workspace.undoAction(), m_workspace.redoAction()});
    edit->addSeparator();
    addPlaceActions(edit, m_policies, m_policies->editActions());
    edit->addAction(tr("&Find"), QKeySequence::Find, this,
                    [this] { m_navigator->currentPlace()->focusSearch(); });
    edit->addAction(tr("&Settings…"), Qt::CTRL | Qt::Key_Comma, this,
                    [this] { openSettings(this, m_workspace, Setting::Group::Calls); })
        ->setObjectName("settings");

    addViewMenu();
    QMenu *trail = menuBar()->addMenu(tr("T&rail"));
    addPlaceActions(trail, m_audit, m_audit->trailActions());
    trail
        ->addAction(tr("&Secrets…"), this,
                    [this] { openSettings(this, m_workspace, Setting::Group::Secrets); })
        ->setObjectName("secrets");
    addHelpMenu();
}

void MainWindow::addViewMenu()
{
    QMenu *view = menuBar()->addMenu(tr("&View"));
    view->addAction(tr("&Go to or run…"), Qt::CTRL | Qt::Key_K, this, &MainWindow::openPalette)
        ->setObjectName("palette");
    view->addSeparator();
    for (const Place *place : m_navigator->places()) {
        if (qobject_cast<const Page *>(place))
            view->addAction(m_navigator->actionFor(place));
    }
    view->addSeparator();
    QMenu *themes = view->addMenu(tr("&Theme"));
    auto *group = new QActionGroup(themes);
    for (const QString &name : {tr("As the &desktop"), tr("&Light"), tr("Dar&k")}) {
        const auto theme = Theme(themes->actions().size());
        group
            ->addAction(
                themes->addAction(name, this, [this, theme] { m_workspace.preferences().setTheme(theme); }))
            ->setCheckable(true);
    }
    connect(themes, &QMenu::aboutToShow, this, [this, themes] {
        themes->actions().at(int(m_workspace.preferences().theme()))->setChecked(true);
    });
}

void MainWindow::addHelpMenu()
{
    QMenu *help = menuBar()->addMenu(tr("&Help"));
    QAction *manual = help->addAction(tr("&Manual"), Qt::Key_F1, this, [this] {
        ManualWindow::open(this, manualPageFor(*m_navigator->currentPlace()));
    });
    manual->setObjectName("manual");
    help->addAction(tr("&About Toolwarden"), this, [this] {
        auto *dialog =
            new FormDialog(this, "aboutDialog", tr("Toolwarden %1").arg(QApplication::applicationVersion()));
        dialog->build(
            column({new Label(tr("Shows what AI agents did with their tools, and decides what they may do.")),
                    Label::note(tr("Store: %1\nMIT licence.").arg(shown(m_workspace.folder().path())))}),
            70);
        dialog->open();
    });
}

void MainWindow::openPalette()
{
    QList<CommandPalette::Command> commands;
    QSet<const QAction *> listed{findChild<QAction *>(u"palette"_s)};
    const auto add = [&](QAction *action, const QString &where, Place *place = nullptr) {
        if (action->text().isEmpty() || action->menu() || !action->isEnabled() || listed.contains(action))
            return;
        listed.insert(action);
        commands.append({action->text().replace(QRegularExpression(u"&(.)"_s), u"\\1"_s), where,
                         action->shortcut(), [this, action, place] {
                             if (place)
                                 m_navigator->goTo(place);
                             action->trigger();
                         }});
    };
    for (const Place *place : m_navigator->places())
        add(m_navigator->actionFor(place), tr("Go to"));
    for (Place *place : m_navigator->places()) {
        // A call is answered only where it can be seen.
        for (QAction *action :
             m_approvals &&place == m_approvals->waiting() ? QList<QAction *>() : place->actions())
            add(action, place->title(), place);
    }
    for (const QMenu *menu : menuBar()->findChildren<QMenu *>()) {
        for (QAction *action : menu->actions())
            add(action, menu->title().remove(u'&'));
    }
    for (const auto &[title, path] : ManualWindow::pages())
        commands.append({title, tr("Manual"), {}, [this, page = path] { ManualWindow::open(this, page); }});
    for (const StoredPolicy &stored : m_workspace.rules().policies)
        commands.append({shown(stored.rule.name), tr("Policy"), {}, [this, id = stored.id] {
                             Q_EMIT m_workspace.policyRequested(id);
                         }});
    auto *palette = new CommandPalette(this, std::move(commands));
    connect(palette, &CommandPalette::searchRequested, this, &MainWindow::searchTrail);
    palette->open();
}

} // namespace tw::ui
