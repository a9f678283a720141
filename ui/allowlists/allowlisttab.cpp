#include "ui/allowlists/allowlisttab.h"

#include "ui/allowlists/suggestdialog.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QAction>
#include <QHeaderView>

namespace tw::ui {

AllowlistTab::AllowlistTab(Workspace &workspace)
    : Tab("allowlistPage", tr("Allowlists"))
    , m_workspace(workspace)
    , m_model(0, 1)
    , m_editor(new AllowlistEditor(workspace))
{
    m_table->horizontalHeader()->hide();
    m_table->setColumnWidths({0});
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    addActions({workspace.undoAction(), workspace.redoAction()});
    auto *lists = new Card(withMargins(column({m_table}), 3));
    lists->setFixedWidth(fontMetrics().averageCharWidth() * 36);
    m_body->setLayout(row({lists, {m_editor, 1}}));
    m_empty->showMessage({"allowlist", tr("No allowlists yet"),
                          tr("An allowlist names the only tools that an agent may use, so a tool left in its "
                             "schema by mistake cannot run."),
                          m_new, m_suggest});
    build(
        tr("A caller that has allowlists may use only the tools that are in all of them."),
        row({row({iconButtonFor(workspace.undoAction()), iconButtonFor(workspace.redoAction())}, 0),
             buttonFor(m_duplicate), buttonFor(m_delete), buttonFor(m_suggest), asPrimary(buttonFor(m_new))}),
        column({m_banner, {m_body, 1}, {m_empty, 1}}));

    connect(&workspace, &Workspace::rulesChanged, this, &AllowlistTab::refresh);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &AllowlistTab::showSelected);
    connect(m_new, &QAction::triggered, this, [this] { add({.name = tr("New allowlist").toStdString()}); });
    connect(m_editor, &AllowlistEditor::failed, m_banner,
            [this](const QString &message) { m_banner->showMessage(Tone::Bad, message); });
    connect(m_suggest, &QAction::triggered, this, [this] {
        auto *dialog = new SuggestDialog(this, m_workspace);
        connect(dialog, &SuggestDialog::created, this, [this](AllowlistId id) {
            m_selectedId = id;
            refresh();
        });
        dialog->open();
    });
    connect(m_rename, &QAction::triggered, m_editor, &AllowlistEditor::beginRename);
    connect(m_delete, &QAction::triggered, this, &AllowlistTab::deleteSelected);
    // The copy is not assigned: held to both, the same callers would lose any tool removed from either.
    connect(m_duplicate, &QAction::triggered, this, [this] {
        const Allowlist &original = m_lists.at(m_table->selectedRow()).rule;
        add({original.name + " (copy)", original.tools, original.denyMessage});
    });
    refresh();
}

void AllowlistTab::refresh()
{
    const AllowlistId wanted = m_selectedId;
    m_table->clearSelection();
    m_lists = m_workspace.rules().allowlists;
    m_model.setRowCount(int(m_lists.size()));
    int selectedRow = 0;
    for (int i = 0; i < m_model.rowCount(); ++i) {
        const Allowlist &list = m_lists[i].rule;
        Strings callers = list.agents;
        for (const std::string &tag : list.callerTags)
            callers.push_back("tag " + tag);
        const QString summary = shown(counted(std::ssize(list.tools), "tool") + " · "
                                      + (callers.empty() ? "not assigned" : joined(callers, ", ")));
        m_model.setItemData(m_model.index(i, 0),
                            {{Qt::DisplayRole, shown(list.name)}, {SecondLineRole, summary}});
        selectedRow = m_lists[i].id == wanted ? i : selectedRow;
    }
    m_body->setVisible(!m_lists.empty());
    m_empty->setVisible(m_lists.empty());
    m_table->selectRow(selectedRow);
    showSelected();
}

void AllowlistTab::showSelected()
{
    const int row = m_table->selectedRow();
    for (QAction *action : {m_rename, m_duplicate, m_delete})
        action->setEnabled(row >= 0);
    if (row < 0)
        return;
    m_selectedId = m_lists.at(row).id;
    m_editor->setAllowlist(m_lists.at(row));
}

void AllowlistTab::add(Allowlist allowlist)
{
    // A field that is being edited saves when it loses the focus, and must do so to its own list.
    m_table->setFocus();
    allowlist.name = unusedName(m_lists, allowlist.name);
    if (!m_workspace.applyOrReport({.allowlists = {AllowlistChange::adding(allowlist)}},
                                   tr("create “%1”").arg(shown(allowlist.name))))
        return;
    if (const StoredAllowlist *added = findByName(m_lists, allowlist.name))
        m_table->selectRow(int(added - m_lists.data()));
    m_editor->beginRename();
}

void AllowlistTab::deleteSelected()
{
    const StoredAllowlist list = m_lists.at(m_table->selectedRow());
    if (m_workspace.applyOrReport({.allowlists = {AllowlistChange::removing(list)}},
                                  tr("delete “%1”").arg(shown(list.rule.name))))
        m_banner->showUndoable(tr("Deleted “%1”.").arg(shown(list.rule.name)), m_workspace.undoStack());
}

} // namespace tw::ui
