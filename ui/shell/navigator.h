#pragma once

#include "ui/widgets/page.h"

#include <QActionGroup>
#include <QStackedWidget>

namespace tw::ui {

class NavigationRail;

/// Shows one page at a time, and has an action for each page and each tab.
class Navigator : public QStackedWidget {
    Q_OBJECT

public:
    Navigator();

    /// The window places it.
    NavigationRail *rail() const { return m_rail; }

    void addPage(Page *page);
    void goTo(Place *place);
    Page *currentPage() const { return static_cast<Page *>(currentWidget()); }
    /// The current page, or its current tab.
    Place *currentPlace() const;

    /// Each page, and after it its tabs.
    const QList<Place *> &places() const { return m_places; }
    QAction *actionFor(const Place *place) const { return m_actions.at(m_places.indexOf(place)); }

Q_SIGNALS:
    void placeChanged();

private:
    QAction *addPlace(Place *place);

    NavigationRail *m_rail;
    QActionGroup m_pageGroup{this};
    QList<Place *> m_places;
    QList<QAction *> m_actions;
};

} // namespace tw::ui
