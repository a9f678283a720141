#include "ui/entries/stepsview.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QHeaderView>

namespace tw::ui {

StepsView::StepsView(const char *objectName)
    : TableView(objectName, tr("Each policy's part"), nullptr)
{
    setModel(&m_rows);
    horizontalHeader()->hide();
    setColumnWidths({12, 28, 0});
}

void StepsView::showSteps(const std::vector<Step> &steps)
{
    m_rows.setRowCount(0);
    for (const Step &step : steps) {
        const Chip chip{shown(step.label()),
                        step.type <= Step::Type::Decided ? toneOf(step.action) : Tone::Neutral,
                        step.type == Step::Type::NotReached ? Chip::Shape::Word : Chip::Shape::Pill};
        const QList items{chipItem(chip),
                          new QStandardItem(step.policy.empty() ? tr("No policy") : shown(step.policy)),
                          new QStandardItem(shown(step.words))};
        for (QStandardItem *item : items) {
            item->setData(!step.stands && item != items.first(), MutedRole);
            item->setToolTip(asToolTip(item->text()));
        }
        m_rows.appendRow(items);
    }
    scrollToTop();
    if (const auto first = std::ranges::find(steps, true, &Step::stands); first != steps.end())
        scrollTo(m_rows.index(int(first - steps.begin()), 0));
}

} // namespace tw::ui
