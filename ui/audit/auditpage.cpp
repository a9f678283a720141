#include "ui/audit/auditpage.h"

#include "core/agents/codingagent.h"
#include "core/base/unicode.h"
#include "ui/audit/savedsearches.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/segmentedcontrol.h"

#include <QAction>
#include <QDateTime>
#include <QElapsedTimer>
#include <QHeaderView>

namespace tw::ui {

AuditPage::AuditPage(Workspace &workspace)
    : Page("auditPage", tr("Audit trail"), "audit")
    , m_workspace(workspace)
    , m_model(workspace)
    , m_browser(
          new EntryBrowser(workspace, m_model,
                           {"auditTable",
                            "auditSearch",
                            tr("Calls"),
                            {"audit", tr("No calls yet"),
                             tr("Every call that an agent makes is kept here, to search by what it touched "
                                "or how it ended. Most coding agents keep their past calls, too."),
                             m_importFound},
                            Kind::Call,
                            m_facets}))
    , m_tasks(workspace, m_banner)
    , m_counter(workspace.pool())
{
    layOut();
    connectActions();
    QueryEdit *box = m_browser->search();
    connect(&m_model, &SearchModel::searchStarted, this, [this] {
        m_counter.cancel();
        showOverview({}, false);
    });
    connect(&m_model, &SearchModel::stateChanged, this, [this] {
        // The first page has the disk to itself; counting follows it.
        if (m_model.state() == EntryModel::State::Ready)
            countMatches();
        updateControls();
    });
    connect(&m_model, &SearchModel::newCountChanged, this, &AuditPage::updateControls);
    connect(&m_tasks, &TrailTasks::busyChanged, this, &AuditPage::updateControls);
    connect(&m_tasks, &TrailTasks::trailRewritten, box, &QueryEdit::submit);
    connect(m_browser->table(), &EntryTable::sessionRequested, box, &QueryEdit::setText);
    connect(m_facets, &FacetPanel::narrowRequested, box, &QueryEdit::addTerm);
    connect(m_histogram, &Histogram::rangeChosen, this, [box](Timestamp since, Timestamp until) {
        box->setText(toQString(withTimeRange(box->text().toStdString(), since, until)));
    });
    box->submit();
}

void AuditPage::layOut()
{
    m_export->setIconText(tr("Export…"));
    m_verify->setIconText(tr("Verify"));
    auto *importButton = new QPushButton(icon("import"), tr("Import"));
    importButton->setMenu(new QMenu(this));
    importButton->menu()->addActions({m_importFound, m_importFolder, m_importFiles});
    auto *saved = new QPushButton(icon("bookmark"), tr("Saved"));
    saved->setMenu(new SavedSearchMenu(this, m_workspace.preferences(), m_browser->search()));

    Preferences &preferences = m_workspace.preferences();
    auto *zone = new SegmentedControl("zone", tr("Time zone"), {{tr("Local")}, {tr("UTC")}});
    const auto showZone = [this, zone, &preferences] {
        zone->setCurrent(int(preferences.zone()));
        m_histogram->setZone(preferences.zone());
        countMatches();
    };
    showZone();
    connect(&preferences, &Preferences::zoneChanged, this, showZone);
    connect(zone, &SegmentedControl::chosen, &preferences,
            [&preferences](int index) { preferences.setZone(Zone(index)); });

    build({}, row({importButton, buttonFor(m_export), buttonFor(m_verify)}),
          column({m_banner,
                  row({{m_browser->search(), 1}, m_newCalls, saved, zone}),
                  m_browser->search()->problemLine(),
                  m_histogram,
                  {m_browser, 1}}));
}

void AuditPage::connectActions()
{
    connect(m_importFound, &QAction::triggered, this, [this] {
        const Strings found = m_workspace.setup().historiesOf(knownAgents());
        found.empty() ? m_tasks.askToImport(FileChoice::Folder) : m_tasks.importPaths(found);
    });
    connect(m_importFolder, &QAction::triggered, this, [this] { m_tasks.askToImport(FileChoice::Folder); });
    connect(m_importFiles, &QAction::triggered, this, [this] { m_tasks.askToImport(FileChoice::OpenMany); });
    connect(m_export, &QAction::triggered, this,
            [this] { m_tasks.askToExport(m_model.query(), m_browser->table()->selectedIds()); });
    connect(&m_browser->table()->selection(), &EntrySelection::currentChanged, this, [this](EntryId id) {
        m_export->setText(id == EntryId() ? tr("Export the matching rows…")
                                          : tr("Export the selected rows…"));
        m_export->setIconText(id == EntryId() ? tr("Export…") : tr("Export selected…"));
    });
    connect(m_verify, &QAction::triggered, this, [this] { m_tasks.verify(std::nullopt); });
    connect(m_verifyAgainst, &QAction::triggered, &m_tasks, &TrailTasks::askToVerify);
    connect(m_prune, &QAction::triggered, &m_tasks, &TrailTasks::askToPrune);
    connect(m_refresh, &QAction::triggered, m_browser->search(), &QueryEdit::submit);

    QHeaderView *header = m_browser->table()->horizontalHeader();
    header->setSectionsClickable(true);
    header->setSortIndicatorShown(true);
    connect(header, &QHeaderView::sectionClicked, this, [this](int section) {
        sortByDuration(section == EntryModel::Duration
                           ? !m_model.isSlowestFirst()
                           : section != EntryModel::Time && m_model.isSlowestFirst());
    });
    m_slowest->setCheckable(true);
    connect(m_slowest, &QAction::triggered, this, &AuditPage::sortByDuration);
    sortByDuration(false);
}

/// Whoever comes back to the page wants the newest calls, unless they had left off at some row.
void AuditPage::showEvent(QShowEvent *event)
{
    Page::showEvent(event);
    const EntryTable *table = m_browser->table();
    if (m_model.newCount() > 0 && table->selectedRow() < 0 && table->rowAt(0) <= 0)
        m_refresh->trigger();
}

void AuditPage::sortByDuration(bool slowestFirst)
{
    m_slowest->setChecked(slowestFirst);
    m_model.setSlowestFirst(slowestFirst);
    m_browser->table()->horizontalHeader()->setSortIndicator(
        slowestFirst ? EntryModel::Duration : EntryModel::Time, Qt::DescendingOrder);
    setPurpose(slowestFirst ? tr("What agents did with their tools: the slowest first, up to %1 calls.")
                                  .arg(shown(grouped(SearchModel::mostSlowest)))
                            : tr("What agents did with their tools, newest first."));
}

void AuditPage::countMatches()
{
    if (m_model.state() != EntryModel::State::Ready)
        return;
    const bool local = m_workspace.preferences().zone() == Zone::Local;
    const std::chrono::seconds offset(local ? QDateTime::currentDateTime().offsetFromUtc() : 0);
    const auto count = [this, offset, query = m_model.query()](Backend &backend) -> Result<Overview> {
        Tally tally(offset);
        QElapsedTimer sinceReport;
        sinceReport.start();
        TW_TRY(backend.trail().tally(query, tally, [&] {
            if (sinceReport.elapsed() < 250)
                return;
            m_counter.report(backend, [this, partial = tally.overview()] { showOverview(partial, false); });
            sinceReport.restart();
        }));
        return tally.overview();
    };
    m_counter.restart(count, [this](const Result<Overview> &overview) {
        if (overview)
            showOverview(*overview, true);
        else
            m_banner->showMessage(
                Tone::Bad, tr("The matches cannot be counted: %1.").arg(shown(overview.error().message)));
    });
}

void AuditPage::showOverview(const Overview &overview, bool complete)
{
    m_histogram->setOverview(overview, complete);
    m_facets->setOverview(overview);
}

void AuditPage::updateControls()
{
    for (QAction *action : fileActions() + trailActions())
        action->setEnabled(!m_tasks.isBusy());
    m_export->setEnabled(!m_tasks.isBusy() && m_model.rowCount() > 0);
    m_refresh->setText(shown(counted(m_model.newCount(), "new call")));
    m_refresh->setToolTip(tr("Search again (F5)"));
    m_newCalls->setVisible(m_model.newCount() > 0);
    if (m_model.state() != EntryModel::State::Loading) {
        m_histogram->setVisible(!m_browser->isBlank());
        m_facets->setVisible(m_model.rowCount() > 0);
    }
}

} // namespace tw::ui
