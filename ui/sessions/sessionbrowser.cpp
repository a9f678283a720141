#include "ui/sessions/sessionbrowser.h"

#include "ui/look/plaintext.h"

#include <QHeaderView>
#include <QScrollBar>

namespace tw::ui {
namespace {

/// Runs `refill`, which may reset the model, and then selects the same item again without moving the view.
template<class Model>
void refillKeepingPlace(TableView &table, const Model &model, const std::string &selected,
                        const std::function<void()> &refill)
{
    const int scrolled = table.verticalScrollBar()->value();
    refill();
    if (const int row = model.rowOf(selected); row >= 0 && row != table.selectedRow())
        table.selectRow(row);
    table.verticalScrollBar()->setValue(scrolled);
}

} // namespace

SessionBrowser::SessionBrowser(Workspace &workspace, StatePanel::Message whenEmpty)
    : m_workspace(workspace)
    , m_whenEmpty(std::move(whenEmpty))
    , m_sessions(workspace.preferences())
    , m_findings(workspace.preferences())
    , m_search(new QueryEdit(workspace, "sessionSearch", m_sessionTable))
    , m_evidence(new CallList(workspace, "evidenceTable"))
    , m_actions(new FindingActions(workspace, *m_findingTable))
    , m_reload(workspace, *this)
    , m_jobs(workspace.pool())
{
    layOut();
    connectLists();
    connect(m_tabs, &SegmentedControl::chosen, m_lists, &QStackedWidget::setCurrentIndex);
    connect(m_project, &QComboBox::currentIndexChanged, this, &SessionBrowser::narrow);
    connect(m_showAll, &QCheckBox::toggled, this, &SessionBrowser::narrow);
    connect(m_retry, &QAction::triggered, this, &SessionBrowser::load);
    connect(&m_reload, &LiveReload::due, this, &SessionBrowser::load);
    connect(m_search, &QueryEdit::queryChanged, this, [this](const Query &query) {
        m_query = query;
        load();
    });
    load();
}

void SessionBrowser::layOut()
{
    m_search->setPlaceholder(tr("Search prompts and calls: words, \"a phrase\", agent:  path:  since:2d"));
    m_tabs->setCurrent(0);
    m_project->setObjectName("project");
    m_project->setAccessibleName(tr("Project"));
    m_project->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_project->setMinimumContentsLength(18);
    m_project->addItem(tr("All projects"));
    m_showAll->setObjectName("showAllFindings");
    m_sessionTable->setColumnWidths({0, 11, 11, 15, 9, 7, 5, 6, 6, 18, 11});
    m_sessionTable->horizontalHeader()->moveSection(SessionListModel::MachineName, SessionListModel::Project);
    m_sessionTable->setColumnHidden(SessionListModel::MachineName, !m_workspace.isOnHub());
    m_sessionTable->horizontalHeader()->setSectionsClickable(true);
    m_sessionTable->horizontalHeader()->setSortIndicator(SessionListModel::Start, Qt::DescendingOrder);
    m_sessionTable->setSortingEnabled(true);
    m_findingTable->setColumnWidths({9, 0, 16, 15});
    m_evidence->hide();

    auto *findings = new QWidget;
    findings->setLayout(column(
        {{m_findingPanel, 1}, row({m_showAll, {}, m_actions->buttons(), buttonFor(m_openFinding)}, 6)}));
    auto *withEvidence = new QSplitter(Qt::Vertical);
    withEvidence->addWidget(findings);
    withEvidence->addWidget(m_evidence);
    withEvidence->setChildrenCollapsible(false);
    withEvidence->setSizes({3000, 2000});
    m_lists->addWidget(m_sessionPanel);
    m_lists->addWidget(withEvidence);
    setLayout(column({row({m_tabs, {m_search, 1}, m_project}), m_search->problemLine(), {m_lists, 1}}));
}

void SessionBrowser::connectLists()
{
    connect(m_sessionTable, &QTableView::activated, this,
            [this](const QModelIndex &index) { Q_EMIT sessionChosen(m_sessions.at(index.row()).id, {}); });
    connect(m_sessionTable->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        m_selectedSession =
            m_sessionTable->selectedRow() < 0 ? "" : m_sessions.at(m_sessionTable->selectedRow()).id;
    });
    connect(m_sessionTable->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, [this] {
        if (const int row = m_sessions.rowOf(m_selectedSession); row >= 0)
            m_sessionTable->selectRow(row);
        m_sessionTable->scrollToTop();
    });
    const auto showSelectedFinding = [this] {
        const Finding *finding = selectedFinding();
        m_actions->setFinding(finding);
        m_openFinding->setEnabled(finding && finding->session);
        m_evidence->setVisible(finding != nullptr);
        if (!finding)
            return;
        m_selectedFinding = finding->id;
        m_evidence->setCalls(finding->rows);
    };
    showSelectedFinding();
    connect(m_findingTable->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            showSelectedFinding);
    connect(&m_findings, &FindingListModel::modelReset, this, showSelectedFinding);
    connect(m_findingTable, &QTableView::activated, m_openFinding, &QAction::trigger);
    connect(m_openFinding, &QAction::triggered, this,
            [this] { Q_EMIT sessionChosen(*selectedFinding()->session, selectedFinding()->mainRow); });
}

