#include "ui/sessions/timeline.h"

#include "ui/look/flatstyle.h"
#include "ui/look/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

using namespace std::chrono_literals;

namespace tw::ui {

Timeline::Timeline()
{
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    setAccessibleDescription(tr("Left and Right step through denials, errors and findings"));
    setFocusPolicy(Qt::TabFocus);
    setFixedHeight(controlHeight(fontMetrics()) + 4);
}

Timeline::Shape Timeline::shapeOf(const StoryStep &step)
{
    if (step.severity > Severity::Low)
        return step.severity == Severity::High ? Shape::HighFinding : Shape::MediumFinding;
    if (step.standsOut())
        return step.status == Status::Denied ? Shape::Denial : Shape::Error;
    return step.kind == Kind::Prompt ? Shape::Prompt : Shape::Call;
}

void Timeline::showStory(const Story &story)
{
    m_marks.clear();
    for (int i = 0; i < std::ssize(story.steps); ++i) {
        if (const StoryStep &step = story.steps[i]; step.type == StoryStep::Type::Row)
            m_marks.push_back({i, 0, shapeOf(step), step.time});
    }
    std::ranges::stable_sort(m_marks, {}, &Mark::time);
    for (std::size_t i = 1; i < m_marks.size(); ++i) {
        const Milliseconds pause =
            std::clamp<Milliseconds>(m_marks[i].time - m_marks[i - 1].time, 500ms, 30s);
        m_marks[i].place = m_marks[i - 1].place + double(pause.count());
    }
    const double length = m_marks.empty() ? 0 : m_marks.back().place;
    for (Mark &mark : m_marks)
        mark.place = length > 0 ? mark.place / length : 0.5;
    std::ranges::stable_sort(m_marks, {}, &Mark::shape);
    update();
}

void Timeline::setCurrent(int step)
{
    m_current = step;
    update();
}

double Timeline::xOf(const Mark &mark) const
{
    constexpr int margin = 14;
    return margin + std::round(mark.place * (width() - 2 * margin));
}

/// What stands out is easier to hit than a plain call.
const Timeline::Mark *Timeline::markNear(double x) const
{
    const auto nearest = std::ranges::min_element(m_marks, {}, [&](const Mark &mark) {
        return std::abs(xOf(mark) - x) - (mark.shape == Shape::Call ? 0 : 6);
    });
    return nearest == m_marks.end() ? nullptr : &*nearest;
}

void Timeline::draw(QPainter &painter, Shape shape, double x) const
{
    constexpr std::array tones{Tone::Neutral, Tone::Accent,  Tone::Warning,
                               Tone::Bad,     Tone::Warning, Tone::Bad};
    const QColor colour = solid(tones.at(std::size_t(shape)), palette());
    const double y = height() / 2.0;
    painter.setPen(QPen(palette().base(), 1));
    painter.setBrush(colour);
    if (shape == Shape::Call)
        painter.fillRect(QRectF(x, y - 4, 1, 8), colour);
    else if (shape == Shape::Prompt)
        painter.fillRect(QRectF(x - 1, y - 10, 3, 20), colour);
    else if (shape == Shape::Error)
        painter.drawEllipse(QPointF(x, y), 5, 5);
    else if (shape == Shape::Denial)
        painter.drawRect(QRectF(x - 5, y - 5, 10, 10));
    else
        painter.drawPolygon(QPolygonF({{x, y - 9}, {x + 8, y + 6}, {x - 8, y + 6}}));
}

void Timeline::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    drawRounded(painter, rect(), palette().color(QPalette::Base),
                hasFocus() ? solid(Tone::Accent, palette()) : hairline(palette()));
    painter.setRenderHint(QPainter::Antialiasing);
    if (const auto current = std::ranges::find(m_marks, m_current, &Mark::step); current != m_marks.end())
        drawRounded(painter, QRectF(xOf(*current) - 11, 3, 22, height() - 6), selectionFill(palette()),
                    solid(Tone::Accent, palette()), 4);
    std::pair<Shape, double> last{Shape::Call, -1};
    for (const Mark &mark : m_marks) {
        if (const std::pair next(mark.shape, xOf(mark)); std::exchange(last, next) != next)
            draw(painter, mark.shape, next.second);
    }
}

bool Timeline::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const QStringList names{tr("Call"),   tr("Prompt"),         tr("Error"),
                            tr("Denied"), tr("Medium finding"), tr("High finding")};
    if (const Mark *mark = markNear(help->x()))
        QToolTip::showText(help->globalPos(), names.at(int(mark->shape)), this);
    return true;
}

void Timeline::mousePressEvent(QMouseEvent *event)
{
    if (const Mark *mark = markNear(event->position().x()))
        Q_EMIT stepChosen(mark->step);
}

void Timeline::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        Q_EMIT stepRequested(event->key() == Qt::Key_Right ? 1 : -1);
    else
        QWidget::keyPressEvent(event);
}

} // namespace tw::ui
