#pragma once

#include "ui/widgets/label.h"
#include "ui/widgets/place.h"

namespace tw::ui {

/// One page of the window: a title, a sentence, buttons at the right, and the body below.
class Page : public Place {
    Q_OBJECT

public:
    Page(const char *objectName, QString title, const char *iconName);

    const char *iconName() const { return m_iconName; }

protected:
    void build(const QString &purpose, QLayout *buttons, QLayout *body)
    {
        setLayout(withHeading(purpose, buttons, body));
    }
    QLayout *withHeading(const QString &purpose, QLayout *buttons, QLayout *body);
    void setPurpose(const QString &purpose) { m_purpose->setText(purpose); }

private:
    const char *m_iconName;
    Label *m_purpose = new Label({}, Tone::Neutral);
};

} // namespace tw::ui