const Finding *SessionBrowser::selectedFinding() const
{
    return m_findingTable->selectedRow() < 0 ? nullptr : &m_findings.at(m_findingTable->selectedRow());
}

void SessionBrowser::showFindings()
{
    m_tabs->setCurrent(1);
    m_lists->setCurrentIndex(1);
}

void SessionBrowser::load()
{
    m_reload.started();
    const auto read = [this, query = m_query](Backend &backend) {
        return backend.sessions().list(query, [&](RecordNumber done, RecordNumber total) {
            m_jobs.report(backend, [this, share = 100 * done / total] {
                if (m_sessions.rowCount() == 0)
                    m_sessionPanel->showMessage(
                        {"session", tr("Reading the trail… %1%").arg(share),
                         tr("Sessions and findings are worked out once, and then kept up to date.")});
            });
        });
    };
    m_jobs.restart(read, [this](Result<SessionList> list) {
        m_reload.finished();
        if (!list) {
            for (StatePanel *panel : {m_sessionPanel, m_findingPanel})
                panel->showMessage(
                    {"warning", tr("The sessions cannot be read"), sentence(list.error().message), m_retry});
            return;
        }
        m_list = std::move(*list);
        if (m_query.clauses.empty())
            listProjects();
        narrow();
        if (m_query.clauses.empty())
            Q_EMIT loaded(m_list.sessions.empty() && m_list.findings.empty());
    });
}

/// The list stays as it is under a reader who has it open.
void SessionBrowser::listProjects()
{
    std::set<std::string_view> projects;
    for (const SessionSummary &session : m_list.sessions) {
        if (session.project)
            projects.insert(*session.project);
    }
    if (std::ssize(projects) + 1 == m_project->count() || m_project->view()->isVisible())
        return;
    const QSignalBlocker quiet(m_project);
    const QVariant chosen = m_project->currentData();
    m_project->model()->removeRows(1, m_project->count() - 1);
    for (const std::string_view project : projects)
        m_project->addItem(shownPath(project), toQString(project));
    m_project->setCurrentIndex(std::max(0, m_project->findData(chosen)));
}

void SessionBrowser::narrow()
{
    const OptionalText project = known(m_project->currentData().toString().toStdString());
    const auto isInProject = [&](const auto &each) { return !project || each.project == project; };
    std::vector<SessionSummary> sessions;
    std::ranges::copy_if(m_list.sessions, std::back_inserter(sessions), isInProject);
    std::vector<Finding> findings;
    std::int64_t serious = 0;
    std::int64_t others = 0;
    for (const Finding &finding : m_list.findings) {
        if (!isInProject(finding))
            continue;
        ++(finding.deservesAttention() ? serious : others);
        if (finding.deservesAttention() || m_showAll->isChecked())
            findings.push_back(finding);
    }
    refillKeepingPlace(*m_sessionTable, m_sessions, m_selectedSession,
                       [&] { m_sessions.setSessions(std::move(sessions)); });
    refillKeepingPlace(*m_findingTable, m_findings, m_selectedFinding,
                       [&] { m_findings.setFindings(std::move(findings)); });
    m_tabs->setText(1, serious == 0 ? tr("Findings") : tr("Findings (%1)").arg(shown(grouped(serious))));
    m_showAll->setText(tr("Also show the %1 low or expected").arg(shown(grouped(others))));
    m_showAll->setVisible(others > 0);
    showState();
}

void SessionBrowser::showState()
{
    const bool isNarrowed = !m_query.clauses.empty() || m_project->currentIndex() > 0;
    const StatePanel::Message noMatch{
        "search", tr("Nothing matches"),
        tr("A search finds the sessions and findings in which one row has all of its words.")};
    const StatePanel::Message noFinding{
        "check", tr("Nothing to worry about"),
        tr("No recorded call read a secret, lost work or did anything else that is serious.")};
    m_sessions.rowCount() > 0 ? m_sessionPanel->showContent()
                              : m_sessionPanel->showMessage(isNarrowed ? noMatch : m_whenEmpty);
    m_findings.rowCount() > 0 ? m_findingPanel->showContent()
                              : m_findingPanel->showMessage(isNarrowed ? noMatch : noFinding);
}

} // namespace tw::ui
