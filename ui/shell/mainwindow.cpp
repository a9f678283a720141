#include "ui/shell/mainwindow.h"

#include "ui/access/accesspage.h"
#include "ui/admin/adminpage.h"
#include "ui/allowlists/allowlistpage.h"
#include "ui/approvals/approvalnotice.h"
#include "ui/approvals/approvalspage.h"
#include "ui/audit/auditpage.h"
#include "ui/connections/connectionspage.h"
#include "ui/coverage/coveragepage.h"
#include "ui/look/plaintext.h"
#include "ui/policyeditor/policydialog.h"
#include "ui/sessions/sessionspage.h"
#include "ui/shell/fallbacknotice.h"
#include "ui/shell/hooknotice.h"
#include "ui/shell/navigationrail.h"
#include "ui/shell/observenotice.h"
#include "ui/shell/settingsdialog.h"
#include "ui/skills/skillspage.h"
#include "ui/tail/tailpage.h"

#include <QActionGroup>
#include <QApplication>
#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>

using namespace Qt::StringLiterals;

namespace tw::ui {

MainWindow::MainWindow(Workspace &workspace)
    : m_workspace(workspace)
    , m_rail(new NavigationRail)
    , m_pages(new QStackedWidget)
    , m_pageActions(new QActionGroup(this))
{
    applyTheme(workspace.preferences().theme());
    auto *banner = new Banner("windowBanner");
    auto *news = new Banner("windowNews");
    auto *notice = new ApprovalNotice(workspace);
    auto *hooksOff = new HookNotice(workspace);
    auto *brokenPrograms = new Banner("brokenPrograms");
    const auto showBrokenPrograms = [&workspace, brokenPrograms] {
        if (const std::optional<Error> &problem = workspace.rules().knowledgeProblem)
            brokenPrograms->showMessage(Tone::Warning, sentence(problem->message));
        else
            brokenPrograms->hide();
    };
    connect(&workspace, &Workspace::rulesChanged, this, showBrokenPrograms);
    setCentralWidget(new QWidget);
    centralWidget()->setLayout(row({m_rail,
                                    {withMargins(column({{m_pages, 1},
                                                         banner,
                                                         news,
                                                         brokenPrograms,
                                                         hooksOff,
                                                         new FallbackNotice(workspace),
                                                         new ObserveNotice(workspace),
                                                         notice}),
                                                 14),
                                     1}},
                                   0));

    showBrokenPrograms();

    auto *sessions = new SessionsPage(workspace);
    auto *audit = new AuditPage(workspace);
    auto *tail = new TailPage(workspace);
    auto *access = new AccessPage(workspace);
    auto *admin = new AdminPage(workspace);
    auto *connections = new ConnectionsPage(workspace);
    auto *coverage = new CoveragePage(workspace);
    auto *skills = new SkillsPage(workspace);
    auto *approvals = new ApprovalsPage(workspace);
    for (Page *page :
         std::initializer_list<Page *>{sessions, audit, tail, approvals, access, new AllowlistPage(workspace),
                                       connections, coverage, skills, admin})
        addPage(page);
    buildMenus(audit, access);

    connect(&workspace, &Workspace::problem, banner,
            [banner](const QString &message) { banner->showMessage(Tone::Bad, message); });

    connect(&workspace, &Workspace::notice, news,
            [news](const QString &message) { news->showMessage(Tone::Good, message); });
    connect(&workspace, &Workspace::draftReady, this, &MainWindow::reviewDraft);
    connect(m_pages, &QStackedWidget::currentChanged, news, &QWidget::hide);
    connect(&workspace, &Workspace::rulesChanged, news, &QWidget::hide);
    connect(m_pages, &QStackedWidget::currentChanged, notice,
            [this, notice, approvals] { notice->setQuiet(m_pages->currentWidget() == approvals); });
    connect(notice, &ApprovalNotice::reviewRequested, this, [this, approvals] {
        showPage(approvals);
        setWindowState(windowState() & ~Qt::WindowMinimized);
        activateWindow();
    });
    connect(&workspace, &Workspace::waitingChanged, this, [this, approvals] {
        m_rail->showCount(m_pageActions->actions().at(m_pages->indexOf(approvals)),
                          int(m_workspace.waiting().size()));
        showTitle();
    });
    setAcceptDrops(true);
    connect(connections, &ConnectionsPage::importRequested, this, &MainWindow::importHistories);
    connect(admin, &AdminPage::policiesRequested, this, [this, access] { showPage(access); });
    connect(hooksOff, &HookNotice::detailsRequested, this, [this, connections] { showPage(connections); });
    connect(coverage, &CoveragePage::connectionsRequested, this,
            [this, connections] { showPage(connections); });
    connect(&workspace, &Workspace::sessionRequested, sessions, &SessionsPage::openRow);
    connect(sessions, &SessionsPage::sessionOpened, this, [this, sessions] { showPage(sessions); });
    connect(sessions, &SessionsPage::foundOnlyLooseCalls, this, [this, audit] { showPage(audit); });
    const auto search = [this, audit](const QString &query) {
        showPage(audit);
        audit->search(query);
    };
    connect(tail, &TailPage::searchRequested, this, search);
    connect(skills, &SkillsPage::searchRequested, this, search);

    constexpr QSize usual(1280, 800);
    constexpr int titleBarHeight = 40;
    const QSize room = screen()->availableSize() - QSize(0, titleBarHeight);
    resize(usual.boundedTo(room));
    restoreGeometry(workspace.preferences().layout(u"window"_s).toByteArray());
    showPage(sessions);
}

void MainWindow::reviewDraft(QWidget *parent, const Draft &draft)
{
    connect(PolicyDialog::review(parent, m_workspace, draft), &PolicyDialog::saved, this, [this] {
        Q_EMIT m_workspace.notice(m_workspace.rules().settings.mode == Mode::Observe
                                      ? tr("The policy is saved. In observe mode it blocks nothing yet.")
                                      : tr("The policy is saved, and applies from the next call."));
    });
}

void MainWindow::addPage(Page *page)
{
    const int index = m_pages->addWidget(page);
    auto *action = new QAction(page->title(), m_pageActions);
    action->setObjectName(page->objectName() + u"Action"_s);
    action->setCheckable(true);
    action->setShortcut(Qt::CTRL | Qt::Key(Qt::Key_0 + (index + 1) % 10));
    action->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
    connect(action, &QAction::triggered, this, [this, page] { showPage(page); });
    m_rail->addPage(action, page->iconName());
}

void MainWindow::showPage(Page *page)
{
    m_pages->setCurrentWidget(page);
    m_pageActions->actions().at(m_pages->currentIndex())->setChecked(true);
    showTitle();
    page->focusSearch();
}

void MainWindow::showTitle()
{
    const QString title = tr("%1 – Toolwarden").arg(static_cast<Page *>(m_pages->currentWidget())->title());
    const std::size_t waiting = m_workspace.waiting().size();
    setWindowTitle(waiting == 0 ? title : tr("(%1) %2").arg(waiting).arg(title));
}

/// From the menu, a page's action also brings that page up, since it reports there.
void MainWindow::addPageActions(QMenu *menu, Page *page, const QList<QAction *> &actions)
{
    menu->addActions(actions);
    menu->addSeparator();
    connect(menu, &QMenu::triggered, this, [this, page, actions](QAction *action) {
        if (actions.contains(action))
            showPage(page);
    });
}

void MainWindow::buildMenus(AuditPage *audit, AccessPage *access)
{
    QMenu *file = menuBar()->addMenu(tr("&File"));
    addPageActions(file, access, access->fileActions());
    addPageActions(file, audit, audit->fileActions());
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu *edit = menuBar()->addMenu(tr("&Edit"));
    edit->addActions({m_workspace.undoAction(), m_workspace.redoAction()});
    edit->addSeparator();
    // Rules must not change out of sight.
    connect(edit, &QMenu::triggered, this, [this](QAction *action) {
        const bool changedRules = action == m_workspace.undoAction() || action == m_workspace.redoAction();
        if (changedRules && !m_pages->currentWidget()->actions().contains(action))
            showPage(findChild<Page *>(u"adminPage"_s));
    });
    edit->addAction(tr("&Find"), QKeySequence::Find, this,
                    [this] { static_cast<Page *>(m_pages->currentWidget())->focusSearch(); });
    edit->addAction(tr("&Settings…"), this,
                    [this] { openSettings(this, m_workspace, Setting::Group::Calls); })
        ->setObjectName("settings");

    QMenu *view = menuBar()->addMenu(tr("&View"));
    view->addActions(m_pageActions->actions());
    view->addSeparator();
    view->addMenu(themeMenu());

    QMenu *trail = menuBar()->addMenu(tr("T&rail"));
    addPageActions(trail, audit, audit->trailActions());
    trail
        ->addAction(tr("&Secrets…"), this,
                    [this] { openSettings(this, m_workspace, Setting::Group::Secrets); })
        ->setObjectName("secrets");

    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Toolwarden"), this, [this] {
        auto *dialog =
            new FormDialog(this, "aboutDialog", tr("Toolwarden %1").arg(QApplication::applicationVersion()));
        dialog->build(
            column({new Label(tr("Shows what AI agents did with their tools, and decides what they may do.")),
                    Label::note(tr("Store: %1\nMIT licence.").arg(shown(m_workspace.folder().path())))}),
            70);
        dialog->open();
    });
}

