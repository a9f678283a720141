#pragma once

#include "ui/policies/policymodel.h"
#include "ui/widgets/tableview.h"

namespace tw::ui {

/// It keeps its selection while the rows change, and folds a group on a click or Enter.
class PolicyTable : public TableView {
    Q_OBJECT

public:
    explicit PolicyTable(PolicyModel &model);

    /// In evaluation order. A heading stands for its group.
    std::vector<StoredPolicy> selectedPolicies() const;
    /// Null unless the selection is the row of one policy.
    const StoredPolicy *onlySelected() const;
    void select(PolicyId id);

Q_SIGNALS:
    void selectedChanged();

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void startDrag(Qt::DropActions actions) override;

private:
    using Key = std::pair<PolicyId, std::optional<std::string>>;

    Key keyOf(int row) const;
    void restoreSelection();
    bool foldOrUnfold(int row);

    PolicyModel &m_model;
    std::set<Key> m_selected;
    int m_column = 0;
};

} // namespace tw::ui
