#pragma once

#include "core/policy/condition.h"

#include <QBoxLayout>
#include <QWidget>

namespace tw::ui {

class ConditionRow;

/// A policy's conditions as sentences: what is looked at, how, and the values, one to a line.
class ConditionsEditor : public QWidget {
    Q_OBJECT

public:
    explicit ConditionsEditor(const std::vector<Condition> &conditions);

    /// A row that is wholly empty is passed over.
    std::vector<Condition> conditions() const;

Q_SIGNALS:
    void changed();
    void rowAdded();

private:
    ConditionRow *addRow(const std::optional<Condition> &condition);

    QBoxLayout *m_rowLayout;
    QWidget *m_add;
    std::vector<ConditionRow *> m_rows;
};

} // namespace tw::ui
