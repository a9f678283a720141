#include "ui/widgets/tabbedpage.h"

namespace tw::ui {

void TabbedPage::setTabs(const char *barName, const QList<Tab *> &tabs, QWidget *beside)
{
    m_tabs = tabs;
    m_bar = new SegmentedControl(barName, tr("Section"), QList<SegmentedControl::Segment>(tabs.size()));
    m_stack = new QStackedLayout;
    QBoxLayout *buttons = row({});
    build({}, buttons, column({beside ? row({m_bar, {}, beside}) : row({m_bar, {}}), {m_stack, 1}}));
    for (Tab *tab : tabs) {
        buttons->addWidget(tab->buttons());
        const auto showLabel = [this, tab, index = m_stack->addWidget(tab)] {
            m_bar->setText(index, tab->label());
        };
        connect(tab, &Tab::labelChanged, this, showLabel);
        showLabel();
    }
    connect(m_bar, &SegmentedControl::chosen, this, [this] {
        // The stack would hand the focus to the tab, and so end a walk along the bar with the arrow keys.
        QWidget *focused = focusWidget();
        showTab(currentTab());
        if (m_bar->isAncestorOf(focused))
            focused->setFocus();
    });
    showTab(tabs.front());
}

void TabbedPage::showTab(Tab *tab)
{
    m_bar->setCurrent(int(m_tabs.indexOf(tab)));
    m_stack->setCurrentWidget(tab);
    setPurpose(tab->purpose());
    for (const Tab *other : std::as_const(m_tabs))
        other->buttons()->hide();
    tab->buttons()->show();
    Q_EMIT tabChanged();
}

} // namespace tw::ui
