#include "ui/shell/navigator.h"

#include "ui/shell/navigationrail.h"
#include "ui/widgets/tabbedpage.h"

namespace tw::ui {

Navigator::Navigator()
    : m_rail(new NavigationRail)
{
}

QAction *Navigator::addPlace(Place *place)
{
    auto *action = new QAction(place->title(), this);
    action->setObjectName(place->objectName() + QStringLiteral("Action"));
    connect(action, &QAction::triggered, this, [this, place] { goTo(place); });
    m_places.append(place);
    m_actions.append(action);
    return action;
}

void Navigator::addPage(Page *page)
{
    QAction *action = m_pageGroup.addAction(addPlace(page));
    action->setCheckable(true);
    action->setShortcut(Qt::CTRL | Qt::Key(Qt::Key_1 + addWidget(page)));
    action->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
    m_rail->addPage(action, page->iconName());
    if (const auto *tabbed = qobject_cast<TabbedPage *>(page)) {
        for (Tab *tab : tabbed->tabs())
            addPlace(tab);
        connect(tabbed, &TabbedPage::tabChanged, this, &Navigator::placeChanged);
    }
}

void Navigator::goTo(Place *place)
{
    Place *page = place;
    if (auto *tab = qobject_cast<Tab *>(place)) {
        auto *tabbed = qobject_cast<TabbedPage *>(tab->parentWidget());
        tabbed->showTab(tab);
        page = tabbed;
    }
    setCurrentWidget(page);
    actionFor(page)->setChecked(true);
    Q_EMIT placeChanged();
    place->focusSearch();
}

Place *Navigator::currentPlace() const
{
    const auto *tabbed = qobject_cast<TabbedPage *>(currentPage());
    return tabbed ? static_cast<Place *>(tabbed->currentTab()) : currentPage();
}

} // namespace tw::ui
