#include "ui/entries/calllist.h"

#include "ui/entries/detailpane.h"
#include "ui/entries/entrytable.h"

namespace tw::ui {

void CallListModel::setCalls(std::vector<EntryId> calls)
{
    m_calls = std::move(calls);
    setQuery({});
}

void CallListModel::setQuery(const Query &query)
{
    restart(query);
    append(m_calls);
    setState(State::Ready);
}

CallList::CallList(Workspace &workspace, const char *tableName)
    : QSplitter(Qt::Vertical)
    , m_model(new CallListModel(workspace))
{
    auto *table = new EntryTable(tableName, tr("Calls"), *m_model, workspace.preferences());
    addWidget(new Card(withMargins(column({table}), 3)));
    addWidget(new DetailPane(workspace, *table));
    // As the last child, it outlives its views.
    m_model->setParent(this);
    setChildrenCollapsible(false);
    setSizes({3000, 2600});
}

void CallList::focusTable()
{
    findChild<EntryTable *>()->setFocus();
}

void CallList::select(int row)
{
    findChild<EntryTable *>()->selectRow(row);
    focusTable();
}

} // namespace tw::ui
