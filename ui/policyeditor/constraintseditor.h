#pragma once

#include "core/policy/conditions/constraint.h"
#include "ui/widgets/rowseditor.h"

class QComboBox;
class QLineEdit;

namespace tw::ui {

/// Rows of argument, operator, type and value. The type is explicit, since 100 and "100" differ.
class ConstraintsEditor : public RowsEditor {
    Q_OBJECT

public:
    explicit ConstraintsEditor(const std::vector<Constraint> &constraints);

    /// A row that is wholly empty is passed over.
    Result<std::vector<Constraint>> constraints() const;

private:
    enum ValueType { NumberValue, TextValue, BooleanValue, JsonValue };

    struct Row {
        QWidget *widget;
        QLineEdit *argument;
        QComboBox *comparison;
        QComboBox *type;
        QLineEdit *value;
    };

    QWidget *addEmptyRow() override { return addRow(std::nullopt); }
    QWidget *addRow(const std::optional<Constraint> &constraint);
    static Result<json::Value> valueIn(const Row &row);

    std::vector<Row> m_rows;
};

} // namespace tw::ui
