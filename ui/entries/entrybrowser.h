#pragma once

#include "ui/entries/detailpane.h"
#include "ui/entries/entrytable.h"
#include "ui/entries/queryedit.h"
#include "ui/widgets/statepanel.h"

#include <QSplitter>

namespace tw::ui {

/// What the audit, tail and admin pages share: a search box, a table with its empty states, and the
/// detail pane below, wired to one model.
class EntryBrowser : public QSplitter {
    Q_OBJECT

public:
    struct Setup {
        const char *tableName;
        const char *searchName;
        QString title;
        StatePanel::Message whenEmpty;
        Kind kind = Kind::Call;
        QWidget *beside = nullptr; ///< Stands left of the table.
    };

    EntryBrowser(Workspace &workspace, EntryModel &model, Setup setup);

    /// The page places the search box.
    QueryEdit *search() const { return m_search; }
    EntryTable *table() const { return m_table; }
    /// Whether the trail has nothing of this kind at all, as opposed to nothing that matches.
    bool isBlank() const;

private:
    void run(Query query);
    void showState();

    EntryModel &m_model;
    Setup m_setup;
    EntryTable *m_table;
    QueryEdit *m_search;
    StatePanel *m_panel;
    QTimer m_slowTimer;
    bool m_isFiltered = false;
    QAction *m_clear = makeAction(this, "clearSearch", tr("Clear the search"));
    QAction *m_retry = makeAction(this, "retrySearch", tr("Try again"));
};

} // namespace tw::ui
