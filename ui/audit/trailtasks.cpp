#include "ui/audit/trailtasks.h"

#include "core/agents/histories/importer.h"
#include "core/sessions/document.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/textview.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QElapsedTimer>

using namespace Qt::StringLiterals;

namespace tw::ui {

namespace {

Result<std::int64_t> exportAsReport(Backend &backend, std::span<const EntryId> rows, const std::string &path)
{
    constexpr std::int64_t mostInReport = 20'000;
    if (std::ssize(rows) > mostInReport)
        return fail(ErrorCode::TooLarge, "a report holds up to " + counted(mostInReport, "row")
                                             + "; narrow the search, or export CSV");
    TW_ASSIGN(const Story story, backend.sessions().storyOfRows(rows));
    TW_TRY(backend.sessions().writeReport(story, path));
    return std::ssize(rows);
}

} // namespace

TrailTasks::TrailTasks(Workspace &workspace, Banner *banner)
    : m_workspace(workspace)
    , m_banner(banner)
    , m_jobs(workspace.pool())
{
}

/// `job` takes the store and a Progress; `done` takes its value.
template<class Job, class Done>
void TrailTasks::start(const QString &label, const QString &whenCancelled, Job job, Done done)
{
    if (isBusy())
        return Q_EMIT m_workspace.problem(tr("Another job on the audit trail is still running."));
    const auto cancel = [this, whenCancelled] {
        m_jobs.cancel();
        m_banner->showMessage(Tone::Neutral, whenCancelled);
        Q_EMIT busyChanged();
    };
    m_banner->showProgress(label + u'…', cancel);
    const auto withProgress = [this, job, label, cancel](Backend &backend) {
        QElapsedTimer sinceReport;
        sinceReport.start();
        return job(backend, [&](std::int64_t part, std::int64_t total) {
            if (sinceReport.elapsed() < 100)
                return;
            sinceReport.restart();
            const QString amount = total > 0 ? u"%1%"_s.arg(100 * part / total) : shown(counted(part, "row"));
            m_jobs.report(backend, [this, label, amount, cancel] {
                m_banner->showProgress(label + u"… "_s + amount, cancel);
            });
        });
    };
    m_jobs.run(withProgress, [this, done](const auto &result) {
        if (result)
            done(*result);
        else
            m_banner->showMessage(Tone::Bad, sentence(result.error().message));
        Q_EMIT busyChanged();
    });
    Q_EMIT busyChanged();
}

void TrailTasks::askToImport(FileChoice choice)
{
    chooseFiles(m_banner->window(), choice, tr("Import a History"),
                {tr("Histories (*.jsonl *.json *.zst *.db)"), tr("All files (*)")}, QDir::homePath(),
                [this](const Strings &paths) { importPaths(paths); });
}

void TrailTasks::importPaths(const Strings &paths)
{
    const auto job = [paths](Backend &backend, const Progress &progress) {
        return backend.maintenance().importHistories(paths, progress);
    };
    start(tr("Importing"),
          tr("The import was cancelled. What it had read so far is kept; importing again adds the rest."),
          job, [this](const ImportReport &report) {
              const Strings notes = report.notes();
              if (report.files == 0)
                  m_banner->showMessage(
                      Tone::Bad,
                      tr("Nothing was imported. %1").arg(shown(notes.empty() ? "" : notes.front())));
              else
                  m_banner->showMessage(
                      notes.empty() ? Tone::Good : Tone::Warning,
                      shown(report.describe()
                            + (report.refusals.empty() ? "" : ' ' + report.refusals.front())));
              if (!notes.empty())
                  m_banner->offer(tr("Details"),
                                  [this, notes] { showNotes(tr("Left Out of the Import"), notes); });
              Q_EMIT trailRewritten();
          });
}

void TrailTasks::showNotes(const QString &title, const Strings &notes)
{
    auto *dialog = new FormDialog(m_banner->window(), "notesDialog", title);
    auto *text = new TextView("notes", title);
    text->showText(shownLines(joined(notes, "\n")));
    dialog->build(column({new Card(withMargins(column({text}), 10))}), 100);
    dialog->open();
}

void TrailTasks::scan(const std::function<void(const ScanReport &)> &done)
{
    start(
        tr("Reading your agents’ histories"), tr("The scan was cancelled. What it had read so far is kept."),
        [](Backend &backend, const Progress &progress) { return backend.sessions().scan(progress); }, done);
}

void TrailTasks::askToExport(const Query &query, const std::vector<EntryId> &selected)
{
    chooseFiles(m_banner->window(), FileChoice::Save,
                selected.empty() ? tr("Export the Matching Rows") : tr("Export the Selected Rows"),
                {tr("JSON Lines (*.jsonl)"), tr("CSV (*.csv)"), tr("JSON (*.json)"),
                 tr("Report as a web page (*.html)"), tr("Report in Markdown (*.md)")},
                u"audit.jsonl"_s,
                [this, query, selected](const Strings &paths) { exportTo(query, selected, paths.front()); });
}

void TrailTasks::exportTo(const Query &query, const std::vector<EntryId> &selected, const std::string &path)
{
    const auto job = [query, selected, path](Backend &backend,
                                             const Progress &progress) -> Result<std::int64_t> {
        // The table has the newest first.
        Changes rows{.matching = {selected.rbegin(), selected.rend()}};
        if (selected.empty()) {
            TW_ASSIGN(rows, backend.trail().find(query, {.order = Order::OldestFirst}));
        }
        if (Document::isUsualEnding(path))
            return exportAsReport(backend, rows.matching, path);
        const ExportFormat format =
            lowered(path).ends_with(".json") ? ExportFormat::Json : exportFormatFor(path);
        return backend.maintenance().exportEntries(rows.matching, format, path,
                                                   [&](std::int64_t done) { progress(done, 0); });
    };
    start(tr("Exporting"), tr("The export was cancelled, and no file was written."), job,
          [this, path](std::int64_t rows) {
              m_banner->showMessage(Tone::Good,
                                    shown("Exported " + counted(rows, "row") + " to " + path + '.'));
          });
}

void TrailTasks::askToVerify()
{
    auto *dialog =
        new FormDialog(m_banner->window(), "verifyDialog", tr("Verify Against a Checkpoint"), tr("Verify"));
    QLineEdit *checkpoint = makeLineEdit("checkpoint", tr("Checkpoint"), u"1234:9f86d081…"_s);
    dialog->build(column({Label::note(tr("Paste a checkpoint that you kept elsewhere. It is what catches a "
                                         "cut-off end or a full rewrite.")),
                          checkpoint}),
                  80);
    dialog->setSubmit([this, checkpoint]() -> Result<> {
        TW_ASSIGN(const Checkpoint parsed, Checkpoint::parse(checkpoint->text().toStdString()));
        verify(parsed);
        return {};
    });
    dialog->open();
}

void TrailTasks::verify(const std::optional<Checkpoint> &checkpoint)
{
    const auto job = [checkpoint](Backend &backend, const Progress &progress) {
        return backend.maintenance().verify(checkpoint, progress);
    };
    start(tr("Verifying"), tr("The check was cancelled."), job,
          [this, checkpoint](const Verification &outcome) {
              m_workspace.preferences().setTrailFault(
                  outcome.isSound() ? QString() : shown(outcome.describe()),
                  outcome.firstBreak ? outcome.firstBreak->row.value_or(EntryId()) : EntryId());
              if (!outcome.isSound())
                  return m_banner->hide();
              m_banner->showMessage(
                  Tone::Good,
                  shown(outcome.describe()) + u' '
                      + (checkpoint ? tr("It agrees with your checkpoint.")
                                    : tr("Keep a checkpoint elsewhere to catch a later rewrite.")));
              m_banner->offer(tr("Copy checkpoint"), [text = shown(outcome.end.toString())] {
                  QApplication::clipboard()->setText(text);
              });
          });
}

void TrailTasks::askToPrune()
{
    auto *dialog =
        new FormDialog(m_banner->window(), "pruneDialog", tr("Prune Old Calls"), tr("Prune for good"));
    QLineEdit *age = makeLineEdit("olderThan", tr("Older than"), tr("Such as 90d or 2026-01-01"));
    QLineEdit *size = makeLineEdit("maxSize", tr("Down to a size of"), tr("Such as 500M"));

    dialog->build(column({Label::note(tr("This cannot be undone. Admin changes stay, the pruning is "
                                         "recorded, and the chain still verifies.")),
                          form({{tr("Older than"), age}, {tr("Down to a size of"), size}})}),
                  64);
    dialog->setSubmit([this, age, size]() -> Result<> {
        Retention retention;
        if (!editedText(age).empty()) {
            TW_ASSIGN(retention.before, parseMoment(editedText(age)));
        }
        if (!editedText(size).empty()) {
            TW_ASSIGN(retention.maxBytes, parseByteSize(editedText(size)));
        }
        if (!retention.before && !retention.maxBytes)
            return invalid("give an age, a size or both");
        prune(retention);
        return {};
    });
    dialog->open();
}

void TrailTasks::prune(const Retention &retention)
{
    const auto job = [retention](Backend &backend, const Progress &progress) {
        return backend.maintenance().prune(retention,
                                           [&](PruneStage stage, std::int64_t done, std::int64_t total) {
                                               if (stage != PruneStage::Waiting)
                                                   progress(done, total);
                                           });
    };
    start(tr("Pruning"), tr("Pruning was cancelled. What it had removed so far is gone, and on record."), job,
          [this](const PruneReport &report) {
              m_banner->showMessage(Tone::Good, shown(report.describe()));
              Q_EMIT trailRewritten();
          });
}

} // namespace tw::ui
