#pragma once

#include "ui/entries/entrymodel.h"
#include "ui/entries/entryselection.h"
#include "ui/widgets/tableview.h"

namespace tw::ui {

/// The table of the audit, tail and admin pages. It remembers its columns and keeps its selection by id.
class EntryTable : public TableView {
    Q_OBJECT

public:
    EntryTable(const char *objectName, const QString &accessibleName, EntryModel &model,
               Preferences &preferences, Kind kind = Kind::Call);
    ~EntryTable() override;

    const EntryModel &entries() const { return m_model; }
    Kind kind() const { return m_kind; }
    EntrySelection &selection() { return m_selection; }
    /// In the table's order.
    std::vector<EntryId> selectedIds() const;

Q_SIGNALS:
    void narrowRequested(const QString &term);
    void sessionRequested(const QString &term);

protected:
    void contextMenuEvent(QContextMenuEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void resetColumns();
    void restoreColumns();
    void showColumns();
    void fitArguments();
    void showColumnMenu(const QPoint &point);

    EntryModel &m_model;
    Preferences &m_preferences;
    Kind m_kind;
    std::set<int> m_unwanted; ///< The columns that stay hidden whatever is in them.
    EntrySelection m_selection{*this, [this] { return selectedIds(); }};
};

} // namespace tw::ui
