#include "ui/replay/replaypanel.h"

#include "ui/entries/calllist.h"
#include "ui/look/flatstyle.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/formdialog.h"

#include <QElapsedTimer>
#include <QHeaderView>

namespace tw::ui {
namespace {

constexpr std::size_t maxGroupsShown = 1000;

Chip chipOf(Shift shift)
{
    const std::array words{ReplayPanel::tr("allowed"), ReplayPanel::tr("denied"), ReplayPanel::tr("asked"),
                           ReplayPanel::tr("unknown")};
    return {words.at(std::size_t(shift)),
            shift == Shift::Undecidable ? Tone::Neutral : toneOf(Action(shift))};
}

} // namespace

ReplayPanel::ReplayPanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_jobs(workspace.pool())
{
    setObjectName("replayPanel");
    setMinimumWidth(fontMetrics().horizontalAdvance(QString(42, u'0')));
    m_summary->setObjectName("replaySummary");
    m_summary->setWordWrap(true);
    m_table->horizontalHeader()->hide();
    m_table->setColumnWidths({9, 0, 8});
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_table->setMinimumHeight(3 * m_table->verticalHeader()->defaultSectionSize());
    // As a shortcut, Enter does not also reach the dialog's default button.
    m_open->setShortcuts({Qt::Key_Return, Qt::Key_Enter});
    m_pause.setSingleShot(true);
    m_pause.setInterval(250);

    QLabel *heading = Label::heading(tr("Replay"), 1.1);
    heading->setMinimumHeight(controlHeight(fontMetrics()));
    setLayout(
        withMargins(column({row({heading, {}, buttonFor(m_cancel), buttonFor(m_restart), buttonFor(m_open)}),
                            m_summary,
                            {m_table, 1},
                            m_hint},
                           6),
                    12));

    connect(&m_pause, &QTimer::timeout, this, &ReplayPanel::start);
    connect(m_restart, &QAction::triggered, this, &ReplayPanel::start);
    connect(&workspace, &Workspace::rulesChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(m_open, &QAction::triggered, this, &ReplayPanel::openSelected);
    connect(m_table, &QTableView::doubleClicked, m_open, &QAction::trigger);
    connect(m_cancel, &QAction::triggered, this, [this] {
        m_pause.stop();
        m_jobs.cancel();
        showStatus(tr("The replay was stopped."), false);
    });
    showIdle({});
}

/// What it has to say does not push its neighbours about.
QSize ReplayPanel::sizeHint() const
{
    return {minimumWidth(), Card::sizeHint().height()};
}

void ReplayPanel::replaySoon(ChangeSet changes)
{
    changes.dropNoOps();
    if (changes.isEmpty())
        return showIdle(tr("Once something changes, the recorded calls are replayed here."));
    m_changes = std::move(changes);
    m_jobs.cancel();
    showStatus(tr("Replaying the recorded calls…"), true);
    m_pause.start();
}

void ReplayPanel::replayNow(ChangeSet changes)
{
    m_changes = std::move(changes);
    start();
}

void ReplayPanel::showIdle(const QString &why)
{
    m_changes.reset();
    m_jobs.cancel();
    showStatus(why, false);
}

void ReplayPanel::start()
{
    m_pause.stop();
    if (!m_changes)
        return;
    showStatus(tr("Replaying the recorded calls…"), true);
    const auto job = [this, today = m_workspace.rules(), changes = *m_changes](Backend &backend) {
        QElapsedTimer sinceReport;
        sinceReport.start();
        return backend.insight().replay(today, changes, {}, [&](std::int64_t calls) {
            if (sinceReport.elapsed() < 200)
                return;
            sinceReport.restart();
            m_jobs.report(backend, [this, calls] {
                m_summary->setText(tr("Replaying… %1 so far.").arg(shown(counted(calls, "call"))));
                Q_EMIT progressed();
            });
        });
    };
    m_jobs.restart(job, [this](Result<Replay> replay) {
        const bool isHarmless = replay && replay->groups.empty();
        if (replay)
            present(std::move(*replay));
        else
            showStatus(tr("The calls cannot be replayed: %1.").arg(shown(replay.error().message)), false);
        Q_EMIT finished(isHarmless);
    });
}

void ReplayPanel::showStatus(const QString &text, bool isRunning)
{
    m_summary->setText(text);
    m_summary->setTone(Tone::Neutral);
    m_rows.setRowCount(0);
    m_hint->hide();
    m_open->setVisible(false);
    m_cancel->setVisible(isRunning);
    m_restart->setVisible(!isRunning && m_changes);
}

void ReplayPanel::present(Replay replay)
{
    m_replay = std::move(replay);
    showStatus(shown(m_replay.describe()), false);
    m_restart->setVisible(false);
    if (m_replay.groups.empty())
        return;

    m_summary->setTone(std::nullopt);
    for (const ReplayGroup &group :
         std::span(m_replay.groups).first(std::min(m_replay.groups.size(), maxGroupsShown))) {
        auto *tool = new QStandardItem(shown(group.tool));
        tool->setData(group.agent.empty() ? tr("no agent named") : shown(group.agent), SecondLineRole);
        tool->setToolTip(asToolTip(tool->text()));
        auto *count = new QStandardItem(shown(grouped(group.count)));
        count->setTextAlignment(Qt::AlignRight);
        m_rows.appendRow({chipItem(chipOf(group.shift)), tool, count});
    }
    m_table->selectRow(0);
    m_open->setVisible(true);

    QStringList hints;
    if (m_replay.countOf(Shift::Undecidable) > 0)
        hints << tr("A call is undecidable if the argument that decides it was redacted or cut.");
    if (m_replay.groups.size() > maxGroupsShown)
        hints << tr("These are the first 1,000 groups; `toolwarden policy simulate` lists all.");
    m_hint->showText(hints.join(u' '));
}

void ReplayPanel::openSelected()
{
    if (m_table->selectedRow() < 0)
        return;
    const ReplayGroup &group = m_replay.groups.at(m_table->selectedRow());
    auto *dialog =
        new FormDialog(window(), "callsDialog",
                       shown(counted(group.count, "call") + ' ' + std::string(wordsFor(group.shift))));
    auto *calls = new CallList(m_workspace, "groupTable");
    calls->setCalls(group.calls);
    QString about = group.agent.empty() ? shown(group.tool) + u'.'
                                        : tr("%1, by %2.").arg(shown(group.tool), shown(group.agent));
    if (group.count > std::ssize(group.calls))
        about += tr(" These are the last %1.").arg(shown(grouped(std::ssize(group.calls))));
    dialog->build(
        column({Label::note(about + tr(" Each row has the decision that is on record.")), {calls, 1}}), 156,
        38);
    calls->focusTable();
    dialog->open();
}

} // namespace tw::ui
