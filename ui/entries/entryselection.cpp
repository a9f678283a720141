#include "ui/entries/entryselection.h"

namespace tw::ui {

EntrySelection::EntrySelection(QAbstractItemView &view, std::function<std::vector<EntryId>()> all)
    : m_view(view)
    , m_all(std::move(all))
{
}

void EntrySelection::setCurrent(EntryId id, const QStringList &marks)
{
    m_current = id;
    m_marks = marks;
    Q_EMIT currentChanged(id);
}

} // namespace tw::ui
