#pragma once

#include "core/policy/conditions/condition.h"
#include "ui/widgets/rowseditor.h"

namespace tw::ui {

class ConditionRow;

/// A policy's conditions as sentences: what is looked at, how, and the values, one to a line.
class ConditionsEditor : public RowsEditor {
    Q_OBJECT

public:
    explicit ConditionsEditor(const std::vector<Condition> &conditions);

    void setConditions(const std::vector<Condition> &conditions);
    /// A row that is wholly empty is passed over.
    std::vector<Condition> conditions() const;

private:
    QWidget *addEmptyRow() override { return addRow(std::nullopt); }
    QWidget *addRow(const std::optional<Condition> &condition);

    std::vector<ConditionRow *> m_rows;
};

} // namespace tw::ui
