#pragma once

#include "core/insight/accessgrid.h"

#include <QAbstractTableModel>
#include <map>

namespace tw::ui {

/// Callers down, targets across.
class GridModel : public QAbstractTableModel {
    Q_OBJECT

public:
    struct Content {
        AccessGrid grid;
        std::map<PolicyId, Policy> policies;
    };

    void setContent(Content content);
    const AccessGrid &grid() const { return m_content.grid; }
    const Policy &policy(PolicyId id) const { return m_content.policies.at(id); }
    const AccessGrid::Cell &cellAt(const QModelIndex &index) const
    {
        return grid().cells.at(index.row()).at(index.column());
    }

    int rowCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : int(grid().callers.size());
    }
    int columnCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : int(grid().targets.size());
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    Content m_content;
};

} // namespace tw::ui
