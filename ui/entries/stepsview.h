#pragma once

#include "core/insight/explain/explanation.h"
#include "ui/widgets/tableview.h"

#include <QStandardItemModel>

namespace tw::ui {

/// The account of a decision: each part of the call, and each policy's finding.
class StepsView : public TableView {
    Q_OBJECT

public:
    explicit StepsView(const char *objectName);

    void showSteps(const std::vector<Step> &steps);

private:
    QStandardItemModel m_rows{0, 3};
};

} // namespace tw::ui
