#include "ui/policyeditor/conditionseditor.h"

#include "ui/policyeditor/conditionrow.h"

namespace tw::ui {

ConditionsEditor::ConditionsEditor(const std::vector<Condition> &conditions)
    : RowsEditor("addCondition", tr("Add condition"))
{
    setObjectName("conditions");
    setConditions(conditions);
}

void ConditionsEditor::setConditions(const std::vector<Condition> &conditions)
{
    for (ConditionRow *each : std::exchange(m_rows, {}))
        removeRow(each);
    for (const Condition &condition : conditions)
        addRow(condition);
}

QWidget *ConditionsEditor::addRow(const std::optional<Condition> &condition)
{
    auto *added = new ConditionRow(condition);
    appendRow(added);
    m_rows.push_back(added);
    connect(added, &ConditionRow::changed, this, &ConditionsEditor::changed);
    connect(added, &ConditionRow::removeRequested, this, [this, added] {
        std::erase(m_rows, added);
        removeRow(added);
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
