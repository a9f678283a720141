#include "ui/shell/mainwindow.h"

#include "ui/access/gridtab.h"
#include "ui/access/servicecontrol.h"
#include "ui/admin/admintab.h"
#include "ui/agents/agenttab.h"
#include "ui/allowlists/allowlisttab.h"
#include "ui/approvals/approvalnotice.h"
#include "ui/approvals/approvalspage.h"
#include "ui/audit/auditpage.h"
#include "ui/connections/connectionstab.h"
#include "ui/connections/mcptab.h"
#include "ui/coverage/coveragetab.h"
#include "ui/look/plaintext.h"
#include "ui/policies/policytab.h"
#include "ui/policyeditor/policydialog.h"
#include "ui/sessions/sessionspage.h"
#include "ui/shell/fallbacknotice.h"
#include "ui/shell/hooknotice.h"
#include "ui/shell/navigationrail.h"
#include "ui/shell/navigator.h"
#include "ui/shell/observenotice.h"
#include "ui/skills/skillstab.h"
#include "ui/tail/tailpage.h"
#include "ui/team/machinespage.h"
#include "ui/team/teamtab.h"

#include <QDropEvent>
#include <QMimeData>
#include <QScreen>

using namespace Qt::StringLiterals;

namespace tw::ui {

MainWindow::MainWindow(Workspace &workspace)
    : m_workspace(workspace)
    , m_navigator(new Navigator)
    , m_audit(new AuditPage(workspace))
    , m_approvals(workspace.isOnHub() ? nullptr : new ApprovalsPage(workspace))
    , m_policies(new PolicyTab(workspace))
    , m_admin(new AdminTab(workspace))
    , m_connections(workspace.isOnHub() ? nullptr : new ConnectionsTab(workspace))
{
    const auto showTheme = [&workspace] { applyTheme(workspace.preferences().theme()); };
    connect(&workspace.preferences(), &Preferences::themeChanged, this, showTheme);
    showTheme();
    setCentralWidget(new QWidget);
    centralWidget()->setLayout(
        row({m_navigator->rail(), {withMargins(column({{m_navigator, 1}, makeNotices()}), 14), 1}}, 0));
    setAcceptDrops(!workspace.isOnHub());
    addPages();
    buildMenus();

    connect(&workspace, &Workspace::draftReady, this, &MainWindow::reviewDraft);
    connect(m_navigator, &Navigator::placeChanged, this, &MainWindow::showTitle);

    constexpr QSize usual(1280, 800);
    constexpr int titleBarHeight = 40;
    const QSize room = screen()->availableSize() - QSize(0, titleBarHeight);
    resize(usual.boundedTo(room));
    restoreGeometry(workspace.preferences().layout(u"window"_s).toByteArray());
    m_navigator->goTo(m_navigator->places().front());
}

void MainWindow::addPages()
{
    const bool isOnHub = m_workspace.isOnHub();
    auto *sessions = new SessionsPage(m_workspace);
    auto *tail = new TailPage(m_workspace);
    auto *access = new TabbedPage("accessPage", tr("Access management"), "access");
    QList<Tab *> tabs{m_policies, new AgentTab(m_workspace), new GridTab(m_workspace),
                      new AllowlistTab(m_workspace), m_admin};
    if (!isOnHub)
        tabs << new TeamTab(m_workspace);
    access->setTabs("accessTabs", tabs,
                    isOnHub ? static_cast<QWidget *>(
                        new Label(tr("Changes reach the machines once you publish them."), Tone::Neutral))
                            : new ServiceControl(m_workspace));
    access->addActions({m_workspace.undoAction(), m_workspace.redoAction()});
    for (Page *page : std::initializer_list<Page *>{sessions, m_audit, tail, m_approvals, access}) {
        if (page)
            m_navigator->addPage(page);
    }
    if (isOnHub) {
        auto *machines = new MachinesPage(m_workspace);
        m_navigator->addPage(machines);
        connect(machines, &MachinesPage::searchRequested, this, &MainWindow::searchTrail);
    } else {
        addPagesOfMachine();
    }

    const auto going = [this](Place *place) { return [this, place] { m_navigator->goTo(place); }; };
    connect(m_admin, &AdminTab::policiesRequested, this, going(m_policies));
    connect(&m_workspace, &Workspace::policyRequested, this, going(m_policies));
    connect(&m_workspace, &Workspace::policyRequested, m_policies, &PolicyTab::reveal);
    connect(&m_workspace, &Workspace::sessionRequested, sessions, &SessionsPage::openRow);
    connect(sessions, &SessionsPage::sessionOpened, this, going(sessions));
    connect(sessions, &SessionsPage::foundOnlyLooseCalls, this, going(m_audit));
    connect(tail, &TailPage::searchRequested, this, &MainWindow::searchTrail);
    // Rules must not change out of sight.
    for (const QAction *action : access->actions()) {
        connect(action, &QAction::triggered, this, [this, action] {
            if (!m_navigator->currentPlace()->actions().contains(action))
                m_navigator->goTo(m_admin);
        });
    }
}

void MainWindow::addPagesOfMachine()
{
    auto *coverage = new CoverageTab(m_workspace);
    auto *skills = new SkillsTab(m_workspace);
    auto *setup = new TabbedPage("setupPage", tr("Setup"), "connect");
    setup->setTabs("setupTabs", {m_connections, new McpTab(m_workspace), coverage, skills});
    m_navigator->addPage(setup);

    connect(m_connections, &ConnectionsTab::importRequested, this, &MainWindow::importHistories);
    connect(coverage, &CoverageTab::connectionsRequested, this, [this] { m_navigator->goTo(m_connections); });
    connect(skills, &SkillsTab::searchRequested, this, &MainWindow::searchTrail);
    connect(&m_workspace, &Workspace::waitingChanged, this, [this] {
        m_navigator->rail()->showCount(m_navigator->actionFor(m_approvals),
                                       int(m_workspace.waiting().size()));
        showTitle();
    });
}

QLayout *MainWindow::makeNotices()
{
    auto *problems = new Banner("windowBanner");
    connect(&m_workspace, &Workspace::problem, problems,
            [problems](const QString &message) { problems->showMessage(Tone::Bad, message); });

    auto *news = new Banner("windowNews");
    connect(&m_workspace, &Workspace::notice, news,
            [news](const QString &message) { news->showMessage(Tone::Good, message); });
    connect(m_navigator, &Navigator::placeChanged, news, &QWidget::hide);
    connect(&m_workspace, &Workspace::rulesChanged, news, &QWidget::hide);

    auto *programs = new Banner("brokenPrograms");
    auto *fault = new Banner("trailFault");
    fault->setDismissible(false);
    const auto showFaults = [this, programs, fault] {
        const std::optional<Error> &problem = m_workspace.rules().knowledgeProblem;
        problem ? programs->showMessage(Tone::Warning, sentence(problem->message)) : programs->hide();
        const auto [text, row] = m_workspace.preferences().trailFault();
        text.isEmpty() ? fault->hide() : fault->showMessage(Tone::Bad, text);
        if (row != EntryId())
            fault->offer(tr("Show the row"), [this, id = row] {
                searchTrail(u"id:%1 kind:*"_s.arg(number(id)));
                m_audit->selectOnceFound(id);
            });
    };
    connect(&m_workspace, &Workspace::rulesChanged, this, showFaults);
    connect(&m_workspace.preferences(), &Preferences::trailFaultChanged, this, showFaults);
    for (Banner *banner : {programs, fault})
        banner->setParent(this);
    showFaults();
    return column(
        {problems, news, programs, fault,
         m_workspace.isOnHub() ? column({new ObserveNotice(m_workspace)}) : makeNoticesOfMachine()});
}

QLayout *MainWindow::makeNoticesOfMachine()
{
    auto *hooksOff = new HookNotice(m_workspace);
    connect(hooksOff, &HookNotice::detailsRequested, this, [this] { m_navigator->goTo(m_connections); });

    auto *waiting = new ApprovalNotice(m_workspace);
    connect(waiting, &ApprovalNotice::reviewRequested, this, [this] { reviewWaiting(); });
    connect(m_navigator, &Navigator::placeChanged, waiting,
            [this, waiting] { waiting->setQuiet(m_navigator->currentPlace() == m_approvals->waiting()); });
    return column({hooksOff, new FallbackNotice(m_workspace), new ObserveNotice(m_workspace), waiting});
}

void MainWindow::reviewWaiting(EntryId call)
{
    if (ApprovalNotice::reviewOverDialog(m_workspace, call))
        return;
    m_navigator->goTo(m_approvals->waiting());
    m_approvals->waiting()->select(call);
}

void MainWindow::reviewDraft(QWidget *parent, const Draft &draft)
{
    connect(PolicyDialog::review(parent, m_workspace, draft), &PolicyDialog::saved, this, [this] {
        Q_EMIT m_workspace.notice(m_workspace.isOnHub()
                                      ? tr("The policy is saved. It reaches the machines once you publish.")
                                  : m_workspace.rules().settings.mode == Mode::Observe
                                      ? tr("The policy is saved. In observe mode it blocks nothing yet.")
                                      : tr("The policy is saved, and applies from the next call."));
    });
}

void MainWindow::showTitle()
{
    const QString title =
        tr("%1 – %2").arg(m_navigator->currentPage()->title(),
                          m_workspace.isOnHub() ? shown(m_workspace.hub()) : u"Toolwarden"_s);
    const std::size_t waiting = m_workspace.waiting().size();
    setWindowTitle(waiting == 0 ? title : tr("(%1) %2").arg(waiting).arg(title));
}

void MainWindow::searchTrail(const QString &query)
{
    m_navigator->goTo(m_audit);
    m_audit->search(query);
}

void MainWindow::importHistories(const Strings &paths)
{
    m_navigator->goTo(m_audit);
    m_audit->importPaths(paths);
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
    Q_EMIT closed();
}

} // namespace tw::ui
