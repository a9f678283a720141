#pragma once

#include "ui/audit/facetpanel.h"
#include "ui/audit/histogram.h"
#include "ui/audit/trailtasks.h"
#include "ui/entries/entrybrowser.h"
#include "ui/entries/searchmodel.h"
#include "ui/widgets/page.h"

namespace tw::ui {

class AuditPage : public Page {
    Q_OBJECT

public:
    explicit AuditPage(Workspace &workspace);

    void focusSearch() override { m_browser->search()->focusAndSelect(); }
    void search(const QString &text) { m_browser->search()->setText(text); }

    /// Selects the row when the search that is running has found it.
    void selectOnceFound(EntryId row) { m_browser->table()->selection().setCurrent(row, {}); }

    void importPaths(const Strings &paths) { m_tasks.importPaths(paths); }

    QList<QAction *> fileActions() const { return {m_importFound, m_importFolder, m_importFiles, m_export}; }
    QList<QAction *> trailActions() const { return {m_slowest, m_verify, m_verifyAgainst, m_prune}; }

protected:
    void showEvent(QShowEvent *event) override;

private:
    void layOut();
    void connectActions();
    void sortByDuration(bool slowestFirst);
    void countMatches();
    void showOverview(const Overview &overview, bool complete);
    void updateControls();

    Workspace &m_workspace;
    SearchModel m_model;
    Banner *m_banner = new Banner("auditBanner");
    Histogram *m_histogram = new Histogram;
    FacetPanel *m_facets = new FacetPanel;

    QAction *m_importFound =
        makeAction(this, "importFound", tr("Import my agents’ histories"), icon("import"));
    QAction *m_importFolder = makeAction(this, "importFolder", tr("Import a history folder…"));
    QAction *m_importFiles = makeAction(this, "importHistory", tr("Import history files…"));
    QAction *m_export = makeAction(this, "exportRows", tr("Export the matching rows…"), icon("export"));
    QAction *m_verify = makeAction(this, "verify", tr("Verify the trail"), icon("check"));
    QAction *m_verifyAgainst = makeAction(this, "verifyAgainst", tr("Verify against a checkpoint…"));
    QAction *m_prune = makeAction(this, "prune", tr("Prune old calls…"));
    QAction *m_slowest = makeAction(this, "slowestFirst", tr("Slowest calls first"));
    QAction *m_refresh =
        makeAction(this, "refreshSearch", {}, icon("refresh", Tone::Accent), QKeySequence::Refresh);
    QPushButton *m_newCalls = buttonFor(m_refresh);

    EntryBrowser *m_browser;
    TrailTasks m_tasks;
    JobQueue m_counter;
};

} // namespace tw::ui
