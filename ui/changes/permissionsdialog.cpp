#include "ui/changes/permissionsdialog.h"

#include "core/platform/file.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QAction>
#include <QDir>
#include <QHeaderView>

namespace tw::ui {

PermissionsDialog::PermissionsDialog(QWidget *parent, Workspace &workspace)
    : FormDialog(parent, "permissionsDialog", tr("Import an Agent’s Own Rules"), tr("Import"))
    , m_workspace(workspace)
    , m_replay(new ReplayPanel(workspace))
    , m_jobs(workspace.pool())
{
    for (const CodingAgent *agent : m_agents)
        m_agent->addItem(shown(agent->about.title));
    const auto installed = std::ranges::find_if(
        m_agents, [&](const CodingAgent *agent) { return workspace.setup().isInstalled(*agent); });
    m_agent->setCurrentIndex(installed == m_agents.end() ? 0 : int(installed - m_agents.begin()));
    m_agent->setObjectName("fromAgent");
    m_agent->setAccessibleName(tr("Agent"));
    m_summary->setObjectName("summary");
    m_forAll->setObjectName("forAllAgents");
    m_tidy->setObjectName("tidy");
    m_source->setElided();
    m_table->horizontalHeader()->hide();
    m_table->setColumnWidths({7, 0, 13});
    build(column({row({m_agent, {m_source, 1}, buttonFor(m_chooseProject), buttonFor(m_chooseFile)}),
                  {row({{column({m_summary, {m_panel, 1}}), 1}, m_replay}, 12), 1},
                  m_notes,
                  row({m_forAll, m_tidy, {}}, 24)}),
          150, 38);
    connectControls();
    review();
}

void PermissionsDialog::connectControls()
{
    connect(m_agent, &QComboBox::currentIndexChanged, this, [this] {
        m_chosenFiles.clear();
        review();
    });
    connect(m_chooseProject, &QAction::triggered, this, [this] {
        chooseFiles(this, FileChoice::Folder, tr("Choose a Project"), {}, QDir::homePath(),
                    [this](const Strings &paths) {
                        m_project = paths.front();
                        m_chosenFiles.clear();
                        review();
                    });
    });
    connect(m_chooseFile, &QAction::triggered, this, [this] {
        chooseFiles(this, FileChoice::OpenOne, tr("Choose a File of Rules"), {tr("All files (*)")}, {},
                    [this](const Strings &paths) {
                        m_chosenFiles = paths;
                        review();
                    });
    });
    connect(m_forAll, &QCheckBox::toggled, this, &PermissionsDialog::review);
    connect(m_tidy, &QCheckBox::toggled, this, [this] {
        if (!m_import.items.empty())
            present();
    });
    setBackgroundSubmit([this](const Finish &finish) {
        m_workspace.applyInBackground(m_changes, tr("import the rules of %1").arg(m_agent->currentText()),
                                      finish);
    });
}

void PermissionsDialog::review()
{
    m_import = {};
    acceptButton()->setEnabled(false);
    for (Label *label : {m_source, m_summary, m_notes})
        label->clear();
    m_panel->showMessage({"search", tr("Reading the rules…"), {}});
    m_replay->showIdle(tr("There is nothing to replay yet."));

    using Reviewed = std::pair<Strings, PermissionImport>;
    const auto job = [agent = m_agents.at(m_agent->currentIndex()), project = m_project,
                      files = m_chosenFiles,
                      forAll = m_forAll->isChecked()](Backend &backend) -> Result<Reviewed> {
        TW_ASSIGN(const AgentPermissions permissions, backend.setup().permissions(*agent, project, files));
        TW_ASSIGN(PermissionImport import, backend.insight().reviewPermissions(permissions, forAll));
        return Reviewed(permissions.files, std::move(import));
    };
    m_jobs.restart(job, [this](Result<Reviewed> reviewed) {
        if (!reviewed)
            return m_panel->showMessage(
                {"warning", tr("No rules were read"), sentence(reviewed.error().message), m_chooseFile});
        QStringList files;
        std::ranges::transform(reviewed->first, std::back_inserter(files), shownPath);
        m_source->setText(files.join(QStringLiteral(", ")));
        m_import = std::move(reviewed->second);
        m_import.items.empty()
            ? m_panel->showMessage({"info", tr("There are no rules in it"), {}, m_chooseFile})
            : present();
    });
}

void PermissionsDialog::present()
{
    using enum PermissionImport::Remark;
    // What needs a look comes first.
    std::vector<PermissionImport::Item> items = m_import.items;
    std::ranges::stable_sort(items, std::greater(), &PermissionImport::Item::remark);
    m_rows.setRowCount(0);
    for (const PermissionImport::Item &item : items) {
        auto *rule = new QStandardItem(shown(item.rule));
        rule->setData(true, CodeRole);
        rule->setData(!item.isImported(m_tidy->isChecked()), MutedRole);
        rule->setData(shown(item.explanation), SecondLineRole);
        rule->setToolTip(asToolTip(shownLines(trimmed(item.rule + '\n' + item.explanation))));
        const Tone tone = item.remark >= SwitchedOff ? Tone::Bad
                          : item.remark == Inexact   ? Tone::Warning
                                                     : Tone::Neutral;
        m_rows.appendRow(
            {chipItem({shown(nameOf(item.policy.action)), toneOf(item.policy.action)}), rule,
             item.remark == None ? new QStandardItem : chipItem({shown(nameOf(item.remark)), tone})});
    }
    m_panel->showContent();
    m_changes = m_import.plan(m_workspace.rules(), m_tidy->isChecked()).value_or(ChangeSet());
    m_summary->setText(shown(m_import.describe()));
    m_notes->setText(tr("The agent’s files are not changed. %1").arg(shown(joined(m_import.notes, " "))));
    m_replay->replaySoon(m_changes);
    acceptButton()->setEnabled(!m_changes.isEmpty());
    acceptButton()->setText(
        m_changes.isEmpty()
            ? tr("Import")
            : tr("Import %1").arg(shown(counted(std::ssize(m_changes.policies), "policy", "policies"))));
}

} // namespace tw::ui
