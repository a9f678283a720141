#include "ui/audit/histogram.h"

#include "ui/entries/entrycells.h"
#include "ui/look/flatstyle.h"
#include "ui/look/plaintext.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <numeric>

namespace tw::ui {
namespace {

/// From the bottom up, so that what went wrong sits on the baseline and can be compared.
constexpr std::array stackOrder{Status::Denied,  Status::Error,   Status::NoResult,
                                Status::Waiting, Status::Running, Status::Ok};
constexpr int histogramInset = 12;

std::int64_t totalOf(const Overview::StatusCounts &counts)
{
    return std::accumulate(counts.begin(), counts.end(), std::int64_t(0));
}

} // namespace

Histogram::Histogram()
{
    setObjectName("histogram");
    setAccessibleName(tr("Calls over time"));
    setFixedHeight(fontMetrics().height() * 7);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::CrossCursor);
}

void Histogram::setOverview(const Overview &overview, bool complete)
{
    if (overview.start != m_overview.start || overview.barWidth != m_overview.barWidth
        || overview.bars.size() < m_overview.bars.size())
        m_anchor = m_cursor = -1;
    m_overview = overview;
    m_complete = complete;
    setAccessibleDescription(complete ? shown(counted(overview.total, "call")) : QString());
    update();
}

void Histogram::setZone(Zone zone)
{
    m_zone = zone;
    update();
}

QRectF Histogram::plotArea() const
{
    const int line = fontMetrics().height();
    return QRectF(rect()).adjusted(histogramInset, line + 10, -histogramInset, -line - 5);
}

QRectF Histogram::barArea(int bar) const
{
    const QRectF plot = plotArea();
    const qreal width = plot.width() / std::max(barCount(), 1);
    return {plot.left() + bar * width, plot.top(), width, plot.height()};
}

int Histogram::barAt(qreal x) const
{
    return std::clamp(int((x - plotArea().left()) / barArea(0).width()), 0, std::max(0, barCount() - 1));
}

QString Histogram::timeText(Timestamp start) const
{
    using namespace std::chrono_literals;
    // Days are cut at today's offset from UTC; noon keeps the date right across daylight saving.
    if (m_overview.barWidth >= 24h)
        return shown(formatClockTime(start + 12h, m_zone)).left(10);
    return shown(formatClockTime(start, m_zone)).left(m_overview.barWidth >= 1min ? 16 : 19);
}

void Histogram::paintEvent(QPaintEvent *event)
{
    Card::paintEvent(event);
    QPainter painter(this);
    if (m_anchor >= 0)
        painter.fillRect(barArea(m_anchor).united(barArea(m_cursor)), selectionFill(palette()));
    if (hasFocus())
        drawRounded(painter, rect(), {}, solid(Tone::Accent, palette()));
    const QRectF plot = plotArea();
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), hairline(palette()));
    paintBars(painter);
    paintCaptions(painter);
}

void Histogram::paintBars(QPainter &painter) const
{
    std::int64_t tallest = 1;
    for (const Overview::StatusCounts &counts : m_overview.bars)
        tallest = std::max(tallest, totalOf(counts));
    for (int bar = 0; bar < barCount(); ++bar) {
        const QRectF area = barArea(bar);
        const qreal width = std::clamp(area.width() - 2, 1.0, 40.0);
        qreal bottom = area.bottom();
        for (const Status status : stackOrder) {
            const std::int64_t count = m_overview.bars[bar].at(std::size_t(status));
            if (count == 0)
                continue;
            // One denial among thousands of calls must still show.
            const qreal height = std::max(2.0, (area.height() - 4) * double(count) / double(tallest));
            bottom -= height;
            painter.fillRect(QRectF(area.center().x() - width / 2, bottom, width, height),
                             solid(toneOf(status), palette()));
        }
    }
}

void Histogram::paintCaptions(QPainter &painter) const
{
    const int line = fontMetrics().height();
    QRect top(histogramInset, 6, width() - 2 * histogramInset, line);
    painter.setFont(scaledFont(font(), 1, QFont::DemiBold));
    const QString total = shown(counted(m_overview.total, "call"));
    painter.drawText(top, Qt::AlignLeft,
                     m_complete             ? total
                     : m_overview.total > 0 ? tr("%1 so far…").arg(total)
                                            : tr("Counting…"));

    painter.setFont(scaledFont(font(), 0.9));
    painter.setPen(ink(Tone::Neutral, palette()));
    for (const Status status : stackOrder) {
        if (std::ranges::none_of(m_overview.bars,
                                 [&](const auto &counts) { return counts.at(std::size_t(status)) > 0; }))
            continue;
        painter.drawText(top, Qt::AlignRight | Qt::AlignVCenter, statusText(status));
        top.setRight(top.right() - painter.fontMetrics().horizontalAdvance(statusText(status)) - 12);
        drawRounded(painter, QRectF(top.right(), top.center().y() - 3, 8, 8),
                    solid(toneOf(status), palette()), {}, 2);
        top.setRight(top.right() - 12);
    }
    if (barCount() == 0)
        return;
    const QRectF bottom(histogramInset, plotArea().bottom() + 2, width() - 2 * histogramInset, line);
    painter.drawText(bottom, Qt::AlignLeft, timeText(startOf(0)));
    if (barCount() > 1) {
        painter.drawText(bottom, Qt::AlignRight,
                         timeText(std::max<Timestamp>(startOf(barCount() - 1),
                                                      startOf(barCount()) - std::chrono::days(1))));
        painter.drawText(bottom, Qt::AlignHCenter, tr("Drag to narrow the time"));
    }
}

bool Histogram::event(QEvent *event)
{
    if (event->type() == QEvent::FocusOut)
        m_anchor = m_cursor = -1;
    if (event->type() != QEvent::ToolTip || barCount() == 0)
        return Card::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const int bar = barAt(help->pos().x());
    QStringList lines{tr("From %1").arg(timeText(startOf(bar)))};
    for (const Status status : stackOrder) {
        if (const std::int64_t count = m_overview.bars[bar].at(std::size_t(status)); count > 0)
            lines.append(shown(grouped(count)) + u' ' + statusText(status));
    }
    QToolTip::showText(help->globalPos(), asToolTip(lines.join(u'\n')), this, barArea(bar).toRect());
    return true;
}

void Histogram::mousePressEvent(QMouseEvent *event)
{
    if (event->button() == Qt::LeftButton && barCount() > 0)
        m_anchor = m_cursor = barAt(event->position().x());
    update();
}

void Histogram::mouseMoveEvent(QMouseEvent *event)
{
    m_cursor = barAt(event->position().x());
    update();
}

void Histogram::mouseReleaseEvent(QMouseEvent *event)
{
    m_cursor = barAt(event->position().x());
    choose();
}

void Histogram::keyPressEvent(QKeyEvent *event)
{
    const int step = event->key() == Qt::Key_Left ? -1 : event->key() == Qt::Key_Right ? 1 : 0;
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        return choose();
    if (step == 0 || barCount() == 0)
        return Card::keyPressEvent(event);
    m_cursor = m_anchor < 0 ? barCount() - 1 : std::clamp(m_cursor + step, 0, barCount() - 1);
    if (m_anchor < 0 || !event->modifiers().testFlag(Qt::ShiftModifier))
        m_anchor = m_cursor;
    update();
}

void Histogram::choose()
{
    const int anchor = std::exchange(m_anchor, -1);
    update();
    if (anchor >= 0)
        Q_EMIT rangeChosen(startOf(std::min(anchor, m_cursor)),
                           startOf(std::max(anchor, m_cursor) + 1) - Milliseconds(1));
}

} // namespace tw::ui
