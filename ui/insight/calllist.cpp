#include "ui/insight/calllist.h"

#include "ui/audit/detailpane.h"
#include "ui/audit/entrytable.h"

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

CallList::CallList(Session &session, const char *tableName)
    : QSplitter(Qt::Vertical)
    , m_model(new CallListModel(session))
{
    auto *table = new EntryTable(tableName, tr("Calls"), *m_model, session.preferences());
    addWidget(new Card(withMargins(column({table}), 3)));
    addWidget(new DetailPane(session, *table));
    // As the last child, it outlives its views.
    m_model->setParent(this);
    setChildrenCollapsible(false);
    setSizes({3000, 2600});
}

void CallList::focusTable()
{
    findChild<EntryTable *>()->setFocus();
}

} // namespace tw::ui
