#pragma once

#include "ui/look/theme.h"

#include <QAbstractButton>
#include <QButtonGroup>
#include <QWidget>

namespace tw::ui {

/// A choice among a few, shown side by side. Its segments are radio buttons to the keyboard and to
/// screen readers.
class SegmentedControl : public QWidget {
    Q_OBJECT

public:
    struct Segment {
        QString text;
        Tone tone = Tone::Accent;
        QString toolTip;
    };

    SegmentedControl(const char *objectName, const QString &accessibleName, const QList<Segment> &segments);

    int current() const { return m_group.checkedId(); }
    void setCurrent(int index) { m_group.button(index)->setChecked(true); }
    void setText(int index, const QString &text) { m_group.button(index)->setText(text); }

Q_SIGNALS:
    /// The user's choice; setCurrent does not emit it.
    void chosen(int index);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QButtonGroup m_group;
};

} // namespace tw::ui
