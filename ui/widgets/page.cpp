#include "ui/widgets/page.h"

namespace tw::ui {

Page::Page(const char *objectName, QString title, const char *iconName)
    : Place(objectName, std::move(title))
    , m_iconName(iconName)
{
    m_purpose->setElided();
}

QLayout *Page::withHeading(const QString &purpose, QLayout *buttons, QLayout *body)
{
    setPurpose(purpose);
    return column({row({{column({Label::heading(title(), 1.5), m_purpose}, 2), 1}, buttons}), {body, 1}}, 12);
}

} // namespace tw::ui
