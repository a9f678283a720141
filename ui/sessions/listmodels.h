#pragma once

#include "core/audit/session.h"
#include "ui/workspace/preferences.h"

#include <QAbstractTableModel>

namespace tw::ui {

/// On a hub, the id of a session ends in its machine.
std::string machineOfSession(const std::string &id);

class SessionListModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column {
        FirstPrompt,
        Project,
        Agent,
        Start,
        Length,
        Prompts,
        Calls,
        Denied,
        Errors,
        Findings,
        MachineName, ///< Only a hub shows it.
        ColumnCount
    };

    explicit SessionListModel(const Preferences &preferences)
        : m_preferences(preferences)
    {
    }

    void setSessions(std::vector<SessionSummary> sessions);
    const SessionSummary &at(int row) const { return m_sessions.at(m_order.at(row)); }
    /// -1 when it is not there.
    int rowOf(const std::string &id) const;

    int rowCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : int(m_order.size());
    }
    int columnCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : ColumnCount;
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    QString textOf(const SessionSummary &session, int column) const;
    void arrange();

    const Preferences &m_preferences;
    std::vector<SessionSummary> m_sessions;
    std::vector<std::size_t> m_order;
    int m_sortColumn = Start;
    Qt::SortOrder m_sortOrder = Qt::DescendingOrder;
};

class FindingListModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Standing, Summary, Project, Time, ColumnCount };

    explicit FindingListModel(const Preferences &preferences)
        : m_preferences(preferences)
    {
    }

    void setFindings(std::vector<Finding> findings);
    const Finding &at(int row) const { return m_findings.at(row); }
    int rowOf(const std::string &id) const;

    int rowCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : int(m_findings.size());
    }
    int columnCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : ColumnCount;
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    const Preferences &m_preferences;
    std::vector<Finding> m_findings;
};

} // namespace tw::ui
