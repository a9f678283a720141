#pragma once

#include "ui/entries/queryedit.h"

#include <QMenu>

namespace tw::ui {

/// The menu of saved searches: run one, save the present one, or remove one.
class SavedSearchMenu : public QMenu {
    Q_OBJECT

public:
    SavedSearchMenu(QWidget *parent, Preferences &preferences, QueryEdit *search);

private:
    void rebuild();
    void askForName();

    Preferences &m_preferences;
    QueryEdit *m_search;
};

} // namespace tw::ui
