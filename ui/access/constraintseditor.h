#pragma once

#include "core/policy/constraint.h"

#include <QBoxLayout>
#include <QWidget>

class QComboBox;
class QLineEdit;

namespace tw::ui {

/// Rows of argument, operator, type and value. The type is explicit, since 100 and "100" differ.
class ConstraintsEditor : public QWidget {
    Q_OBJECT

public:
    explicit ConstraintsEditor(const std::vector<Constraint> &constraints);

    /// A row that is wholly empty is passed over.
    Result<std::vector<Constraint>> constraints() const;

Q_SIGNALS:
    void changed();
    void rowAdded();

private:
    enum ValueType { NumberValue, TextValue, BooleanValue, JsonValue };

    struct Row {
        QWidget *widget;
        QLineEdit *argument;
        QComboBox *comparison;
        QComboBox *type;
        QLineEdit *value;
    };

    void addRow(const std::optional<Constraint> &constraint);
    static Result<json::Value> valueIn(const Row &row);

    QBoxLayout *m_rowLayout;
    QWidget *m_add;
    std::vector<Row> m_rows;
};

} // namespace tw::ui
