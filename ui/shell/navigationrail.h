#pragma once

#include <QWidget>

namespace tw::ui {

/// The column of pages at the left edge of the window.
class NavigationRail : public QWidget {
    Q_OBJECT

public:
    NavigationRail();

    /// The action is checkable, and checked while its page shows.
    void addPage(QAction *action, const char *iconName);
    /// A badge on the icon of a page, unless it is 0.
    void showCount(const QAction *action, int count);

protected:
    void paintEvent(QPaintEvent *event) override;
};

} // namespace tw::ui
