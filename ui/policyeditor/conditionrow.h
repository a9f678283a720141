#pragma once

#include "core/policy/conditions/condition.h"
#include "core/policy/conditions/derivedargument.h"
#include "ui/widgets/controls.h"

#include <QComboBox>
#include <QPlainTextEdit>
#include <QToolButton>

namespace tw::ui {

/// One condition being edited. Until it is touched, it gives back exactly what it was given.
class ConditionRow : public QWidget {
    Q_OBJECT

public:
    explicit ConditionRow(const std::optional<Condition> &condition);

    /// None while it is empty.
    std::optional<Condition> condition() const;

Q_SIGNALS:
    void changed();
    void removeRequested();

private:
    /// Null for an argument of the call.
    const DerivedArgument *subject() const;
    void fill(const Condition &condition);
    void adapt();
    void offerChoices();

    std::optional<Condition> m_untouched;
    QComboBox *m_subject = new QComboBox;
    QLineEdit *m_argument = makeLineEdit("conditionArgument", tr("Argument"), tr("Name"));
    QComboBox *m_operator = new QComboBox;
    QPlainTextEdit *m_values = new QPlainTextEdit;
    QToolButton *m_picker = new QToolButton;
};

} // namespace tw::ui
