#include "ui/widgets/tableview.h"

#include "ui/widgets/celldelegate.h"

#include <QHeaderView>
#include <QKeyEvent>

#include <set>

namespace tw::ui {

TableView::TableView(const char *objectName, const QString &accessibleName, QAbstractItemModel *model,
                     int linesPerRow)
{
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setModel(model);
    setItemDelegate(new CellDelegate(this));
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setEditTriggers(NoEditTriggers);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setMinimumSectionSize(fontMetrics().height() * 2);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(linesPerRow * (fontMetrics().height() + 3) + 10);
}

void TableView::setColumnWidths(const std::vector<int> &widths)
{
    for (int section = 0; section < std::ssize(widths); ++section) {
        horizontalHeader()->setSectionResizeMode(section, widths[section] == 0 ? QHeaderView::Stretch
                                                                               : QHeaderView::Interactive);
        if (widths[section] > 0)
            setColumnWidth(section, fontMetrics().horizontalAdvance(QString(widths[section], u'0'))
                                        + 2 * CellDelegate::padding);
    }
}

void TableView::scaleToFit(const std::vector<int> &sections)
{
    for (const int section : sections)
        m_shares.emplace_back(section, columnWidth(section));
}

/// Without a selection, Qt would step past the current row, and so could never select an only one.
void TableView::keyPressEvent(QKeyEvent *event)
{
    const bool isStep = event->key() == Qt::Key_Down || event->key() == Qt::Key_Up;
    if (isStep && selectedRow() < 0 && selectionMode() != NoSelection && model()->rowCount() > 0)
        setCurrentIndex(model()->index(std::max(0, currentIndex().row()), 0));
    else
        QTableView::keyPressEvent(event);
}

void TableView::resizeEvent(QResizeEvent *event)
{
    int room = viewport()->width() - horizontalHeader()->length();
    int weights = 0;
    for (const auto &[section, weight] : m_shares) {
        room += columnWidth(section);
        weights += weight;
    }
    for (const auto &[section, weight] : m_shares)
        setColumnWidth(section, room * weight / weights);
    QTableView::resizeEvent(event);
}

std::vector<int> TableView::selectedRows() const
{
    std::set<int> rows;
    for (const QItemSelectionRange &range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            rows.insert(row);
    }
    return {rows.begin(), rows.end()};
}

int TableView::selectedRow() const
{
    const QItemSelection selection = selectionModel()->selection();
    return selection.isEmpty() ? -1 : selection.first().top();
}

} // namespace tw::ui
