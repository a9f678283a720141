#include "ui/team/teamtab.h"

#include "core/http/post.h"
#include "core/platform/system.h"
#include "core/rules/wording.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/formdialog.h"

namespace tw::ui {

TeamTab::TeamTab(Workspace &workspace)
    : Tab("teamPage", tr("Team"))
    , m_workspace(workspace)
    , m_jobs(workspace.pool())
{
    m_rows.setHorizontalHeaderLabels({tr("The team’s rule"), tr("Editing"), tr("What it does")});
    m_table->setColumnWidths({32, 10, 0});
    auto *content = new QWidget;
    content->setLayout(withMargins(column({{m_facts, 1}, {m_table, 2}}), 8));
    m_panel = new StatePanel(content);
    build(tr("Your own rules can tighten the team’s, and cannot loosen them."),
          row({buttonFor(m_leave), buttonFor(m_sync)}), column({m_banner, {m_panel, 1}}));

    connect(m_join, &QAction::triggered, this, &TeamTab::join);
    connect(m_sync, &QAction::triggered, this, &TeamTab::sync);
    connect(m_leave, &QAction::triggered, this, &TeamTab::leave);
    connect(&workspace, &Workspace::rulesChanged, this, &TeamTab::showRules);
    connect(&workspace, &Workspace::synced, this, &TeamTab::load);
    showStatus(std::nullopt);
    showRules();
}

void TeamTab::showEvent(QShowEvent *)
{
    load();
}

void TeamTab::load()
{
    if (isVisible())
        m_jobs.run([](Backend &backend) { return backend.team().status(); },
                   std::bind_front(&TeamTab::showStatus, this));
}

void TeamTab::showStatus(const Result<std::optional<team::TeamStatus>> &status)
{
    if (!status)
        return m_banner->showMessage(Tone::Bad, sentence(status.error().message));
    const std::optional<team::TeamStatus> &team = *status;
    m_join->setEnabled(!team);
    m_sync->setEnabled(team.has_value());
    m_leave->setEnabled(team && !team->isSystemWide);
    if (!team)
        return m_panel->showMessage({"server", tr("No team"),
                                     tr("Nothing is shared. In a team, this machine runs the team’s rules "
                                        "beside yours, and sends its "
                                        "trail to the team’s hub."),
                                     m_join});
    FactsView::Facts facts;
    for (const auto &[name, value] : team->facts())
        facts.append({shown(name), shownLines(value)});
    m_facts->showFacts(facts);
    m_panel->showContent();
}

void TeamTab::showRules()
{
    m_rows.setRowCount(0);
    const std::shared_ptr<const Baseline> &baseline = m_workspace.rules().baseline;
    const auto add = [this](const auto &stored) {
        QList<QStandardItem *> cells =
            textItems({shown(stored.rule.name), shown(describeEffect(stored.rule))});
        cells.insert(1, chipItem({tr("locked")}));
        m_rows.appendRow(cells);
    };
    if (baseline) {
        for (const StoredPolicy &stored : baseline->rules.policies) {
            if (stored.rule.enabled)
                add(stored);
        }
        std::ranges::for_each(baseline->rules.allowlists, add);
    }
    setNote(m_rows.rowCount() == 0 ? QString() : tr("%1 locked").arg(m_rows.rowCount()));
    load();
}

void TeamTab::join()
{
    QLineEdit *url = makeLineEdit("hubUrl", tr("Hub"), tr("https://hub.example.com:8443"));
    QLineEdit *token = makeLineEdit("teamToken", tr("Token"), tr("From your admin"));
    QLineEdit *name = makeLineEdit("machineName", tr("This machine’s name"));
    name->setText(toQString(hostName()));
    auto *dialog = new FormDialog(this, "joinDialog", tr("Join a Team"), tr("Join"));
    dialog->build(
        column({form({{tr("&Hub"), url}, {tr("&Token"), token}, {tr("&Name"), name}}),
                Label::note(tr("The hub gets this machine’s trail, past calls too. The team sets how "
                               "much of each row is shared, which this page then shows."))}),
        70);
    dialog->setBackgroundSubmit([=, this](const FormDialog::Finish &finish) {
        m_jobs.run(
            [options = team::JoinOptions{editedText(url), editedText(token), editedText(name)}](
                Backend &backend) -> Result<Result<bool>> {
                TW_TRY(backend.team().join(options, http::post));
                return Result<Result<bool>>(tl::in_place,
                                            backend.setup().installSyncTimer(SetupBackend::Scope::Store));
            },
            [this, finish](const Result<Result<bool>> &joined) {
                finish(joined ? Result<>() : fail(joined.error()));
                if (joined && !*joined)
                    m_banner->showMessage(
                        Tone::Warning,
                        tr("It syncs only while Toolwarden runs: %1.").arg(shown(joined->error().message)));
                load();
            });
    });
    dialog->open();
}

void TeamTab::sync()
{
    m_sync->setEnabled(false);
    m_jobs.run([](Backend &backend) { return backend.team().sync(http::post); },
               [this](const Result<team::SyncReport> &report) {
                   m_banner->showMessage(report ? Tone::Good : Tone::Bad,
                                         sentence(report ? "sent " + counted(report->records, "record")
                                                         : report.error().message));
                   load();
               });
}

void TeamTab::leave()
{
    auto *dialog = new FormDialog(this, "leaveDialog", tr("Leave the Team"), tr("Leave"));
    dialog->build(
        column({new Label(tr("What is not yet sent goes first. The team’s rules then end here, and the "
                             "hub shows that this machine has left. It keeps the rows that it has."))}),
        64);
    dialog->setBackgroundSubmit([this](const FormDialog::Finish &finish) {
        m_jobs.run(
            [](Backend &backend) -> Result<std::optional<Error>> {
                TW_ASSIGN(const std::optional<Error> untold, backend.team().leave(http::post));
                TW_TRY(backend.setup().removeSyncTimer(SetupBackend::Scope::Store));
                return untold;
            },
            [this, finish](const Result<std::optional<Error>> &left) {
                finish(left ? Result<>() : fail(left.error()));
                if (left && *left)
                    m_banner->showMessage(Tone::Warning,
                                          tr("The hub was not told: %1.").arg(shown((*left)->message)));
                load();
            });
    });
    dialog->open();
}

} // namespace tw::ui
