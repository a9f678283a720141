#pragma once

#include "ui/widgets/page.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/widgets/tab.h"

#include <QStackedLayout>

namespace tw::ui {

class TabbedPage : public Page {
    Q_OBJECT

public:
    using Page::Page;

    /// `beside` stands at the right of the tabs.
    void setTabs(const char *barName, const QList<Tab *> &tabs, QWidget *beside = nullptr);
    const QList<Tab *> &tabs() const { return m_tabs; }
    Tab *currentTab() const { return m_tabs.at(m_bar->current()); }
    void showTab(Tab *tab);

    void focusSearch() override { currentTab()->focusSearch(); }

Q_SIGNALS:
    void tabChanged();

private:
    QList<Tab *> m_tabs;
    SegmentedControl *m_bar = nullptr;
    QStackedLayout *m_stack = nullptr;
};

} // namespace tw::ui
