#pragma once

#include "ui/widgets/place.h"

namespace tw::ui {

/// A part of a TabbedPage, which shows its sentence and its buttons in the page's heading.
class Tab : public Place {
    Q_OBJECT

public:
    using Place::Place;

    const QString &purpose() const { return m_purpose; }
    QWidget *buttons() const { return m_buttons; }
    /// The title, and any note.
    QString label() const { return m_note.isEmpty() ? title() : title() + QStringLiteral(" · ") + m_note; }

Q_SIGNALS:
    void labelChanged();

protected:
    void build(const QString &purpose, QLayout *buttons, QLayout *body);
    /// Such as "2 pending".
    void setNote(const QString &note);

private:
    QString m_purpose;
    QString m_note;
    QWidget *m_buttons = new QWidget(this);
};

} // namespace tw::ui
