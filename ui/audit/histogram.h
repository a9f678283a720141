#pragma once

#include "core/audit/tally.h"
#include "ui/widgets/controls.h"

namespace tw::ui {

/// The matches over time, stacked by outcome. Dragging across bars, or clicking one, picks their time.
/// The arrow keys, with Shift to extend and Enter to pick, do the same.
class Histogram : public Card {
    Q_OBJECT

public:
    Histogram();

    void setOverview(const Overview &overview, bool complete);
    void setZone(Zone zone);
    QRectF barArea(int bar) const;

Q_SIGNALS:
    /// Both ends are included.
    void rangeChosen(tw::Timestamp since, tw::Timestamp until);

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    QRectF plotArea() const;
    int barCount() const { return int(m_overview.bars.size()); }
    int barAt(qreal x) const;
    Timestamp startOf(int bar) const { return m_overview.start + bar * m_overview.barWidth; }
    QString timeText(Timestamp start) const;
    void paintBars(QPainter &painter) const;
    void paintCaptions(QPainter &painter) const;
    void choose();

    Overview m_overview;
    bool m_complete = false;
    Zone m_zone = Zone::Local;
    int m_anchor = -1; ///< With m_cursor, the bars being picked; -1 for none.
    int m_cursor = -1;
};

} // namespace tw::ui
