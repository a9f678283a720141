#pragma once

#include "core/policy/memory/lookback.h"
#include "ui/policyeditor/conditionseditor.h"
#include "ui/widgets/chipedit.h"
#include "ui/widgets/controls.h"

#include <QComboBox>

namespace tw::ui {

/// One `after` or `unless_after`, as a sentence.
class LookbackRow : public Card {
    Q_OBJECT

public:
    LookbackRow(const Lookback &lookback, bool isUnless);

    bool isUnless() const { return m_kind->currentIndex() == 1; }
    /// What cannot be read is passed on as it is, for the policy's checks to name.
    Lookback lookback() const;

Q_SIGNALS:
    void changed();
    void removeRequested();

private:
    void fill(const Lookback &lookback, bool isUnless);
    void showMeasure();

    QComboBox *m_kind;
    QComboBox *m_measure;
    QLineEdit *m_count = makeLineEdit("afterCount", tr("How many calls"));
    QLineEdit *m_sum = makeLineEdit("afterSum", tr("The argument to add up"), tr("argument"));
    QWidget *m_overWord;
    QLineEdit *m_over = makeLineEdit("afterOver", tr("The most that it may add up to"));
    QComboBox *m_calls;
    QComboBox *m_status;
    QComboBox *m_per;
    QLineEdit *m_within = makeLineEdit("afterWithin", tr("Within"), tr("any time"));
    ChipEdit *m_functions = new ChipEdit("afterFunctions", tr("Functions that count"), tr("Any function"));
    ChipEdit *m_tags = new ChipEdit("afterTags", tr("Target tags that count"), tr("Any target"));
    ConditionsEditor *m_conditions;
};

} // namespace tw::ui
