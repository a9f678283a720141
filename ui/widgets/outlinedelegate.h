#pragma once

#include "ui/widgets/celldelegate.h"

class QTreeView;

namespace tw::ui {

/// Besides these it reads CodeRole, MutedRole, HeadingRole, TrailingTextRole, and BadgesRole, which it draws
/// at the right.
enum OutlineRole {
    LeadRole = SwitchRole + 1, ///< A bold word before the text.
    LeadChipRole, ///< Chip, in place of that.
    MostLinesRole, ///< int: the text wraps to this many lines.
    TintRole, ///< Tone: the row is drawn as a card.
};

/// Draws the rows of a tree that has one column.
class OutlineDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    /// Also gives the tree the look that goes with it.
    static void install(QTreeView &tree, const char *objectName, const QString &accessibleName);

    /// For QTreeView::drawBranches. The style would fill the margin of a selected row, beside a rounded
    /// selection.
    static void drawBranch(QPainter &painter, const QRect &margin, const QTreeView &tree,
                           const QModelIndex &index);

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override;
    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override;

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    explicit OutlineDelegate(QTreeView &tree);
    /// The text's lines, in a row of this width.
    static QStringList linesOf(const QModelIndex &index, const QFont &font, int width);

    QTreeView &m_tree;
};

} // namespace tw::ui
