#pragma once

#include "ui/widgets/controls.h"

namespace tw::ui {

/// What a person can go to in the window: a Page, or a Tab of one.
class Place : public QWidget {
    Q_OBJECT

public:
    Place(const char *objectName, QString title);

    const QString &title() const { return m_title; }

    /// What the Find shortcut does.
    virtual void focusSearch() = 0;

private:
    QString m_title;
};

} // namespace tw::ui
