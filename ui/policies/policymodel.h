#pragma once

#include "ui/policies/policyreview.h"
#include "ui/workspace/workspace.h"

#include <QAbstractTableModel>

#include <set>

namespace tw::ui {

/// The policies, narrowed by a search and a filter, sorted, and perhaps folded under a heading for each
/// group.
class PolicyModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Priority, Name, Verdict, Scope, Route, HitCount, Enabled, RowActions, ColumnCount };
    enum Filter { All, Allowing, Denying, Asking, Flagged, FilterCount };

    struct Row {
        std::vector<const StoredPolicy *> policies; ///< One, or for a heading all of its group that match.
        std::optional<std::string> heading; ///< Empty text for the policies of no group.

        bool operator==(const Row &) const = default;
    };

    PolicyModel(Workspace &workspace, const PolicyReview &review);

    void setFilter(const QString &text, Filter filter);
    /// How many of those that match the search pass this filter.
    int countOf(Filter filter) const { return m_counts.at(filter); }

    void setGrouped(bool isGrouped);
    void setUnfolded(const std::string &group, bool isUnfolded);
    bool isUnfolded(const std::string &group) const
    {
        return !m_words.isEmpty() || m_unfolded.contains(group);
    }
    /// Whether a row that is further up is always tried first.
    bool isInEvaluationOrder() const
    {
        return !m_isGrouped && m_sortColumn == Priority && m_sortOrder == Qt::DescendingOrder;
    }

    const Row &rowAt(int row) const { return m_rows.at(row); }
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
    void sort(int column, Qt::SortOrder order) override;

    Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
    QStringList mimeTypes() const override;
    QMimeData *mimeData(const QModelIndexList &indexes) const override;
    bool dropMimeData(const QMimeData *data, Qt::DropAction action, int row, int column,
                      const QModelIndex &parent) override;

Q_SIGNALS:
    /// A row's switch was clicked. Nothing has changed yet.
    void switchRequested(int row, bool on);
    /// The selected rows were dropped before that row.
    void moveRequested(int row);
    void reviewed();

private:
    /// Also counts.
    std::vector<Row> wantedRows();
    void sortPolicies(std::vector<const StoredPolicy *> &policies) const;
    void rebuild();
    void showReview();
    QVariant hitData(const Row &row, int role) const;
    QVariant headingData(const Row &row, int column, int role) const;

    Workspace &m_workspace;
    const PolicyReview &m_review;
    QStringList m_words;
    Filter m_filter = All;
    int m_sortColumn = Priority;
    Qt::SortOrder m_sortOrder = Qt::DescendingOrder;
    bool m_isGrouped = false;
    std::set<std::string> m_unfolded;
    std::vector<StoredPolicy> m_policies; ///< The rows point into it.
    std::vector<Row> m_rows;
    std::array<int, FilterCount> m_counts{};
};

} // namespace tw::ui
