#include "ui/widgets/outlinedelegate.h"

#include "ui/look/flatstyle.h"

#include <QHeaderView>
#include <QPainter>
#include <QResizeEvent>
#include <QTextLayout>
#include <QTreeView>

namespace tw::ui {
namespace {

constexpr int outlineGap = 8;

QFont leadFont(const QFont &font)
{
    return scaledFont(font, 1, QFont::DemiBold);
}

QFont textFont(const QModelIndex &index, const QFont &font)
{
    return index.data(CodeRole).toBool()      ? codeFont(font)
           : index.data(HeadingRole).toBool() ? leadFont(font)
                                              : font;
}

int chipWidth(const QString &text, const QFont &font)
{
    return QFontMetrics(scaledFont(font, 0.9, QFont::DemiBold)).horizontalAdvance(text) + 18;
}

/// Leads of the usual lengths line up.
int leadWidth(const QModelIndex &index, const QFont &font)
{
    if (const QVariant chip = index.data(LeadChipRole); chip.isValid())
        return chipWidth(chip.value<Chip>().text, font) + outlineGap;
    const QFontMetrics metrics(leadFont(font));
    const QString lead = index.data(LeadRole).toString();
    const int digit = metrics.horizontalAdvance(u'0');
    return lead.isEmpty()
               ? 0
               : std::clamp(metrics.horizontalAdvance(lead) + 1, 7 * digit, 22 * digit) + outlineGap;
}

int trailWidth(const QModelIndex &index, const QFont &font)
{
    const QString trailing = index.data(TrailingTextRole).toString();
    int width = trailing.isEmpty() ? 0 : QFontMetrics(font).horizontalAdvance(trailing) + outlineGap;
    for (const Chip &badge : index.data(BadgesRole).value<QList<Chip>>())
        width += chipWidth(badge.text, font) + 4;
    return width;
}

int verticalInset(const QModelIndex &index)
{
    return index.data(TintRole).isValid() ? 9 : 5;
}

} // namespace

OutlineDelegate::OutlineDelegate(QTreeView &tree)
    : QStyledItemDelegate(&tree)
    , m_tree(tree)
{
}

void OutlineDelegate::install(QTreeView &tree, const char *objectName, const QString &accessibleName)
{
    auto *delegate = new OutlineDelegate(tree);
    tree.setObjectName(objectName);
    tree.setAccessibleName(accessibleName);
    tree.setItemDelegate(delegate);
    tree.setHeaderHidden(true);
    tree.setFrameShape(QFrame::NoFrame);
    tree.setIndentation(tree.fontMetrics().height());
    tree.setEditTriggers(QAbstractItemView::NoEditTriggers);
    tree.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    tree.viewport()->installEventFilter(delegate);
}

void OutlineDelegate::drawBranch(QPainter &painter, const QRect &margin, const QTreeView &tree,
                                 const QModelIndex &index)
{
    painter.fillRect(margin, tree.palette().base());
    if (!tree.model()->hasChildren(index))
        return;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(ink(Tone::Neutral, tree.palette()), 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.translate(margin.right() - tree.indentation() / 2.0 + 1,
                      margin.top() + verticalInset(index) + tree.fontMetrics().lineSpacing() / 2.0);
    painter.rotate(tree.isExpanded(index) ? 90 : 0);
    painter.drawPolyline(QPolygonF({{-2, -4}, {2, 0}, {-2, 4}}));
    painter.restore();
}

/// A tree keeps its rows' heights, which here depend on its width.
bool OutlineDelegate::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::Resize) {
        const auto *resize = static_cast<QResizeEvent *>(event);
        if (resize->size().width() != resize->oldSize().width())
            QMetaObject::invokeMethod(&m_tree, &QTreeView::doItemsLayout, Qt::QueuedConnection);
    }
    return false;
}

QStringList OutlineDelegate::linesOf(const QModelIndex &index, const QFont &font, int width)
{
    const int room = std::max(40, width - 2 * outlineGap - leadWidth(index, font) - trailWidth(index, font));
    const QString text = index.data().toString();
    QTextLayout layout(text, textFont(index, font));
    QTextOption wrapping;
    wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(wrapping);
    layout.beginLayout();
    QStringList lines;
    int done = 0;
    while (lines.size() + 1 < index.data(MostLinesRole).toInt() && done < text.size()) {
        QTextLine line = layout.createLine();
        line.setLineWidth(room);
        lines.append(text.mid(std::exchange(done, done + line.textLength()), line.textLength()));
    }
    layout.endLayout();
    if (done < text.size() || lines.isEmpty())
        lines.append(QFontMetrics(layout.font()).elidedText(text.mid(done, 400), Qt::ElideRight, room));
    return lines;
}

QSize OutlineDelegate::sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    int width = m_tree.viewport()->width();
    for (QModelIndex level = index; level.isValid(); level = level.parent())
        width -= m_tree.indentation();
    const qsizetype lines =
        index.data(MostLinesRole).toInt() > 1 ? linesOf(index, option.font, width).size() : 1;
    return {outlineGap, int(lines) * option.fontMetrics.lineSpacing() + 2 * verticalInset(index)};
}

void OutlineDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option,
                            const QModelIndex &index) const
{
    painter->save();
    const QPalette &palette = option.palette;
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    const QVariant tone = index.data(TintRole);
    painter->fillRect(option.rect, palette.base());
    if (isSelected || tone.isValid())
        drawRounded(*painter, option.rect.adjusted(0, tone.isValid() ? 3 : 0, 0, tone.isValid() ? -3 : 0),
                    isSelected ? selectionFill(palette) : tint(tone.value<Tone>(), palette),
                    isSelected && (m_tree.hasFocus() || tone.isValid()) ? solid(Tone::Accent, palette)
                                                                        : QColor());

    const QRect first(option.rect.left() + outlineGap, option.rect.top() + verticalInset(index),
                      option.rect.width() - 2 * outlineGap, option.fontMetrics.lineSpacing());
    const int lead = leadWidth(index, option.font);
    if (const QVariant chip = index.data(LeadChipRole); chip.isValid())
        drawChip(*painter, first, chip.value<Chip>(), palette, option.font);
    painter->setFont(leadFont(option.font));
    painter->setPen(tone.isValid() ? ink(tone.value<Tone>(), palette) : palette.color(QPalette::Text));
    painter->drawText(first, Qt::AlignVCenter,
                      painter->fontMetrics().elidedText(index.data(LeadRole).toString(), Qt::ElideMiddle,
                                                        lead - outlineGap));

    QRect badges = first;
    badges.setLeft(first.right() - trailWidth(index, option.font) + 4);
    for (const Chip &badge : index.data(BadgesRole).value<QList<Chip>>())
        badges.setLeft(badges.left()
                       + drawChip(*painter, badges.adjusted(0, 0, outlineGap, 0), badge, palette, option.font)
                       + 4);
    painter->setFont(option.font);
    painter->setPen(ink(Tone::Neutral, palette));
    painter->drawText(first, Qt::AlignRight | Qt::AlignVCenter, index.data(TrailingTextRole).toString());

    painter->setFont(textFont(index, option.font));
    painter->setPen(index.data(MutedRole).toBool() ? ink(Tone::Neutral, palette)
                                                   : palette.color(QPalette::Text));
    QRect line = first.adjusted(lead, 0, 0, 0);
    for (const QString &text : linesOf(index, option.font, option.rect.width())) {
        painter->drawText(line, Qt::AlignVCenter | Qt::TextSingleLine, text);
        line.translate(0, line.height());
    }
    painter->restore();
}

} // namespace tw::ui
