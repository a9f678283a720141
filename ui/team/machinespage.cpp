#include "ui/team/machinespage.h"

#include "core/platform/clock.h"
#include "ui/look/plaintext.h"
#include "ui/team/invitedialog.h"
#include "ui/team/publishdialog.h"
#include "ui/widgets/celldelegate.h"

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

Chip stateChip(const Machine &machine)
{
    if (!machine.fault.empty())
        return {MachinesPage::tr("broken"), Tone::Bad};
    return machine.state == MachineState::Active ? Chip{MachinesPage::tr("sound"), Tone::Good}
                                                 : Chip{shown(nameOf(machine.state))};
}

QList<QStandardItem *> machineCells(const Machine &machine, std::int64_t latestBaseline)
{
    const MachineReport &report = machine.report;
    const Strings concerns = team::concernsAbout(machine, latestBaseline);
    const Strings further(concerns.begin() + (concerns.empty() ? 0 : 1), concerns.end());
    return {
        twoLineItem(shown(machine.name), shown(machine.user)),
        twoLineItem(report.baseline == 0 ? u"–"_s : QString::number(report.baseline), shown(machine.group)),
        twoLineItem(shown(formatAge(machine.lastSeen)), shown(report.version)),
        twoLineItem(shown(joined(report.agents, ", ")), {}),
        chipItem(stateChip(machine)),
        twoLineItem(concerns.empty() ? QString() : sentence(concerns.front()),
                    further.empty() ? QString() : sentence(joined(further, "; ")))};
}

} // namespace

MachinesPage::MachinesPage(Workspace &workspace)
    : Page("machinesPage", tr("Machines"), "server")
    , m_workspace(workspace)
    , m_jobs(workspace.pool())
{
    m_rows.setHorizontalHeaderLabels(
        {tr("Machine"), tr("Baseline"), tr("Last seen"), tr("Agents"), tr("State"), tr("Concerns")});
    m_table->setColumnWidths({20, 9, 13, 16, 10, 0});
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_baseline->setObjectName("baselineNote");
    build(
        tr("Who sends their trail here, and which rules they run."),
        row({buttonFor(m_invite), asPrimary(buttonFor(m_publish))}),
        column(
            {m_banner,
             m_baseline,
             {m_panel, 1},
             row({buttonFor(m_showRows), {}, buttonFor(m_group), buttonFor(m_clear), buttonFor(m_revoke)})}));

    connect(m_invite, &QAction::triggered, this, [this] { (new InviteDialog(this, m_workspace))->open(); });
    connect(m_publish, &QAction::triggered, this, &MachinesPage::publish);
    connect(m_showRows, &QAction::triggered, this,
            [this] { Q_EMIT searchRequested(u"machine:\"%1\""_s.arg(shown(selected()->name))); });
    connect(m_group, &QAction::triggered, this, &MachinesPage::chooseGroup);
    connect(m_clear, &QAction::triggered, this, &MachinesPage::clearFlag);
    connect(m_revoke, &QAction::triggered, this, &MachinesPage::revoke);
    connect(m_table, &QTableView::activated, m_showRows, &QAction::trigger);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &MachinesPage::updateActions);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (isVisible() && !m_jobs.isBusy())
            load();
    });
    m_timer.start(std::chrono::seconds(10));
    updateActions();
}

void MachinesPage::showEvent(QShowEvent *)
{
    load();
}

void MachinesPage::load()
{
    m_jobs.run([](Backend &backend) { return backend.hub().overview(); },
               [this](Result<team::HubOverview> hub) {
                   hub ? showMachines(std::move(*hub))
                       : m_banner->showMessage(Tone::Bad, sentence(hub.error().message));
               });
}

