#include "ui/policies/policytable.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QApplication>
#include <QDrag>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>

namespace tw::ui {

PolicyTable::PolicyTable(PolicyModel &model)
    : TableView("policyTable", tr("Policies"), &model, 2)
    , m_model(model)
{
    setColumnWidths({10, 34, 7, 44, 24, 9, 4, 9});
    scaleToFit({PolicyModel::Name, PolicyModel::Scope, PolicyModel::Route});
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setSelectionMode(ExtendedSelection);
    setDragDropMode(DragDrop);
    setDefaultDropAction(Qt::MoveAction);
    setDragDropOverwriteMode(false);
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setSortIndicator(PolicyModel::Priority, Qt::DescendingOrder);
    setSortingEnabled(true);

    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        m_selected.clear();
        for (const int row : selectedRows())
            m_selected.insert(keyOf(row));
        Q_EMIT selectedChanged();
    });
    connect(&model, &QAbstractItemModel::modelAboutToBeReset, this,
            [this] { m_column = std::max(0, currentIndex().column()); });
    connect(&model, &QAbstractItemModel::modelReset, this, &PolicyTable::restoreSelection);
    connect(this, &QTableView::clicked, this, [this](const QModelIndex &index) {
        if (index.column() != PolicyModel::Enabled && QApplication::keyboardModifiers() == Qt::NoModifier)
            foldOrUnfold(index.row());
    });
}

PolicyTable::Key PolicyTable::keyOf(int row) const
{
    const PolicyModel::Row &shown = m_model.rowAt(row);
    return {shown.heading ? PolicyId() : shown.policies.front()->id, shown.heading};
}

void PolicyTable::restoreSelection()
{
    // Qt takes time by the square of the number of ranges, so neighbours share one.
    QItemSelection selection;
    for (int row = 0; row < m_model.rowCount(); ++row) {
        if (!m_selected.contains(keyOf(row)))
            continue;
        const int first =
            !selection.isEmpty() && selection.last().bottom() == row - 1 ? selection.takeLast().top() : row;
        selection.select(m_model.index(first, 0), m_model.index(row, PolicyModel::ColumnCount - 1));
    }
    if (!selection.isEmpty()) {
        selectionModel()->setCurrentIndex(m_model.index(selection.first().top(), m_column),
                                          QItemSelectionModel::NoUpdate);
        selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    }
    Q_EMIT selectedChanged();
}

void PolicyTable::select(PolicyId id)
{
    if (const int row = m_model.rowOf(id); row >= 0) {
        selectionModel()->setCurrentIndex(m_model.index(row, 0),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        scrollTo(currentIndex());
    }
}

std::vector<StoredPolicy> PolicyTable::selectedPolicies() const
{
    std::set<const StoredPolicy *> inOrder;
    for (const int row : selectedRows())
        inOrder.insert(m_model.rowAt(row).policies.begin(), m_model.rowAt(row).policies.end());
    std::vector<StoredPolicy> policies;
    policies.reserve(inOrder.size());
    for (const StoredPolicy *stored : inOrder)
        policies.push_back(*stored);
    return policies;
}

const StoredPolicy *PolicyTable::onlySelected() const
{
    const std::vector<int> rows = selectedRows();
    return rows.size() == 1 && !m_model.rowAt(rows.front()).heading
               ? m_model.rowAt(rows.front()).policies.front()
               : nullptr;
}

bool PolicyTable::foldOrUnfold(int row)
{
    const std::optional<std::string> group =
        row < 0 || row >= m_model.rowCount() ? std::nullopt : m_model.rowAt(row).heading;
    if (group)
        m_model.setUnfolded(*group, !m_model.isUnfolded(*group));
    return group.has_value();
}

void PolicyTable::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Space && event->modifiers() == Qt::NoModifier && currentIndex().isValid()) {
        const QModelIndex cell = currentIndex().siblingAtColumn(PolicyModel::Enabled);
        m_model.setData(cell, cell.data(Qt::CheckStateRole) == Qt::Checked ? Qt::Unchecked : Qt::Checked,
                        Qt::CheckStateRole);
    } else if ((event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
               || !foldOrUnfold(currentIndex().row())) {
        TableView::keyPressEvent(event);
    }
}

/// Qt would drag a picture of the rows, which hides the place where they land.
void PolicyTable::startDrag(Qt::DropActions)
{
    const StoredPolicy *only = onlySelected();
    const Chip chip{only ? shown(shortened(only->rule.name, 50))
                         : tr("%1 policies").arg(selectedRows().size()),
                    Tone::Accent};
    QPixmap picture(QSize(width() / 2, fontMetrics().height() * 2) * devicePixelRatio());
    picture.setDevicePixelRatio(devicePixelRatio());
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    const int drawn =
        drawChip(painter, QRect(QPoint(), picture.deviceIndependentSize().toSize()), chip, palette(), font());
    painter.end();
    auto *drag = new QDrag(this);
    drag->setMimeData(m_model.mimeData({}));
    drag->setPixmap(picture.copy(0, 0, int(drawn * devicePixelRatio()), picture.height()));
    drag->setHotSpot({-12, -8});
    drag->exec(Qt::MoveAction);
}

} // namespace tw::ui
