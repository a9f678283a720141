#pragma once

#include "ui/entries/entrymodel.h"

#include <QSplitter>

namespace tw::ui {

/// Given calls, in the order given.
class CallListModel : public EntryModel {
    Q_OBJECT

public:
    explicit CallListModel(Workspace &workspace)
        : EntryModel(workspace)
    {
    }

    void setCalls(std::vector<EntryId> calls);
    void setQuery(const Query &query) override;

protected:
    void absorb(const Changes &, RecordNumber) override {}

private:
    std::vector<EntryId> m_calls;
};

/// A table of given calls, with the detail pane below it.
class CallList : public QSplitter {
    Q_OBJECT

public:
    CallList(Workspace &workspace, const char *tableName);

    void setCalls(std::vector<EntryId> calls) { m_model->setCalls(std::move(calls)); }
    void focusTable();
    void select(int row);

private:
    CallListModel *m_model;
};

} // namespace tw::ui
