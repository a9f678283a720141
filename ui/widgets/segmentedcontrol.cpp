#include "ui/widgets/segmentedcontrol.h"

#include "ui/look/flatstyle.h"
#include "ui/widgets/controls.h"

#include <QPainter>
#include <QRadioButton>
#include <QStyleOption>

namespace tw::ui {
namespace {

constexpr int segmentInset = 2;

class SegmentButton : public QRadioButton {
public:
    explicit SegmentButton(const SegmentedControl::Segment &segment)
        : QRadioButton(segment.text)
        , m_tone(segment.tone)
    {
        setToolTip(segment.toolTip);
        setCursor(Qt::PointingHandCursor);
        // Tab stops only on the chosen one, where Space changes nothing.
        setFocusPolicy(Qt::ClickFocus);
        connect(this, &QRadioButton::toggled, this,
                [this](bool isChosen) { setFocusPolicy(isChosen ? Qt::StrongFocus : Qt::ClickFocus); });
    }

    QSize sizeHint() const override
    {
        return {QFontMetrics(chosenFont()).horizontalAdvance(text()) + 24,
                controlHeight(fontMetrics()) - 2 * segmentInset};
    }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    bool hitButton(const QPoint &point) const override { return rect().contains(point); }

    void paintEvent(QPaintEvent *) override
    {
        QStyleOption option;
        option.initFrom(this);
        const bool focused =
            option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
        QPainter painter(this);
        drawRounded(painter, rect(), isChecked() ? tint(m_tone, palette()) : QColor(),
                    focused ? ink(Tone::Accent, palette()) : QColor(), 4);
        painter.setFont(isChecked() ? chosenFont() : font());
        painter.setPen(ink(isChecked() ? m_tone : Tone::Neutral, palette()));
        painter.drawText(rect(), Qt::AlignCenter, text());
    }

private:
    QFont chosenFont() const { return scaledFont(font(), 1, QFont::DemiBold); }

    Tone m_tone;
};

} // namespace

SegmentedControl::SegmentedControl(const char *objectName, const QString &accessibleName,
                                   const QList<Segment> &segments)
{
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setLayout(withMargins(row({}, 0), segmentInset));
    for (int index = 0; index < segments.size(); ++index) {
        auto *button = new SegmentButton(segments[index]);
        m_group.addButton(button, index);
        layout()->addWidget(button);
    }
    setCurrent(0);
    connect(&m_group, &QButtonGroup::idClicked, this, &SegmentedControl::chosen);
}

void SegmentedControl::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    drawRounded(painter, rect(), palette().color(QPalette::Base), controlBorder(palette()));
}

} // namespace tw::ui