void MachinesPage::showMachines(team::HubOverview hub)
{
    const std::string chosen = selected() ? selected()->keyHash : "";
    m_hub = std::move(hub);
    const PublishedBaseline &latest = m_hub.latest;
    std::stable_partition(m_hub.machines.begin(), m_hub.machines.end(), [&](const Machine &each) {
        return each.state == MachineState::Active && !team::concernsAbout(each, latest.version).empty();
    });
    m_baseline->setText(
        latest.version == 0
            ? tr("No baseline yet. The rules under Access management reach the machines once you "
                 "publish them.")
            : tr("Baseline %1, published %2 by %3: %4.")
                  .arg(QString::number(latest.version), shown(formatAge(latest.time)), shown(latest.by),
                       shown(latest.describe())));
    // Cells are replaced in place, so that the table keeps its scroll position.
    m_rows.setRowCount(int(m_hub.machines.size()));
    for (int line = 0; line < m_rows.rowCount(); ++line) {
        for (int place = 0; QStandardItem * cell : machineCells(m_hub.machines[line], latest.version))
            m_rows.setItem(line, place++, cell);
    }
    if (m_hub.machines.empty())
        m_panel->showMessage({"server", tr("No machine has joined"),
                              tr("An invite gives the command to run on each laptop."), m_invite});
    else
        m_panel->showContent();
    const auto found = std::ranges::find(m_hub.machines, chosen, &Machine::keyHash);
    const int line = found == m_hub.machines.end() ? 0 : int(found - m_hub.machines.begin());
    if (line != m_table->selectedRow())
        m_table->selectRow(line);
    updateActions();
}

const Machine *MachinesPage::selected() const
{
    const int line = m_table->selectedRow();
    return line < 0 || line >= std::ssize(m_hub.machines) ? nullptr : &m_hub.machines[line];
}

void MachinesPage::updateActions()
{
    const Machine *machine = selected();
    m_showRows->setEnabled(machine != nullptr);
    m_group->setEnabled(machine && machine->state == MachineState::Active);
    m_revoke->setEnabled(m_group->isEnabled());
    m_clear->setEnabled(machine && !machine->fault.empty());
}

void MachinesPage::publish()
{
    auto *dialog = new PublishDialog(this, m_workspace, m_hub);
    connect(dialog, &QDialog::accepted, this, [this] {
        m_banner->showMessage(Tone::Good, tr("Published. Machines take it with their next sync."));
        load();
    });
    dialog->open();
}

void MachinesPage::change(const QString &title, const QString &verb, QLayout *body,
                          std::function<std::function<Result<>(Backend &)>()> makeJob)
{
    auto *dialog = new FormDialog(this, "machineDialog", title.arg(shown(selected()->name)), verb);
    dialog->build(body, 64);
    dialog->setBackgroundSubmit([this, makeJob = std::move(makeJob)](const FormDialog::Finish &finish) {
        m_jobs.run(makeJob(), finish);
        load();
    });
    dialog->open();
}

void MachinesPage::chooseGroup()
{
    QLineEdit *group = makeLineEdit("machineGroup", tr("Group"), tr("None"));
    group->setText(shown(selected()->group));
    change(tr("Group of “%1”"), tr("Save"),
           column({form({{tr("&Group"), group}}),
                   Label::note(tr("A group without rules of its own runs the rules for all."))}),
           [group, name = selected()->name] {
               return [name, text = editedText(group)](Backend &backend) {
                   return backend.hub().setGroup(name, text);
               };
           });
}

void MachinesPage::clearFlag()
{
    change(tr("Clear the Flag on “%1”"), tr("Clear flag"),
           column({new Label(sentence(selected()->fault)),
                   Label::note(tr("Clear it once you know why. The hub keeps every row that it has."))}),
           [name = selected()->name] {
               return [name](Backend &backend) { return backend.hub().clearFault(name); };
           });
}

void MachinesPage::revoke()
{
    change(
        tr("Revoke “%1”"), tr("Revoke"),
        column({new Label(tr("The hub will refuse its key, and keeps its rows. The machine goes on with the "
                             "baseline that it has. To come back it needs a new invite."))}),
        [name = selected()->name] {
            return [name](Backend &backend) { return backend.hub().revoke(name); };
        });
}

} // namespace tw::ui
