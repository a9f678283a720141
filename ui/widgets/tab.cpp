#include "ui/widgets/tab.h"

namespace tw::ui {

void Tab::build(const QString &purpose, QLayout *buttons, QLayout *body)
{
    m_purpose = purpose;
    m_buttons->setLayout(buttons);
    m_buttons->hide();
    setLayout(body);
}

void Tab::setNote(const QString &note)
{
    m_note = note;
    Q_EMIT labelChanged();
}

} // namespace tw::ui
