#include "ui/team/publishdialog.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <set>

namespace tw::ui {

PublishDialog::PublishDialog(QWidget *parent, Workspace &workspace, const team::HubOverview &hub)
    : FormDialog(parent, "publishDialog", tr("Publish Baseline %1").arg(hub.latest.version + 1),
                 tr("Publish"))
    , m_current(hub.latest)
    , m_calls(new CallList(workspace, "fleetCalls"))
    , m_jobs(workspace.pool())
{
    m_source->setObjectName("baselineSource");
    m_source->addItem(tr("The hub’s rules as they are now"));
    for (qint64 version = hub.latest.version - 1; version > 0; --version)
        m_source->addItem(tr("Roll back to baseline %1").arg(version), version);
    std::set<std::string> groups{""};
    for (const Machine &machine : hub.machines)
        groups.insert(machine.group);
    for (const std::string &group : groups)
        m_group->addItem(group.empty() ? tr("All machines without rules of their own") : shown(group),
                         QString::fromStdString(group));
    m_sharing->addItems({tr("As before"), tr("Decisions"), tr("Decisions and arguments"),
                         tr("Everything, with results and prompts")});
    m_observes->setObjectName("onlyObserve");
    m_warning->setDismissible(false);
    m_summary->setObjectName("fleetSummary");
    m_rows.setHorizontalHeaderLabels(
        {tr("Machine"), tr("User"), tr("Denied"), tr("Asked"), tr("Allowed"), tr("Undecidable"), tr("Of")});
    m_table->setColumnWidths({0, 0, 9, 9, 9, 12, 10});
    build(column({row({{form({{tr("&Rules"), m_source}}), 1},
                       {form({{tr("&For"), m_group}}), 1},
                       {form({{tr("&Share"), m_sharing}}), 1}},
                      16),
                  m_observes,
                  m_warning,
                  m_plan,
                  m_summary,
                  {new Card(withMargins(column({m_table}), 3)), 2},
                  {m_calls, 3}}),
          140, 40);

    for (const QComboBox *box : {m_source, m_group, m_sharing})
        connect(box, &QComboBox::currentIndexChanged, this, &PublishDialog::plan);
    connect(m_observes, &QCheckBox::toggled, this, &PublishDialog::plan);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &PublishDialog::showCalls);
    setBackgroundSubmit([this](const Finish &finish) {
        for (QWidget *field : std::initializer_list<QWidget *>{m_source, m_group, m_sharing, m_observes})
            field->setEnabled(false);
        m_jobs.restart([next = *m_next](Backend &backend) { return backend.hub().publish(next); },
                       [this, finish](const Result<> &published) {
                           finish(published);
                           if (!published)
                               plan();
                       });
    });
    plan();
}

team::PublishOptions PublishDialog::options() const
{
    if (m_source->currentIndex() > 0)
        return {.rollsBackTo = m_source->currentData().toLongLong()};
    const int sharing = m_sharing->currentIndex();
    return {m_group->currentData().toString().toStdString(), m_observes->isChecked(),
            sharing == 0 ? std::nullopt : std::optional(Sharing(sharing - 1))};
}

void PublishDialog::plan()
{
    m_source->setEnabled(true);
    for (QWidget *field : std::initializer_list<QWidget *>{m_group, m_sharing, m_observes})
        field->setEnabled(m_source->currentIndex() == 0);
    acceptButton()->setEnabled(false);
    m_warning->hide();
    m_rows.setRowCount(0);
    m_summary->setText(tr("Replaying the fleet’s history…"));
    m_jobs.restart([options = options()](Backend &backend) { return backend.hub().plan(options); },
                   [this](const Result<PublishedBaseline> &next) {
                       if (!next)
                           return showReplay(fail(next.error()));
                       m_next = *next;
                       m_plan->setText(sentence(next->describe()));
                       if (const std::string warning = next->warningInPlaceOf(m_current); !warning.empty())
                           m_warning->showMessage(Tone::Warning, sentence(warning));
                       acceptButton()->setEnabled(true);
                       m_jobs.run(
                           [next = *next](Backend &backend) { return backend.hub().replayOnFleet(next); },
                           std::bind_front(&PublishDialog::showReplay, this));
                   });
}

void PublishDialog::showReplay(const Result<team::FleetReplay> &replay)
{
    m_summary->setText(replay ? shown(replay->describe()) : sentence(replay.error().message));
    m_replay = replay.value_or(team::FleetReplay());
    for (const team::MachineReplay &each : m_replay.machines) {
        QStringList cells{shown(each.machine), shown(each.user)};
        for (const Shift shift : {Shift::Denied, Shift::Asked, Shift::Allowed, Shift::Undecidable})
            cells << shown(grouped(each.countOf(shift)));
        m_rows.appendRow(textItems(cells << shown(grouped(each.total))));
    }
    m_table->selectRow(0);
    showCalls();
}

void PublishDialog::showCalls()
{
    const int line = m_table->selectedRow();
    m_calls->setCalls(line < 0 ? std::vector<EntryId>() : m_replay.machines.at(line).examples);
}

} // namespace tw::ui
