#pragma once

#include "ui/policies/policyreview.h"
#include "ui/workspace/workspace.h"

#include <QAbstractTableModel>

namespace tw::ui {

/// The policies in evaluation order, narrowed by a search and a filter.
class PolicyModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column {
        Priority,
        Name,
        Route,
        Verdict,
        Functions,
        Constraints,
        HitCount,
        Enabled,
        RowActions,
        ColumnCount
    };

    enum Filter { All, Allowing, Denying, Asking, Flagged, FilterCount };

    PolicyModel(Workspace &workspace, const PolicyReview &review);

    void setFilter(const QString &text, Filter filter);
    /// How many of those that match the search pass this filter.
    int countOf(Filter filter) const { return m_counts.at(filter); }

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

Q_SIGNALS:
    /// The row's switch was clicked. Nothing has changed yet.
    void switchRequested(const tw::StoredPolicy &policy);
    void reviewed();

private:
    /// Also counts.
    std::vector<StoredPolicy> wantedRows();
    void rebuild();
    void showReview();
    QVariant hitData(const Policy &policy, int role) const;

    Workspace &m_workspace;
    const PolicyReview &m_review;
    QString m_search;
    Filter m_filter = All;
    std::vector<StoredPolicy> m_rows;
    std::array<int, FilterCount> m_counts{};
};

} // namespace tw::ui
