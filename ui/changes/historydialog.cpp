#include "ui/changes/historydialog.h"

#include "core/rules/wording.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/segmentedcontrol.h"

#include <QHeaderView>

namespace tw::ui {

HistoryDialog::HistoryDialog(QWidget *parent, Workspace &workspace)
    : FormDialog(parent, "historyDialog", tr("Policy History"), tr("Restore"))
    , m_workspace(workspace)
    , m_replay(new ReplayPanel(workspace))
    , m_jobs(workspace.pool())
{
    m_allowlists->setObjectName("withAllowlists");
    m_settings->setObjectName("withSettings");
    for (TableView *table : {m_versions, m_rules})
        table->horizontalHeader()->hide();
    m_versions->setColumnWidths({0});
    m_rules->setColumnWidths({5, 10, 0});
    auto *versions = new Card(withMargins(column({m_versions}), 3));
    versions->setFixedWidth(fontMetrics().horizontalAdvance(QString(37, u'0')));
    auto *view = new SegmentedControl("historyView", tr("Show"),
                                      {{tr("What a restore changes")}, {tr("As it stood")}});

    build(row({versions,
               {column({row({view, {}}),
                        {m_preview, 1},
                        {m_rulePanel, 1},
                        row({m_allowlists, m_settings, {}}, 16)}),
                1},
               m_replay},
              12),
          156, 32);
    showView(Compared);
    m_versions->setFocus();

    connect(view, &SegmentedControl::chosen, this, &HistoryDialog::showView);
    connect(m_versions->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &HistoryDialog::openSelected);
    for (const QCheckBox *option : {m_allowlists, m_settings})
        connect(option, &QCheckBox::toggled, this, &HistoryDialog::plan);
    connect(&workspace, &Workspace::rulesChanged, this, &HistoryDialog::load);
    setBackgroundSubmit([this](const Finish &finish) {
        m_workspace.applyInBackground(m_changes, tr("restore version %1").arg(selectedVersion()), finish);
    });
    plan();
    load();
}

void HistoryDialog::load()
{
    m_jobs.restart([](Backend &backend) { return backend.rules().history(); },
                   [this](Result<RuleHistory> history) {
                       history ? listVersions(std::move(*history))
                               : banner()->showMessage(Tone::Bad, sentence(history.error().message));
                   });
}

void HistoryDialog::listVersions(RuleHistory history)
{
    // The version before today's is the one most often wanted.
    const std::int64_t latest = std::ssize(history.versions());
    const std::int64_t wanted = m_history ? selectedVersion() : latest - 1;
    m_versions->clearSelection();
    m_history = std::make_shared<const RuleHistory>(std::move(history));
    m_versionRows.setRowCount(0);
    const Zone zone = m_workspace.preferences().zone();
    for (std::int64_t number = latest; number > 0; --number) {
        const RuleVersion &version = m_history->versions()[number - 1];
        auto *item = new QStandardItem(shown(formatClockTime(version.time, zone)));
        item->setData(number == latest ? tr("today's") : QString::number(number), TrailingTextRole);
        item->setData(shown(version.summary()), SecondLineRole);
        item->setToolTip(asToolTip(
            tr("Version %1, by %2: %3")
                .arg(QString::number(number), shown(version.actor.name), shown(version.summary()))));
        m_versionRows.appendRow(item);
    }
    m_versionRows.appendRow(new QStandardItem(tr("Before the first change")));
    m_versions->selectRow(int(latest - std::clamp<std::int64_t>(wanted, 0, latest)));
}

std::int64_t HistoryDialog::selectedVersion() const
{
    return std::ssize(m_history->versions()) - m_versions->selectedRow();
}

void HistoryDialog::openSelected()
{
    m_earlier.reset();
    acceptButton()->setEnabled(false);
    if (m_versions->selectedRow() < 0)
        return m_jobs.cancel();
    m_jobs.restart(
        [history = m_history, version = selectedVersion()](Backend &) { return history->rulesAt(version); },
        [this](Result<Rules> rules) {
            if (!rules)
                return banner()->showMessage(Tone::Bad, sentence(rules.error().message));
            m_earlier = std::move(*rules);
            listRules();
            plan();
        });
}

void HistoryDialog::listRules()
{
    m_ruleRows.setRowCount(0);
    const auto add = [this](const QString &priority, const Chip &chip, const auto &rule) {
        auto *rank = new QStandardItem(priority);
        rank->setData(true, MutedRole);
        auto *name = new QStandardItem(shown(rule.name));
        name->setData(shown(describeEffect(rule)), SecondLineRole);
        name->setToolTip(asToolTip(shown(describeEffect(rule))));
        m_ruleRows.appendRow({rank, chipItem(chip), name});
    };
    for (const StoredPolicy &stored : m_earlier->policies) {
        const Policy &policy = stored.rule;
        add(QString::number(policy.priority),
            policy.enabled ? Chip{shown(nameOf(policy.action)), toneOf(policy.action)} : Chip{tr("off")},
            policy);
    }
    for (const StoredAllowlist &stored : m_earlier->allowlists)
        add({}, {tr("allowlist"), Tone::Accent}, stored.rule);
    if (m_ruleRows.rowCount() > 0)
        m_rulePanel->showContent();
    else
        m_rulePanel->showMessage(
            {"access", tr("No rules"), tr("There were no policies or allowlists then.")});
}

void HistoryDialog::plan()
{
    const RestoreOptions options{m_allowlists->isChecked(), m_settings->isChecked()};
    m_changes =
        m_earlier ? planRestore(m_workspace.rules(), *m_earlier, options).value_or(ChangeSet()) : ChangeSet();
    m_preview->showChanges(m_changes);
    m_replay->replaySoon(m_changes);
    acceptButton()->setEnabled(!m_changes.isEmpty());
}

void HistoryDialog::showView(int view)
{
    m_preview->setVisible(view == Compared);
    m_rulePanel->setVisible(view == AsItStood);
}

} // namespace tw::ui
