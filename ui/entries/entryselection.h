#pragma once

#include "core/base/ids.h"

#include <QAbstractItemView>

#include <functional>

namespace tw::ui {

/// The rows of the trail that are selected in a view, for the detail pane and the actions on calls.
class EntrySelection : public QObject {
    Q_OBJECT

public:
    EntrySelection(QAbstractItemView &view, std::function<std::vector<EntryId>()> all);

    QAbstractItemView &view() const { return m_view; }
    /// The first, or zero.
    EntryId current() const { return m_current; }
    std::vector<EntryId> all() const { return m_all(); }
    /// The words that were searched for.
    const QStringList &marks() const { return m_marks; }

    void setCurrent(EntryId id, const QStringList &marks = {});

Q_SIGNALS:
    /// Also when the row itself has changed.
    void currentChanged(tw::EntryId id);

private:
    QAbstractItemView &m_view;
    std::function<std::vector<EntryId>()> m_all;
    EntryId m_current{};
    QStringList m_marks;
};

} // namespace tw::ui
