#pragma once

#include "ui/widgets/controls.h"

namespace tw::ui {

/// One page of the window: a title, a sentence, buttons at the right, and the body below.
class Page : public QWidget {
    Q_OBJECT

public:
    Page(const char *objectName, QString title, const char *iconName);

    const QString &title() const { return m_title; }
    const char *iconName() const { return m_iconName; }

    /// What the Find shortcut does.
    virtual void focusSearch() = 0;

protected:
    void build(const QString &purpose, QLayout *buttons, QLayout *body)
    {
        setLayout(withHeading(purpose, buttons, body));
    }
    QLayout *withHeading(const QString &purpose, QLayout *buttons, QLayout *body) const;

private:
    QString m_title;
    const char *m_iconName;
};

} // namespace tw::ui
