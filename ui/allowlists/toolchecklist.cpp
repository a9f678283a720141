#include "ui/allowlists/toolchecklist.h"

#include "core/base/unicode.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/tableview.h"

#include <QAction>
#include <QHeaderView>
#include <QScopedValueRollback>

namespace tw::ui {
namespace {

constexpr int exactNameRole = Qt::UserRole + 100;

} // namespace

ToolChecklist::ToolChecklist()
    : m_model(0, 1)
{
    setFocusProxy(m_input);
    auto *table = new TableView("toolList", tr("Tools"), &m_model);
    table->horizontalHeader()->hide();
    table->setColumnWidths({0});
    table->setSelectionMode(QAbstractItemView::NoSelection);
    setLayout(withMargins(column({row({Label::heading(tr("Allowed tools"), 1.1), {}, m_count}),
                                  row({{m_input, 1}, buttonFor(m_add)}),
                                  {table, 1}}),
                          12));

    connect(m_input, &QLineEdit::textChanged, this, &ToolChecklist::rebuild);
    connect(m_input, &QLineEdit::returnPressed, m_add, &QAction::trigger);
    connect(m_add, &QAction::triggered, this, &ToolChecklist::addTyped);
    connect(&m_model, &QStandardItemModel::itemChanged, this, &ToolChecklist::toggle);
    rebuild();
}

void ToolChecklist::setAllowed(const Strings &tools)
{
    m_allowed = tools;
    rebuild();
}

void ToolChecklist::setSeen(const Strings &tools)
{
    m_seen = tools;
    rebuild();
}

/// Rows are updated in place, so that ticking a box moves neither the list nor the keyboard's place in it.
void ToolChecklist::rebuild()
{
    const QString filter = m_input->text().trimmed();
    m_add->setEnabled(!filter.isEmpty());
    m_count->setText(m_allowed.empty() ? tr("None, so nothing is allowed")
                                       : shown(counted(std::ssize(m_allowed), "tool")));

    const QStringList allowed = toQStrings(m_allowed);
    QStringList names =
        (allowed + toQStrings(m_seen) + toQStrings(m_unticked)).filter(filter, Qt::CaseInsensitive);
    names.removeDuplicates();
    names.sort(Qt::CaseInsensitive);

    const QScopedValueRollback updating(m_updating, true);
    m_model.setRowCount(int(names.size()));
    for (int i = 0; i < names.size(); ++i) {
        QStandardItem *item = m_model.itemFromIndex(m_model.index(i, 0));
        item->setText(shown(names[i].toStdString()));
        item->setData(names[i], exactNameRole);
        item->setCheckable(true);
        item->setCheckState(allowed.contains(names[i]) ? Qt::Checked : Qt::Unchecked);
    }
}

void ToolChecklist::toggle(const QStandardItem *item)
{
    if (m_updating)
        return;
    const std::string name = item->data(exactNameRole).toString().toStdString();
    Strings tools = m_allowed;
    if (item->checkState() == Qt::Checked) {
        addOnce(tools, name);
    } else {
        std::erase(tools, name);
        addOnce(m_unticked, name);
    }
    Q_EMIT edited(tools);
}

void ToolChecklist::addTyped()
{
    Strings tools = m_allowed;
    for (const std::string &name : splitList(m_input->text().toStdString()))
        addOnce(tools, name);
    m_input->clear();
    Q_EMIT edited(tools);
}

} // namespace tw::ui
