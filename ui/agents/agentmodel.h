#pragma once

#include "ui/workspace/workspace.h"

#include <QAbstractTableModel>

namespace tw::ui {

/// The agents, those that wait for an answer first, narrowed by a search and a status.
class AgentModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Name, Requested, Granted, Status, Url, LastSeen, ColumnCount };
    enum class Group { Pending, Approved, Other };

    explicit AgentModel(Workspace &workspace);

    void setFilter(const QString &text, std::optional<Group> group);
    void setLastSeen(LastSeen::Times lastSeen);

    /// How many in this group match the search.
    int countOf(Group group) const { return m_counts.at(std::size_t(group)); }
    const Agent &agentAt(int row) const { return m_rows.at(row); }
    /// -1 when it is not shown.
    int rowOf(const std::string &id) const;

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

private:
    void rebuild();
    std::string textOf(const Agent &agent, int column) const;

    Workspace &m_workspace;
    QString m_search;
    std::optional<Group> m_group;
    std::vector<Agent> m_rows;
    std::array<int, 3> m_counts{};
    LastSeen::Times m_lastSeen;
};

} // namespace tw::ui
