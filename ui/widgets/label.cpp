#include "ui/widgets/label.h"

#include "ui/look/plaintext.h"

#include <QEvent>
#include <QPainter>

namespace tw::ui {

Label::Label(const QString &text, std::optional<Tone> tone)
    : m_tone(tone)
{
    setTextFormat(Qt::PlainText);
    setText(text);
}

Label *Label::heading(const QString &text, qreal scale)
{
    auto *label = new Label(text);
    label->setFont(scaledFont(label->font(), scale, QFont::DemiBold));
    return label;
}

Label *Label::note(const QString &text)
{
    auto *label = new Label(text, Tone::Neutral);
    label->setWordWrap(true);
    return label;
}

void Label::setTone(std::optional<Tone> tone)
{
    m_tone = tone;
    update();
}

void Label::setElided()
{
    m_elided = true;
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void Label::showText(const QString &text)
{
    setText(text);
    setVisible(!text.isEmpty());
}

bool Label::event(QEvent *event)
{
    if (event->type() == QEvent::ToolTip && m_elided)
        setToolTip(fontMetrics().horizontalAdvance(text()) > width() ? asToolTip(text()) : QString());
    return QLabel::event(event);
}

/// The colour is looked up here rather than set in the palette, so it follows a change of theme.
void Label::paintEvent(QPaintEvent *event)
{
    if (!m_tone && !m_elided)
        return QLabel::paintEvent(event);
    QPainter painter(this);
    painter.setPen(m_tone && isEnabled() ? ink(*m_tone, palette()) : palette().color(QPalette::WindowText));
    const QRect area = contentsRect();
    painter.drawText(area, int(alignment()) | (wordWrap() ? Qt::TextWordWrap : 0),
                     m_elided ? fontMetrics().elidedText(text(), Qt::ElideRight, area.width()) : text());
}

IconLabel::IconLabel(QIcon picture, qreal lines)
    : m_icon(std::move(picture))
{
    setFixedSize(QSize(1, 1) * qRound(fontMetrics().height() * lines));
}

void IconLabel::setIcon(QIcon picture)
{
    m_icon = std::move(picture);
    update();
}

void IconLabel::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    m_icon.paint(&painter, rect());
}

} // namespace tw::ui
