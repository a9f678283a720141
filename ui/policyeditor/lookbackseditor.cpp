#include "ui/policyeditor/lookbackseditor.h"

#include "ui/policyeditor/lookbackrow.h"

namespace tw::ui {

LookbacksEditor::LookbacksEditor()
    : RowsEditor("addLookback", tr("Depend on earlier calls"))
{
    setObjectName("lookbacks");
    connect(this, &RowsEditor::changed, this, &LookbacksEditor::showAddButton);
}

void LookbacksEditor::showAddButton()
{
    focusProxy()->setEnabled(m_rows.size() < 2);
}

void LookbacksEditor::showPolicy(const Policy &policy)
{
    for (LookbackRow *each : std::exchange(m_rows, {}))
        removeRow(each);
    if (policy.after)
        addRow(*policy.after, false);
    if (policy.unlessAfter)
        addRow(*policy.unlessAfter, true);
    showAddButton();
}

QWidget *LookbacksEditor::addEmptyRow()
{
    QWidget *added = addRow({}, !m_rows.empty() && !m_rows.front()->isUnless());
    Q_EMIT changed();
    return added;
}

QWidget *LookbacksEditor::addRow(const Lookback &lookback, bool isUnless)
{
    auto *added = new LookbackRow(lookback, isUnless);
    appendRow(added);
    m_rows.push_back(added);
    connect(added, &LookbackRow::changed, this, &LookbacksEditor::changed);
    connect(added, &LookbackRow::removeRequested, this, [this, added] {
        std::erase(m_rows, added);
        showAddButton();
        removeRow(added);
    });
    return added;
}

Result<> LookbacksEditor::readInto(Policy &policy) const
{
    for (const LookbackRow *each : m_rows) {
        if (std::exchange(each->isUnless() ? policy.unlessAfter : policy.after, each->lookback()))
            return invalidField("after", "a policy can have one “Only after” and one “Unless after”");
    }
    return {};
}

} // namespace tw::ui
