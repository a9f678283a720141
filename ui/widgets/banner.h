#pragma once

#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"

class QUndoStack;

namespace tw::ui {

/// A message in the flow of a page, with at most one action. Hidden until it has something to say.
class Banner : public Card {
    Q_OBJECT

public:
    explicit Banner(const char *objectName);

    void showMessage(Tone tone, const QString &message);
    /// Adds a button to the current message.
    void offer(const QString &text, std::function<void()> action);
    /// A message that stays until it is replaced, for work in progress.
    void showProgress(const QString &message, std::function<void()> cancel);

    /// Offers to undo the stack's last step, and goes away when the stack moves on.
    void showUndoable(const QString &message, QUndoStack &stack);
    /// For a banner that always has something to say.
    void setDismissible(bool dismissible) { m_dismissible = dismissible; }

    QString text() const { return m_message->text(); }

Q_SIGNALS:
    void dismissed();

private:
    IconLabel *m_icon = new IconLabel;
    Label *m_message = new Label;
    QPushButton *m_button = new QPushButton;
    QToolButton *m_dismiss;
    std::function<void()> m_action;
    QMetaObject::Connection m_hideWithStack;
    bool m_dismissible = true;
};

} // namespace tw::ui
