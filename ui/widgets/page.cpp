#include "ui/widgets/page.h"

#include "ui/widgets/label.h"

namespace tw::ui {

Page::Page(const char *objectName, QString title, const char *iconName)
    : m_title(std::move(title))
    , m_iconName(iconName)
{
    setObjectName(objectName);
}

QLayout *Page::withHeading(const QString &purpose, QLayout *buttons, QLayout *body) const
{
    auto *subtitle = new Label(purpose, Tone::Neutral);
    subtitle->setElided();
    return column({row({{column({Label::heading(m_title, 1.5), subtitle}, 2), 1}, buttons}), {body, 1}}, 12);
}

} // namespace tw::ui
