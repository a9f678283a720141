#include "ui/look/flatstyle.h"

#include "ui/look/theme.h"

#include <QPainter>
#include <QStyleOption>
#include <QWidget>

namespace tw::ui {
namespace {

bool isPrimary(const QStyleOption *option, const QWidget *widget)
{
    return widget && widget->property(FlatStyle::primaryProperty).toBool()
           && option->state.testFlag(QStyle::State_Enabled);
}

bool hasKeyboardFocus(const QStyleOption *option)
{
    return option->state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

void drawButton(const QStyleOption *option, QPainter *painter, bool primary, bool flat)
{
    const QPalette &palette = option->palette;
    const bool on = option->state.testFlag(QStyle::State_On);
    const bool hovered = option->state.testFlags(QStyle::State_MouseOver | QStyle::State_Enabled);
    QColor fill = primary ? palette.color(QPalette::Highlight)
                  : on    ? selectionFill(palette)
                          : palette.color(flat ? QPalette::Window : QPalette::Button);
    fill = blend(fill, palette.color(QPalette::Text),
                 option->state.testFlag(QStyle::State_Sunken) ? 0.14F
                 : hovered                                    ? 0.06F
                                                              : 0);
    const QColor border = hasKeyboardFocus(option)
                              ? (primary ? palette.color(QPalette::Text) : ink(Tone::Accent, palette))
                          : primary || flat ? QColor()
                                            : controlBorder(palette);
    drawRounded(*painter, option->rect, flat && !on && !hovered ? QColor() : fill, border);
}

void drawScrollBar(const QStyle &style, const QStyleOptionComplex *option, QPainter *painter,
                   const QWidget *widget)
{
    painter->fillRect(option->rect, option->palette.color(QPalette::Base));
    const QRect handle =
        style.subControlRect(QStyle::CC_ScrollBar, option, QStyle::SC_ScrollBarSlider, widget);
    const float strength =
        option->state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_Sunken) ? 0.45F : 0.25F;
    drawRounded(*painter, handle.adjusted(3, 3, -3, -3),
                blend(option->palette.color(QPalette::Base), option->palette.color(QPalette::Text), strength),
                {}, 3);
}

} // namespace

void drawRounded(QPainter &painter, const QRectF &rect, const QColor &fill, const QColor &border,
                 qreal radius)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border.isValid() ? QPen(border) : Qt::NoPen);
    painter.setBrush(fill.isValid() ? QBrush(fill) : Qt::NoBrush);
    painter.drawRoundedRect(border.isValid() ? rect.adjusted(0.5, 0.5, -0.5, -0.5) : rect, radius, radius);
    painter.restore();
}

int controlHeight(const QFontMetrics &metrics)
{
    return metrics.height() + 14;
}

