#pragma once

#include "ui/workspace/workspace.h"

#include <QWidget>

class QAction;

namespace tw::ui {

/// Links to the earlier calls that a decision rests on. It is hidden while there are none.
class EarlierRows : public QWidget {
    Q_OBJECT

public:
    explicit EarlierRows(Workspace &workspace);

    /// The latest first.
    void setRows(std::vector<EntryId> rows);

private:
    void openAt(std::size_t index);

    Workspace &m_workspace;
    std::vector<EntryId> m_rows;
    std::vector<std::pair<QAction *, QWidget *>> m_links; ///< The last stands for all that have none.
};

} // namespace tw::ui
