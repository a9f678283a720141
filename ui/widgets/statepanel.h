#pragma once

#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"

#include <QStackedLayout>

namespace tw::ui {

/// Shows its content, or in its place a message that says why there is none.
class StatePanel : public Card {
    Q_OBJECT

public:
    struct Message {
        const char *icon;
        QString title;
        QString text;
        QAction *action = nullptr;
        QAction *alternative = nullptr;
    };

    explicit StatePanel(QWidget *content);

    void showContent();
    void showMessage(const Message &message);

private:
    QStackedLayout *m_stack = new QStackedLayout;
    IconLabel *m_icon = new IconLabel({}, 2.6);
    Label *m_title = Label::heading({}, 1.2);
    Label *m_text = Label::note();
    QPushButton *m_button = asPrimary(new QPushButton);
    QPushButton *m_otherButton = new QPushButton;
    QAction *m_action = nullptr;
    QAction *m_alternative = nullptr;
};

} // namespace tw::ui
