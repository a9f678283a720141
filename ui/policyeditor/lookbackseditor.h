#pragma once

#include "core/policy/policy.h"
#include "ui/widgets/rowseditor.h"

namespace tw::ui {

class LookbackRow;

/// A policy's `after` and `unless_after`.
class LookbacksEditor : public RowsEditor {
    Q_OBJECT

public:
    LookbacksEditor();

    void showPolicy(const Policy &policy);
    /// Fails if two rows are of one kind.
    Result<> readInto(Policy &policy) const;

private:
    QWidget *addEmptyRow() override;
    QWidget *addRow(const Lookback &lookback, bool isUnless);
    void showAddButton();

    std::vector<LookbackRow *> m_rows;
};

} // namespace tw::ui
