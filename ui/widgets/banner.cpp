#include "ui/widgets/banner.h"

#include <QAction>
#include <QUndoStack>

namespace tw::ui {

Banner::Banner(const char *objectName)
    : m_dismiss(iconButtonFor(makeAction(this, "dismiss", tr("Dismiss"), icon("close"))))
{
    setObjectName(objectName);

    m_message->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_message->setMinimumWidth(1);
    m_message->setContentsMargins(0, 7, 0, 7);
    m_message->setWordWrap(true);
    m_button->setObjectName("bannerAction");
    m_button->setAutoDefault(false);
    setLayout(row({m_icon, {m_message, 1}, m_button, m_dismiss}));
    layout()->setContentsMargins(12, 4, 6, 4);
    hide();

    connect(m_dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(m_dismiss, &QToolButton::clicked, this, &Banner::dismissed);
    // A copy, since the action may put another message in this one's place.
    connect(m_button, &QPushButton::clicked, this, [this] { std::function<void()>{m_action}(); });
}

void Banner::showMessage(Tone tone, const QString &message)
{
    setTone(tone);
    m_icon->setIcon(icon(tone == Tone::Good                           ? "check"
                         : tone == Tone::Bad || tone == Tone::Warning ? "warning"
                                                                      : "info",
                         tone));
    m_message->setText(message);
    setAccessibleName(message);
    m_button->hide();
    m_dismiss->setVisible(m_dismissible);
    disconnect(m_hideWithStack);
    show();
}

void Banner::showUndoable(const QString &message, QUndoStack &stack)
{
    showMessage(Tone::Neutral, message);
    offer(tr("Undo"), [&stack] { stack.undo(); });
    m_hideWithStack = connect(&stack, &QUndoStack::indexChanged, this, &QWidget::hide);
}

void Banner::offer(const QString &text, std::function<void()> action)
{
    m_button->setText(text);
    m_action = std::move(action);
    m_button->show();
}

void Banner::showProgress(const QString &message, std::function<void()> cancel)
{
    // Hiding the button between updates would drop a click that is under way.
    if (isHidden() || !m_dismiss->isHidden())
        showMessage(Tone::Accent, message);
    m_message->setText(message);
    m_dismiss->hide();
    offer(tr("Cancel"), std::move(cancel));
}

} // namespace tw::ui
