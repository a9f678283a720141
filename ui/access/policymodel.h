#pragma once

#include "ui/session/session.h"

#include <QAbstractTableModel>

namespace tw::ui {

/// The policies in evaluation order, narrowed by a search and an action.
class PolicyModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Priority, Name, Route, Verdict, Functions, Constraints, Enabled, RowActions, ColumnCount };

    explicit PolicyModel(Session &session);

    void setFilter(const QString &text, std::optional<Action> action);
    /// How many with this action match the search.
    int countOf(Action action) const { return m_counts.at(std::size_t(action)); }

    const StoredPolicy &policyAt(int row) const { return m_rows.at(row); }
    /// -1 when it is not shown.
    int rowOf(PolicyId id) const;

    int rowCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : int(m_rows.size());
    }
    int columnCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : ColumnCount;
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

private:
    void rebuild();

    Session &m_session;
    QString m_search;
    std::optional<Action> m_action;
    std::vector<StoredPolicy> m_rows;
    std::array<int, EnumNames<Action>::names.size()> m_counts{};
};

} // namespace tw::ui