FlatStyle::FlatStyle()
    : QProxyStyle(QStringLiteral("Fusion"))
{
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                              const QWidget *widget) const
{
    const QPalette &palette = option->palette;
    const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
    const auto *button = qstyleoption_cast<const QStyleOptionButton *>(option);
    if (element == PE_PanelButtonCommand) {
        drawButton(option, painter, isPrimary(option, widget),
                   button && button->features.testFlag(QStyleOptionButton::Flat));
    } else if (element == PE_PanelButtonTool) {
        drawButton(option, painter, false, option->state.testFlag(State_AutoRaise));
    } else if (frame
               && (element == PE_PanelLineEdit
                   || (element == PE_Frame && widget && widget->inherits("QPlainTextEdit")))) {
        if (frame->lineWidth > 0)
            drawRounded(*painter, option->rect, palette.color(QPalette::Base),
                        option->state.testFlag(State_HasFocus) ? solid(Tone::Accent, palette)
                                                               : controlBorder(palette));
    } else if (const auto *header = qstyleoption_cast<const QStyleOptionHeader *>(option);
               header && element == PE_IndicatorHeaderArrow) {
        // Qt's SortUp stands for descending order.
        const QRect area(option->rect.left(), widget->rect().center().y() - 5, 12, 12);
        icon(header->sortIndicator == QStyleOptionHeader::SortUp ? "down" : "up").paint(painter, area);
    } else if (element == PE_Frame) {
        drawRounded(*painter, option->rect, {},
                    hasKeyboardFocus(option) ? solid(Tone::Accent, palette) : hairline(palette), 0);
    } else if (element == PE_IndicatorItemViewItemDrop && widget) {
        // Whole rows are moved, so the line runs across the table.
        if (option->rect.width() > 0)
            painter->fillRect(0, option->rect.top() - 1, widget->width(), 3, solid(Tone::Accent, palette));
    } else if (element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck) {
        const bool on = option->state.testFlag(State_On);
        const QRectF box = option->rect;
        drawRounded(*painter, box, palette.color(on ? QPalette::Highlight : QPalette::Base),
                    on ? QColor() : blend(hairline(palette), ink(Tone::Neutral, palette), 0.6F), 3);
        if (on) {
            const auto at = [&](qreal x, qreal y) {
                return box.topLeft() + QPointF(x * box.width(), y * box.height());
            };
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(QPen(palette.color(QPalette::HighlightedText), 1.8, Qt::SolidLine, Qt::RoundCap,
                                 Qt::RoundJoin));
            painter->drawPolyline(QPolygonF{at(0.25, 0.52), at(0.43, 0.7), at(0.76, 0.32)});
            painter->restore();
        }
    } else if (element != PE_FrameFocusRect || !widget || !widget->inherits("QPushButton")) {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                            const QWidget *widget) const
{
    if (element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
        painter->fillRect(option->rect, option->palette.color(QPalette::Base));
        if (element == CE_HeaderSection || option->state.testFlag(State_Horizontal))
            painter->fillRect(option->rect.adjusted(0, option->rect.height() - 1, 0, 0),
                              hairline(option->palette));
    } else if (const auto *header = qstyleoption_cast<const QStyleOptionHeader *>(option);
               header && element == CE_HeaderLabel) {
        painter->save();
        painter->setFont(scaledFont(painter->font(), 0.92, QFont::DemiBold));
        painter->setPen(ink(Tone::Neutral, option->palette));
        painter->drawText(
            option->rect, int(header->textAlignment),
            painter->fontMetrics().elidedText(header->text, Qt::ElideRight, option->rect.width() + 1));
        painter->restore();
    } else if (const auto *button = qstyleoption_cast<const QStyleOptionButton *>(option);
               button && element == CE_PushButtonLabel) {
        QStyleOptionButton label = *button;
        if (isPrimary(option, widget))
            label.palette.setColor(QPalette::ButtonText, option->palette.color(QPalette::HighlightedText));
        if (!label.icon.isNull() && !label.text.isEmpty())
            label.text.prepend(u' ');
        QProxyStyle::drawControl(element, &label, painter, widget);
    } else if (element == CE_MenuBarEmptyArea || element == CE_MenuBarItem) {
        painter->fillRect(option->rect, option->palette.base());
        if (element == CE_MenuBarItem && option->state.testFlag(State_Selected))
            drawRounded(*painter, option->rect.adjusted(0, 1, 0, -2), selectionFill(option->palette), {}, 4);
        painter->fillRect(option->rect.adjusted(0, option->rect.height() - 1, 0, 0),
                          hairline(option->palette));
        if (const auto *item = qstyleoption_cast<const QStyleOptionMenuItem *>(option))
            drawItemText(painter, item->rect, Qt::AlignCenter | Qt::TextHideMnemonic, item->palette, true,
                         item->text, QPalette::WindowText);
    } else if (element != CE_Splitter) {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex *option,
                                   QPainter *painter, const QWidget *widget) const
{
    if (control == CC_ScrollBar)
        drawScrollBar(*this, option, painter, widget);
    else
        QProxyStyle::drawComplexControl(control, option, painter, widget);
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &size,
                                  const QWidget *widget) const
{
    QSize wanted = QProxyStyle::sizeFromContents(type, option, size, widget);
    if (type == CT_PushButton)
        wanted.setWidth(std::max(wanted.width(), size.width() + 30));
    if (type == CT_PushButton || type == CT_LineEdit || type == CT_ComboBox || type == CT_HeaderSection)
        wanted.setHeight(controlHeight(option->fontMetrics));
    if (type == CT_MenuBarItem)
        wanted += QSize(2, 6);
    if (type == CT_ToolButton)
        wanted = wanted.expandedTo(QSize(1, 1) * controlHeight(option->fontMetrics));
    return wanted;
}

QRect FlatStyle::subElementRect(SubElement element, const QStyleOption *option, const QWidget *widget) const
{
    const QRect rect = QProxyStyle::subElementRect(element, option, widget);
    const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
    return element == SE_LineEditContents && frame && frame->lineWidth > 0 ? rect.adjusted(4, 0, -4, 0)
                                                                           : rect;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const
{
    switch (metric) {
    case PM_ScrollBarExtent:
        return 12;
    case PM_SplitterWidth:
    case PM_LayoutHorizontalSpacing:
    case PM_LayoutVerticalSpacing:
    case PM_HeaderMargin:
        return 8;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                         QStyleHintReturn *data) const
{
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_UnderlineShortcut
        || hint == SH_EtchDisabledText)
        return 0;
    return QProxyStyle::styleHint(hint, option, widget, data);
}

} // namespace tw::ui
