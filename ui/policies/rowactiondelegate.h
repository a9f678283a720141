#pragma once

#include "ui/widgets/celldelegate.h"

#include <QElapsedTimer>

namespace tw::ui {

/// Draws a row's actions as icons. A click selects the row, as any click does, and triggers the action.
class RowActionDelegate : public CellDelegate {
    Q_OBJECT

public:
    RowActionDelegate(QList<QAction *> actions, QObject *parent)
        : CellDelegate(parent)
        , m_actions(std::move(actions))
    {
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override;
    bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                   const QModelIndex &index) override;

protected:
    bool editorEvent(QEvent *event, QAbstractItemModel *model, const QStyleOptionViewItem &option,
                     const QModelIndex &index) override;

private:
    QRect slotOf(qsizetype action, const QRect &cell) const;
    QAction *actionAt(const QPoint &point, const QRect &cell) const;

    QList<QAction *> m_actions;
    QElapsedTimer m_sinceAction;
};

} // namespace tw::ui
