#include "ui/shell/navigationrail.h"

#include "ui/look/flatstyle.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"

#include <QAction>
#include <QPainter>

namespace tw::ui {
namespace {

class RailButton : public QToolButton {
public:
    RailButton(QAction *action, const char *iconName)
        : m_iconName(iconName)
    {
        setDefaultAction(action);
        setFont(scaledFont(font(), 0.88));
        setFocusPolicy(Qt::TabFocus);
        const QRect caption =
            fontMetrics().boundingRect(QRect(0, 0, captionWidth(), 0), Qt::TextWordWrap, action->iconText());
        setFixedSize(captionWidth() + 4, iconSide() + caption.height() + 20);
    }

    void setCount(int count)
    {
        m_count = count;
        setAccessibleDescription(count > 0 ? NavigationRail::tr("%1 waiting").arg(count) : QString());
        update();
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        const Tone tone = isChecked() ? Tone::Accent : Tone::Neutral;
        drawRounded(painter, rect(), isChecked() || underMouse() ? tint(tone, palette()) : QColor(),
                    hasFocus() ? solid(Tone::Accent, palette()) : QColor(), 8);
        ui::icon(m_iconName, tone)
            .paint(&painter, QRect((width() - iconSide()) / 2, 8, iconSide(), iconSide()));
        painter.setPen(ink(tone, palette()));
        painter.drawText(rect().adjusted(2, iconSide() + 12, -2, 0), Qt::AlignHCenter | Qt::TextWordWrap,
                         defaultAction()->iconText());
        if (m_count == 0)
            return;
        const QString count = QString::number(m_count);
        const int side = fontMetrics().height() + 1;
        const QRect badge(width() / 2 + 4, 3, std::max(side, fontMetrics().horizontalAdvance(count) + 8),
                          side);
        drawRounded(painter, badge, ink(Tone::Bad, palette()), {}, side / 2.0);
        painter.setPen(palette().color(QPalette::Base));
        painter.drawText(badge, Qt::AlignCenter, count);
    }

private:
    int iconSide() const { return fontMetrics().height() * 8 / 5; }
    int captionWidth() const { return fontMetrics().horizontalAdvance(QString(11, u'0')); }

    const char *m_iconName;
    int m_count = 0;
};

} // namespace

NavigationRail::NavigationRail()
{
    setAccessibleName(tr("Pages"));
    auto *logo = new IconLabel(QIcon(QStringLiteral(":/icons/toolwarden.svg")), 2.2);
    setLayout(withMargins(column({withMargins(row({{}, logo, {}}), 8), {}}, 4), 6));
}

void NavigationRail::addPage(QAction *action, const char *iconName)
{
    auto *box = static_cast<QBoxLayout *>(layout());
    box->insertWidget(box->count() - 1, new RailButton(action, iconName));
}

void NavigationRail::showCount(const QAction *action, int count)
{
    for (QToolButton *button : findChildren<QToolButton *>()) {
        if (button->defaultAction() == action)
            static_cast<RailButton *>(button)->setCount(count);
    }
}

void NavigationRail::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.fillRect(rect().adjusted(width() - 1, 0, 0, 0), hairline(palette()));
}

} // namespace tw::ui