QMenu *MainWindow::themeMenu()
{
    auto *menu = new QMenu(tr("&Theme"), this);
    auto *group = new QActionGroup(menu);
    for (const auto &[theme, name] :
         {std::pair(Theme::System, tr("As the &desktop")), std::pair(Theme::Light, tr("&Light")),
          std::pair(Theme::Dark, tr("Dar&k"))}) {
        QAction *action = group->addAction(menu->addAction(name, this, [this, chosen = theme] {
            m_workspace.preferences().setTheme(chosen);
            applyTheme(chosen);
        }));
        action->setCheckable(true);
        action->setChecked(theme == m_workspace.preferences().theme());
    }
    return menu;
}

void MainWindow::importHistories(const Strings &paths)
{
    auto *audit = findChild<AuditPage *>();
    showPage(audit);
    audit->importPaths(paths);
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    const QList<QUrl> urls = event->mimeData()->urls();
    if (!urls.isEmpty() && std::ranges::all_of(urls, &QUrl::isLocalFile)) {
        // Never a move, after which the file manager would delete the history.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent *event)
{
    Strings paths;
    for (const QUrl &url : event->mimeData()->urls())
        paths.push_back(url.toLocalFile().toStdString());
    event->setDropAction(Qt::CopyAction);
    event->accept();
    importHistories(paths);
}

void MainWindow::closeEvent(QCloseEvent *)
{
    // A field that is being edited saves when it loses the focus.
    if (QWidget *editing = focusWidget())
        editing->clearFocus();
    m_workspace.preferences().setLayout(u"window"_s, saveGeometry());
}

} // namespace tw::ui
