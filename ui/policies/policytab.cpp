#include "ui/policies/policytab.h"

#include "ui/changes/historydialog.h"
#include "ui/changes/importdialog.h"
#include "ui/changes/packsdialog.h"
#include "ui/changes/syncdialogs.h"
#include "ui/look/plaintext.h"
#include "ui/policies/rowactiondelegate.h"
#include "ui/policies/settingsbar.h"
#include "ui/policies/trypanel.h"
#include "ui/policyeditor/policydialog.h"
#include "ui/replay/proposal.h"

#include <QAction>
#include <QFile>

#include <QMenu>

using namespace Qt::StringLiterals;

namespace tw::ui {

PolicyTab::PolicyTab(Workspace &workspace)
    : m_workspace(workspace)
    , m_review(workspace)
    , m_model(workspace, m_review)
    , m_tryPanel(new TryPanel(workspace))
{
    layOut();
    connectActions();
    connect(m_search, &QLineEdit::textChanged, this, &PolicyTab::applyFilter);
    connect(m_filter, &SegmentedControl::chosen, this, &PolicyTab::applyFilter);
    connect(&m_model, &QAbstractItemModel::modelReset, this, &PolicyTab::refresh);
    connect(&m_model, &PolicyModel::switchRequested, this, &PolicyTab::toggle);
    connect(&m_model, &PolicyModel::reviewed, this, [this] {
        showCounts();
        showFlaws();
    });
    connect(m_table, &QTableView::activated, m_edit, &QAction::trigger);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        m_selectedId = selected() ? selected()->id : PolicyId();
        updateActions();
    });
    refresh();
}

void PolicyTab::layOut()
{
    m_import->setIconText(tr("Import…"));
    m_export->setIconText(tr("Export…"));
    m_history->setIconText(tr("History"));
    m_flaws->setDismissible(false);
    m_try->setCheckable(true);
    m_tryPanel->hide();
    makeSearchField(m_search, m_table);
    m_table->setColumnWidths({6, 33, 27, 7, 17, 27, 9, 4, 9});
    m_table->scaleToFit(
        {PolicyModel::Name, PolicyModel::Route, PolicyModel::Functions, PolicyModel::Constraints});
    m_table->setItemDelegateForColumn(PolicyModel::RowActions,
                                      new RowActionDelegate({m_edit, m_duplicate, m_delete}, this));
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);

    auto *sync = new QPushButton(icon("server"), tr("Sync"));
    sync->setMenu(new QMenu(sync));
    sync->menu()->addActions({m_pull, m_push});
    m_buttons->setLayout(row(
        {buttonFor(m_packs), sync, buttonFor(m_import), buttonFor(m_export), asPrimary(buttonFor(m_new))}));
    setLayout(
        column({m_banner,
                new SettingsBar(m_workspace),
                row({{m_search, 1},
                     m_filter,
                     row({iconButtonFor(m_moveUp), iconButtonFor(m_moveDown),
                          iconButtonFor(m_workspace.undoAction()), iconButtonFor(m_workspace.redoAction())},
                         0),
                     buttonFor(m_history),
                     buttonFor(m_try)}),
                {m_panel, 1},
                m_flaws,
                m_tryPanel}));
}

void PolicyTab::connectActions()
{
    connect(m_new, &QAction::triggered, this, [this] { openDialog(std::nullopt); });
    connect(m_edit, &QAction::triggered, this, [this] { openDialog(selected()); });
    connect(m_duplicate, &QAction::triggered, this, &PolicyTab::duplicateSelected);
    connect(m_delete, &QAction::triggered, this, &PolicyTab::deleteSelected);
    connect(m_moveUp, &QAction::triggered, this, [this] { moveSelected(Direction::Up); });
    connect(m_moveDown, &QAction::triggered, this, [this] { moveSelected(Direction::Down); });
    connect(m_examples, &QAction::triggered, this, &PolicyTab::loadExamples);
    connect(m_packs, &QAction::triggered, this, [this] { (new PacksDialog(this, m_workspace))->open(); });
    connect(m_history, &QAction::triggered, this, [this] { (new HistoryDialog(this, m_workspace))->open(); });
    connect(m_showAll, &QAction::triggered, this, [this] { reveal({}); });
    connect(m_try, &QAction::toggled, this, [this](bool open) {
        m_tryPanel->setVisible(open);
        if (open)
            m_tryPanel->setFocus();
    });
    connect(m_import, &QAction::triggered, this, [this] {
        chooseFiles(this, FileChoice::OpenOne, tr("Import Policies"),
                    {tr("Policies (*.json *.jsonl *.yaml *.yml)"), tr("All files (*)")}, {},
                    [this](const Strings &paths) { importFile(paths.front()); });
    });
    connect(m_pull, &QAction::triggered, this, [this] { pullFromServer(this, m_workspace); });
    connect(m_push, &QAction::triggered, this, [this] {
        pushToServer(this, m_workspace,
                     [this](const QString &report) { m_banner->showMessage(Tone::Good, report); });
    });
    connect(m_export, &QAction::triggered, this, [this] {
        chooseFiles(this, FileChoice::Save, tr("Export Policies"), {tr("JSON (*.json)")}, u"policies.json"_s,
                    [this](const Strings &paths) { exportFile(paths.front()); });
    });
}

void PolicyTab::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

void PolicyTab::applyFilter()
{
    m_model.setFilter(m_search->text(), PolicyModel::Filter(m_filter->current()));
}

void PolicyTab::showCounts()
{
    const std::array texts{tr("All %1"), tr("Allow %1"), tr("Deny %1"), tr("Ask %1"), tr("Flagged %1")};
    for (int filter = 0; filter < PolicyModel::FilterCount; ++filter)
        m_filter->setText(filter, texts.at(filter).arg(m_model.countOf(PolicyModel::Filter(filter))));
}

