#include "ui/policies/policytab.h"

#include "core/rules/packs.h"
#include "ui/changes/historydialog.h"
#include "ui/changes/importdialog.h"
#include "ui/changes/packsdialog.h"
#include "ui/changes/permissionsdialog.h"
#include "ui/changes/renametagdialog.h"
#include "ui/changes/syncdialogs.h"
#include "ui/look/plaintext.h"
#include "ui/policies/rowactiondelegate.h"
#include "ui/policies/settingsbar.h"
#include "ui/policies/trypanel.h"
#include "ui/policyeditor/policydialog.h"

#include <QAction>
#include <QFile>

#include <QMenu>

using namespace Qt::StringLiterals;

namespace tw::ui {

PolicyTab::PolicyTab(Workspace &workspace)
    : Tab("policyPage", tr("Access rules"))
    , m_workspace(workspace)
    , m_review(workspace)
    , m_model(workspace, m_review)
    , m_tryPanel(new TryPanel(workspace))
{
    addActions({workspace.undoAction(), workspace.redoAction()});
    layOut();
    connectActions();
    connect(m_search, &QLineEdit::textChanged, this, &PolicyTab::applyFilter);
    connect(m_filter, &SegmentedControl::chosen, this, &PolicyTab::applyFilter);
    connect(&m_model, &QAbstractItemModel::modelReset, this, &PolicyTab::refresh);
    connect(&m_model, &PolicyModel::reviewed, this, [this] {
        showCounts();
        showFlaws();
    });
    connect(m_table, &QTableView::activated, m_edit, &QAction::trigger);
    connect(m_table, &PolicyTable::selectedChanged, this, &PolicyTab::updateActions);
    m_fold->setChecked(workspace.preferences().layout(u"foldPolicies"_s).toBool());
    refresh();
}

void PolicyTab::layOut()
{
    m_export->setIconText(tr("Export…"));
    m_history->setIconText(tr("History"));
    m_flaws->setDismissible(false);
    m_try->setCheckable(true);
    m_tryPanel->hide();
    makeSearchField(m_search, m_table);
    m_table->setItemDelegateForColumn(
        PolicyModel::RowActions, new RowActionDelegate({m_edit, m_duplicate, m_selection->remove()}, this));
    m_fold->setCheckable(true);
    m_awaitedTags->setObjectName("awaitedTags");
    m_awaitedTags->setElided();

    auto *import = new QPushButton(icon("import"), tr("Import"));
    import->setMenu(new QMenu(import));
    import->menu()->addActions({m_import, m_importRules});
    auto *sync = new QPushButton(icon("server"), tr("Sync"));
    sync->setMenu(new QMenu(sync));
    sync->menu()->addActions({m_pull, m_push});
    build(tr("Who may call what. The first policy from the top that covers a call decides it."),
          row({buttonFor(m_packs), sync, import, buttonFor(m_export), asPrimary(buttonFor(m_new))}),
          column({m_banner,
                  new SettingsBar(m_workspace),
                  row({{m_search, 1},
                       m_filter,
                       row({iconButtonFor(m_fold), iconButtonFor(m_renameTag),
                            iconButtonFor(m_selection->moveUp()), iconButtonFor(m_selection->moveDown()),
                            iconButtonFor(m_workspace.undoAction()), iconButtonFor(m_workspace.redoAction())},
                           0),
                       buttonFor(m_history),
                       buttonFor(m_try)}),
                  {m_panel, 1},
                  m_selection,
                  m_flaws,
                  m_awaitedTags,
                  m_tryPanel}));
}

void PolicyTab::connectActions()
{
    connect(m_new, &QAction::triggered, this, [this] { openDialog(std::nullopt); });
    connect(m_edit, &QAction::triggered, this, [this] { openDialog(*m_table->onlySelected()); });
    connect(m_duplicate, &QAction::triggered, this, &PolicyTab::duplicateSelected);
    connect(m_fold, &QAction::toggled, this, [this](bool folds) {
        m_workspace.preferences().setLayout(u"foldPolicies"_s, folds);
        m_model.setGrouped(folds);
    });
    connect(m_renameTag, &QAction::triggered, this,
            [this] { (new RenameTagDialog(this, m_workspace))->open(); });
    connect(m_importRules, &QAction::triggered, this,
            [this] { (new PermissionsDialog(this, m_workspace))->open(); });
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
    connect(m_export, &QAction::triggered, this, [this] { askToExport(std::nullopt); });
    connect(m_selection, &SelectionBar::exportRequested, this, &PolicyTab::askToExport);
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
    m_awaitedTags->showText(m_review.awaitedTags());
    const StoredPolicy *selected = m_table->onlySelected();
    const std::span<const Flaw> flaws =
        selected ? m_review.flawsOf(selected->rule.name) : std::span<const Flaw>();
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
    updateActions();
}

void PolicyTab::updateActions()
{
    for (QAction *action : {m_edit, m_duplicate})
        action->setEnabled(m_table->onlySelected() != nullptr);
    showFlaws();
}

void PolicyTab::reveal(PolicyId id)
{
    const std::vector<StoredPolicy> &policies = m_workspace.rules().policies;
    if (const auto stored = std::ranges::find(policies, id, &StoredPolicy::id); stored != policies.end())
        m_model.setUnfolded(groupOf(stored->rule), true);
    if (m_model.rowOf(id) < 0) {
        m_filter->setCurrent(0);
        m_search->clear();
        applyFilter();
    }
    m_table->select(id);
    if (m_table->onlySelected())
        m_table->setFocus();
}

void PolicyTab::openDialog(const std::optional<StoredPolicy> &existing, const Policy &draft)
{
    auto *dialog = new PolicyDialog(this, m_workspace, existing, draft);
    connect(dialog, &PolicyDialog::saved, this, &PolicyTab::reveal);
    dialog->open();
}

void PolicyTab::duplicateSelected()
{
    Policy copy = m_table->onlySelected()->rule;
    copy.name = unusedName(m_workspace.rules().policies, copy.name + " (copy)");
    openDialog(std::nullopt, copy);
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

void PolicyTab::askToExport(const std::optional<std::vector<StoredPolicy>> &selection)
{
    chooseFiles(this, FileChoice::Save, tr("Export Policies"), {tr("JSON (*.json)")}, u"policies.json"_s,
                [this, selection](const Strings &paths) {
                    const Rules &rules = m_workspace.rules();
                    const Result<> written =
                        selection ? exportPolicies(m_workspace.folder(), *selection, paths.front())
                                  : exportRules(m_workspace.folder(), rules, paths.front());
                    if (!written)
                        return m_banner->showMessage(Tone::Bad, sentence(written.error().message));
                    const std::string others =
                        selection
                            ? ""
                            : ", " + counted(std::ssize(rules.allowlists), "allowlist") + " and the settings";
                    m_banner->showMessage(Tone::Good,
                                          shown("Exported "
                                                + counted(std::ssize(selection ? *selection : rules.policies),
                                                          "policy", "policies")
                                                + others + " to " + paths.front() + '.'));
                });
}

} // namespace tw::ui
