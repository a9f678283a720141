#pragma once

#include "ui/look/theme.h"

#include <QStandardItem>
#include <QStyledItemDelegate>

namespace tw::ui {

struct Chip {
    enum class Shape { Pill, Tag, Word };

    QString text;
    Tone tone = Tone::Neutral;
    Shape shape = Shape::Pill;
};

/// The first two tags and a count of the rest, or a word for none.
QList<Chip> tagChips(const Strings &tags, const QString &whenEmpty);

/// A model gives these besides DisplayRole, which keeps the words for copying and for screen readers.
enum CellRole {
    ChipsRole = Qt::UserRole, ///< QList<Chip>, drawn in place of the text.
    SecondLineRole, ///< Muted text below the first line.
    BadgesRole, ///< QList<Chip>, drawn at the start of the second line.
    TrailingTextRole, ///< Muted text at the right edge, such as a count.
    HeadingRole, ///< bool
    MutedRole, ///< bool
    CodeRole, ///< bool: the text is set in the code font.
    HighlightRole, ///< QStringList of words to mark.
    SwitchRole, ///< bool: CheckStateRole is drawn as a switch.
};

/// A row of cells, each with its whole text as a tooltip.
QList<QStandardItem *> textItems(const QStringList &texts);
/// A cell with a muted second line, and both as its tooltip.
QStandardItem *twoLineItem(const QString &first, const QString &second);
/// A cell that shows one chip.
QStandardItem *chipItem(const Chip &chip);

/// Draws every cell of the application's tables and lists.
class CellDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    using QStyledItemDelegate::QStyledItemDelegate;

    static constexpr int padding = 8;

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override;
    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override;

protected:
    bool editorEvent(QEvent *event, QAbstractItemModel *model, const QStyleOptionViewItem &option,
                     const QModelIndex &index) override;
    static void paintBackground(QPainter &painter, const QStyleOptionViewItem &option);
};

/// Draws the chip at the left of `area`, and returns its width.
int drawChip(QPainter &painter, const QRect &area, const Chip &chip, const QPalette &palette,
             const QFont &font);

} // namespace tw::ui
