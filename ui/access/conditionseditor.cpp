#include "ui/access/conditionseditor.h"

#include "ui/access/conditionrow.h"

#include <QAction>

namespace tw::ui {

ConditionsEditor::ConditionsEditor(const std::vector<Condition> &conditions)
    : m_rowLayout(column({}, 6))
{
    setObjectName("conditions");
    QAction *add = makeAction(this, "addCondition", tr("Add condition"), icon("add"));
    m_add = buttonFor(add);
    setFocusProxy(m_add);
    setLayout(column({m_rowLayout, row({m_add, {}})}, 6));
    for (const Condition &condition : conditions)
        addRow(condition);
    connect(add, &QAction::triggered, this, [this] {
        ConditionRow *added = addRow(std::nullopt);
        added->show();
        added->setFocus();
        Q_EMIT rowAdded();
    });
}

ConditionRow *ConditionsEditor::addRow(const std::optional<Condition> &condition)
{
    auto *added = new ConditionRow(condition);
    m_rowLayout->addWidget(added);
    m_rows.push_back(added);
    connect(added, &ConditionRow::changed, this, &ConditionsEditor::changed);
    connect(added, &ConditionRow::removeRequested, this, [this, added] {
        std::erase(m_rows, added);
        m_add->setFocus();
        added->hide();
        added->deleteLater();
        Q_EMIT changed();
    });
    return added;
}

std::vector<Condition> ConditionsEditor::conditions() const
{
    std::vector<Condition> conditions;
    for (const ConditionRow *each : m_rows) {
        if (std::optional<Condition> condition = each->condition())
            conditions.push_back(std::move(*condition));
    }
    return conditions;
}

} // namespace tw::ui
