#include "ui/policies/rowactiondelegate.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

namespace tw::ui {

QRect RowActionDelegate::slotOf(qsizetype action, const QRect &cell) const
{
    const int width = cell.width() / int(m_actions.size());
    return {cell.left() + int(action) * width, cell.top(), width, cell.height()};
}

QAction *RowActionDelegate::actionAt(const QPoint &point, const QRect &cell) const
{
    for (qsizetype i = 0; i < m_actions.size(); ++i) {
        if (slotOf(i, cell).contains(point))
            return m_actions[i];
    }
    return nullptr;
}

void RowActionDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option,
                              const QModelIndex &index) const
{
    paintBackground(*painter, option);
    if (index.data(HeadingRole).toBool())
        return;
    for (qsizetype i = 0; i < m_actions.size(); ++i) {
        QRect area(QPoint(), QSize(1, 1) * (option.fontMetrics.height() + 2));
        area.moveCenter(slotOf(i, option.rect).center());
        m_actions[i]->icon().paint(painter, area);
    }
}

bool RowActionDelegate::helpEvent(QHelpEvent *event, QAbstractItemView *view,
                                  const QStyleOptionViewItem &option, const QModelIndex &)
{
    const QAction *action = actionAt(event->pos(), option.rect);
    QToolTip::showText(event->globalPos(), action ? action->toolTip() : QString(), view);
    return true;
}

bool RowActionDelegate::editorEvent(QEvent *event, QAbstractItemModel *, const QStyleOptionViewItem &option,
                                    const QModelIndex &index)
{
    if (index.data(HeadingRole).toBool())
        return false;
    if (event->type() != QEvent::MouseButtonRelease)
        return event->type() == QEvent::MouseButtonDblClick;
    const auto *click = static_cast<QMouseEvent *>(event);
    QAction *action = click->button() == Qt::LeftButton ? actionAt(click->pos(), option.rect) : nullptr;
    // An action may shift the rows, so the second half of a double click could land on another one.
    if (action && m_sinceAction.isValid() && m_sinceAction.elapsed() < QApplication::doubleClickInterval())
        return true;
    if (action)
        m_sinceAction.start();
    // Queued, since the action may reset the model under the view's handler.
    if (action)
        QMetaObject::invokeMethod(action, &QAction::trigger, Qt::QueuedConnection);
    return action != nullptr;
}

} // namespace tw::ui