void PolicyTab::showFlaws()
{
    const std::span<const Flaw> flaws =
        selected() ? m_review.flawsOf(selected()->rule.name) : std::span<const Flaw>();
    if (flaws.empty())
        return m_flaws->hide();
    m_flaws->showMessage(flaws.front().type < FlawType::UnknownTag ? Tone::Warning : Tone::Neutral,
                         describeFlaws(flaws));
    if (const auto tie = std::ranges::find(flaws, FlawType::Tie, &Flaw::type); tie != flaws.end()) {
        m_flaws->offer(tr("Try that call"), [this, call = *tie->call] {
            m_tryPanel->setCall(call);
            m_try->setChecked(true);
        });
    }
}

void PolicyTab::refresh()
{
    showCounts();

    if (m_workspace.rules().policies.empty())
        m_panel->showMessage(
            {"access", tr("No policies yet"),
             tr("A policy allows, denies or asks about calls. Starter packs cover the usual wishes for "
                "coding agents. The examples block nobody until an agent has their tags."),
             m_packs, m_examples});
    else if (m_model.rowCount() == 0)
        m_panel->showMessage(
            {"search", tr("No policies match"), tr("Nothing fits this search and filter."), m_showAll});
    else
        m_panel->showContent();
    if (const int row = m_model.rowOf(m_selectedId); row >= 0)
        m_table->selectRow(row);
    updateActions();
}

void PolicyTab::updateActions()
{
    const int row = m_table->selectedRow();
    for (QAction *action : {m_edit, m_duplicate, m_delete})
        action->setEnabled(row >= 0);
    // Among filtered rows, a move would pass neighbours that cannot be seen.
    const bool showsAll = m_model.rowCount() == std::ssize(m_workspace.rules().policies);
    m_moveUp->setEnabled(showsAll && row > 0);
    m_moveDown->setEnabled(showsAll && row >= 0 && row + 1 < m_model.rowCount());
    showFlaws();
}

void PolicyTab::reveal(PolicyId id)
{
    m_selectedId = id;
    if (m_model.rowOf(id) < 0) {
        m_filter->setCurrent(0);
        m_search->clear();
    }
    applyFilter();
}

std::optional<StoredPolicy> PolicyTab::selected() const
{
    const int row = m_table->selectedRow();
    return row < 0 ? std::nullopt : std::optional(m_model.policyAt(row));
}

void PolicyTab::openDialog(const std::optional<StoredPolicy> &existing, const Policy &draft)
{
    auto *dialog = new PolicyDialog(this, m_workspace, existing, draft);
    connect(dialog, &PolicyDialog::saved, this, &PolicyTab::reveal);
    dialog->open();
}

void PolicyTab::duplicateSelected()
{
    Policy copy = selected()->rule;
    copy.name = unusedName(m_workspace.rules().policies, copy.name + " (copy)");
    openDialog(std::nullopt, copy);
}

void PolicyTab::deleteSelected()
{
    const StoredPolicy policy = *selected();
    const QString name = shown(policy.rule.name);
    propose(this, m_workspace,
            {{.policies = {PolicyChange::removing(policy)}},
             tr("delete “%1”").arg(name),
             tr("Delete"),
             [this, name](bool applied) {
                 if (applied)
                     m_banner->showUndoable(tr("Deleted “%1”.").arg(name), m_workspace.undoStack());
             }});
}

void PolicyTab::toggle(const StoredPolicy &stored)
{
    Policy policy = stored.rule;
    policy.enabled = !policy.enabled;
    propose(this, m_workspace,
            {{.policies = {PolicyChange::editing(stored, policy)}},
             (policy.enabled ? tr("switch on “%1”") : tr("switch off “%1”")).arg(shown(policy.name)),
             policy.enabled ? tr("Switch on") : tr("Switch off")});
}

void PolicyTab::moveSelected(Direction direction)
{
    const QString text = tr("move “%1”").arg(shown(selected()->rule.name));
    const Result<ChangeSet> changes =
        planMove(m_workspace.rules().policies, m_table->selectedRow(), direction);
    if (changes)
        propose(this, m_workspace, {*changes, text, tr("Move")});
    else
        m_banner->showMessage(Tone::Bad, sentence(changes.error().message));
}

void PolicyTab::loadExamples()
{
    QFile resource(u":/example-policies.json"_s);
    resource.open(QIODevice::ReadOnly);
    const PolicyFile examples = parsePolicyFile(resource.readAll().toStdString()).value();
    m_workspace.applyOrReport(planImport(m_workspace.rules(), examples, {}).value(), tr("load the examples"));
}

void PolicyTab::importFile(const std::string &path)
{
    Result<PolicyFile> file = readPolicyFile(path);
    if (!file)
        return m_banner->showMessage(Tone::Bad,
                                     tr("Nothing was imported. %1").arg(shown(file.error().message)));
    m_banner->hide();
    (new ImportDialog(this, m_workspace, std::move(*file), shown(path.substr(path.rfind('/') + 1))))->open();
}

void PolicyTab::exportFile(const std::string &path)
{
    const Rules &rules = m_workspace.rules();
    if (const Result<> written = exportRules(m_workspace.folder(), rules, path); !written)
        return m_banner->showMessage(Tone::Bad, sentence(written.error().message));
    m_banner->showMessage(Tone::Good,
                          shown("Exported " + counted(std::ssize(rules.policies), "policy", "policies") + ", "
                                + counted(std::ssize(rules.allowlists), "allowlist") + " and the settings to "
                                + path + '.'));
}

} // namespace tw::ui
