#include "ui/widgets/statepanel.h"

#include <QAction>

namespace tw::ui {

StatePanel::StatePanel(QWidget *content)
{

    m_title->setObjectName("stateTitle");
    m_title->setAlignment(Qt::AlignCenter);
    m_text->setAlignment(Qt::AlignCenter);
    m_text->setFixedWidth(fontMetrics().averageCharWidth() * 64);
    m_button->setObjectName("stateAction");
    m_otherButton->setObjectName("stateAlternative");

    auto *message = new QWidget;
    message->setLayout(column({{},
                               row({{}, m_icon, {}}),
                               m_title,
                               row({{}, m_text, {}}),
                               withMargins(row({{}, m_button, m_otherButton, {}}), 6),
                               {}}));
    m_stack->addWidget(content);
    m_stack->addWidget(message);
    // The message may be cut short rather than set the least size of the content.
    message->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setLayout(withMargins(column({m_stack}), 3));
    connect(m_button, &QPushButton::clicked, this, [this] { m_action->trigger(); });
    connect(m_otherButton, &QPushButton::clicked, this, [this] { m_alternative->trigger(); });
}

void StatePanel::showContent()
{
    m_stack->setCurrentIndex(0);
}

void StatePanel::showMessage(const Message &message)
{
    m_icon->setIcon(icon(message.icon));
    m_title->setText(message.title);
    m_text->setText(message.text);
    m_text->setMinimumHeight(0);
    m_text->setMinimumHeight(std::max(0, m_text->heightForWidth(m_text->width())));
    m_action = message.action;
    m_alternative = message.alternative;
    for (const auto &[button, action] :
         {std::pair(m_button, m_action), std::pair(m_otherButton, m_alternative)}) {
        button->setVisible(action != nullptr);
        button->setText(action ? action->text() : QString());
    }
    m_stack->setCurrentIndex(1);
}

} // namespace tw::ui
