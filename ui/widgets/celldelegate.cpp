#include "ui/widgets/celldelegate.h"

#include "ui/look/flatstyle.h"
#include "ui/look/plaintext.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QTableView>

#include <span>

namespace tw::ui {
namespace {

void drawMarkedText(QPainter &painter, const QRect &area, int alignment, QString text,
                    const QStringList &marks, const QPalette &palette)
{
    const QFontMetrics metrics = painter.fontMetrics();
    const int room = area.width() / std::max(1, metrics.averageCharWidth());
    // A match beyond the cell's edge is brought into view.
    qsizetype first = text.size();
    for (const QString &mark : marks) {
        if (const qsizetype at = text.indexOf(mark, 0, Qt::CaseInsensitive); at >= 0)
            first = std::min(first, at);
    }
    if (first < text.size() && first > room / 2 && text.size() > room)
        text = u'…' + text.mid(std::min(first - room / 4, text.size() - room + 2));
    text = metrics.elidedText(text.left(3 * room + 8), Qt::ElideRight, area.width());

    for (const QString &mark : marks) {
        for (qsizetype at = 0; (at = text.indexOf(mark, at, Qt::CaseInsensitive)) >= 0; at += mark.size()) {
            const int left = metrics.horizontalAdvance(text, int(at));
            const int width = metrics.horizontalAdvance(text, int(at + mark.size())) - left;
            drawRounded(painter,
                        QRectF(area.left() + left, area.top() + (area.height() - metrics.height()) / 2.0,
                               width, metrics.height()),
                        matchFill(palette), {}, 2);
        }
    }
    painter.drawText(area, alignment | Qt::TextSingleLine, text);
}

void drawSwitch(QPainter &painter, const QRect &area, bool on, const QPalette &palette)
{
    const qreal height = painter.fontMetrics().height() + 1;
    const QRectF track(area.left(), area.top() + (area.height() - height) / 2, height * 1.8, height);
    drawRounded(painter, track, on ? palette.color(QPalette::Highlight) : solid(Tone::Neutral, palette), {},
                height / 2);
    const QRectF knob(on ? track.right() - height : track.left(), track.top(), height, height);
    drawRounded(painter, knob.adjusted(2, 2, -2, -2), palette.color(QPalette::HighlightedText), {},
                height / 2 - 2);
}

void drawCheckBox(QPainter &painter, QRect &area, bool on, QStyleOptionViewItem option)
{
    const int side = painter.fontMetrics().height();
    option.rect = QRect(area.left(), area.top() + (area.height() - side) / 2, side, side);
    option.state.setFlag(QStyle::State_On, on);
    QApplication::style()->drawPrimitive(QStyle::PE_IndicatorItemViewItemCheck, &option, &painter);
    area.setLeft(option.rect.right() + CellDelegate::padding);
}

} // namespace

QList<QStandardItem *> textItems(const QStringList &texts)
{
    QList<QStandardItem *> items;
    for (const QString &text : texts)
        items.emplace_back(new QStandardItem(text))->setToolTip(asToolTip(text));
    return items;
}

QStandardItem *twoLineItem(const QString &first, const QString &second)
{
    auto *item = new QStandardItem(first);
    item->setData(second, SecondLineRole);
    item->setToolTip(asToolTip((first + u'\n' + second).trimmed()));
    return item;
}

QStandardItem *chipItem(const Chip &chip)
{
    auto *item = new QStandardItem(chip.text);
    item->setData(QVariant::fromValue(QList<Chip>{chip}), ChipsRole);
    return item;
}

QList<Chip> tagChips(const Strings &tags, const QString &whenEmpty)
{
    if (tags.empty())
        return {{whenEmpty, Tone::Neutral, Chip::Shape::Word}};
    QList<Chip> chips;
    for (const std::string &tag : std::span(tags).first(std::min<std::size_t>(tags.size(), 2)))
        chips.append({shown(shortened(tag, 18)), Tone::Neutral, Chip::Shape::Tag});
    if (tags.size() > 2)
        chips.append({u'+' + QString::number(tags.size() - 2), Tone::Neutral, Chip::Shape::Word});
    return chips;
}

int drawChip(QPainter &painter, const QRect &area, const Chip &chip, const QPalette &palette,
             const QFont &font)
{
    const bool isPill = chip.shape == Chip::Shape::Pill;
    painter.setFont(scaledFont(font, isPill ? 0.9 : 0.96, isPill ? QFont::DemiBold : QFont::Normal));
    const QFontMetrics metrics = painter.fontMetrics();
    const int inset = chip.shape == Chip::Shape::Word ? 1 : isPill ? 8 : 6;
    const QString text = metrics.elidedText(chip.text, Qt::ElideRight, area.width() - 2 * inset);
    const int height = metrics.height() + 5;
    const QRect shape(area.left(), area.top() + (area.height() - height) / 2,
                      metrics.horizontalAdvance(text) + 2 * inset, height);
    if (text.isEmpty())
        return area.width();
    if (chip.shape != Chip::Shape::Word)
        drawRounded(painter, shape, tint(chip.tone, palette), {}, isPill ? height / 2.0 : 4);
    painter.setPen(chip.shape == Chip::Shape::Tag && chip.tone == Tone::Neutral
                       ? palette.color(QPalette::Text)
                       : ink(chip.tone, palette));
    painter.drawText(shape, Qt::AlignCenter, text);
    return shape.width();
}

void CellDelegate::paintBackground(QPainter &painter, const QStyleOptionViewItem &option)
{
    const QPalette &palette = option.palette;
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    painter.fillRect(option.rect, selected ? selectionFill(palette) : palette.color(QPalette::Base));
    if (qobject_cast<const QTableView *>(option.widget))
        painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0),
                         blend(palette.color(QPalette::Base), hairline(palette), 0.55F));
    if (option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange))
        drawRounded(painter, option.rect, {}, solid(Tone::Accent, palette), 3);
}

void CellDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option,
                         const QModelIndex &index) const
{
    painter->save();
    const auto restore = qScopeGuard([painter] { painter->restore(); });
    paintBackground(*painter, option);
    painter->setFont(option.font);
    QRect area = option.rect.adjusted(padding, 0, -padding, -1);
    const QPalette &palette = option.palette;

    if (const QVariant check = index.data(Qt::CheckStateRole); check.isValid()) {
        if (index.data(SwitchRole).toBool())
            return drawSwitch(*painter, area, check.toInt() == Qt::Checked, palette);
        drawCheckBox(*painter, area, check.toInt() == Qt::Checked, option);
    }
    const bool muted = index.data(MutedRole).toBool();
    const int alignment =
        Qt::AlignVCenter | (index.data(Qt::TextAlignmentRole).toInt() & Qt::AlignHorizontal_Mask);
    const QStringList marks = index.data(HighlightRole).toStringList();
    const auto badges = index.data(BadgesRole).value<QList<Chip>>();
    if (const QString second = index.data(SecondLineRole).toString();
        !second.isEmpty() || !badges.isEmpty()) {
        const int line = option.fontMetrics.height() + 1;
        area = QRect(area.left(), area.center().y() - line + 1, area.width(), line);
        QRect below = area.translated(0, line);
        for (const Chip &badge : badges)
            below.setLeft(
                below.left()
                + drawChip(*painter, below.translated(0, 2), badge, palette, scaledFont(option.font, 0.88))
                + 4);
        painter->setFont(scaledFont(option.font, 0.92));
        painter->setPen(ink(Tone::Neutral, palette));
        drawMarkedText(*painter, below, alignment, second, marks, palette);
    }
    if (const auto chips = index.data(ChipsRole).value<QList<Chip>>(); !chips.isEmpty()) {
        // A chip is higher than a line of text.
        area.translate(0, index.data(SecondLineRole).toString().isEmpty() ? 0 : -2);
        painter->setOpacity(muted ? 0.6 : 1);
        for (const Chip &chip : chips)
            area.setLeft(area.left() + drawChip(*painter, area, chip, palette, option.font) + 4);
        return;
    }
    if (const QString trailing = index.data(TrailingTextRole).toString(); !trailing.isEmpty()) {
        painter->setPen(ink(Tone::Neutral, palette));
        painter->drawText(area, Qt::AlignRight | Qt::AlignVCenter, trailing);
        area.setRight(area.right() - option.fontMetrics.horizontalAdvance(trailing) - padding);
    }
    painter->setFont(index.data(CodeRole).toBool()      ? codeFont(option.font)
                     : index.data(HeadingRole).toBool() ? scaledFont(option.font, 0.92, QFont::DemiBold)
                                                        : option.font);
    painter->setPen(muted ? ink(Tone::Neutral, palette) : palette.color(QPalette::Text));
    drawMarkedText(*painter, area, alignment, index.data().toString(), marks, palette);
}

/// Only lists ask; their rows are as wide as the list, and text that is longer is elided.
QSize CellDelegate::sizeHint(const QStyleOptionViewItem &option, const QModelIndex &) const
{
    return {2 * padding, option.fontMetrics.height() + 8};
}

/// A click anywhere in a checkable cell toggles it, as does Space.
bool CellDelegate::editorEvent(QEvent *event, QAbstractItemModel *model, const QStyleOptionViewItem &,
                               const QModelIndex &index)
{
    if (!index.flags().testFlag(Qt::ItemIsUserCheckable))
        return false;
    const bool clicked = event->type() == QEvent::MouseButtonRelease
                         && static_cast<QMouseEvent *>(event)->button() == Qt::LeftButton;
    const bool spaced =
        event->type() == QEvent::KeyPress && static_cast<QKeyEvent *>(event)->key() == Qt::Key_Space;
    if (clicked || spaced)
        model->setData(index,
                       index.data(Qt::CheckStateRole).toInt() == Qt::Checked ? Qt::Unchecked : Qt::Checked,
                       Qt::CheckStateRole);
    return clicked || spaced || event->type() == QEvent::MouseButtonDblClick;
}

} // namespace tw::ui
