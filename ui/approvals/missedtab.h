#pragma once

#include "ui/entries/sectionview.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/statepanel.h"
#include "ui/widgets/tab.h"
#include "ui/widgets/tableview.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// The asks that nobody answered.
class MissedTab : public Tab {
    Q_OBJECT

public:
    explicit MissedTab(Workspace &workspace);

    void showAsks(std::vector<RepeatedAsk> asks);
    void focusSearch() override { m_table->isVisible() ? m_table->setFocus() : setFocus(); }

Q_SIGNALS:
    void changed();

private:
    void updateActions();
    /// Returns whether it worked for all.
    bool forSelected(const std::function<Result<>(EntryId)> &act);

    Workspace &m_workspace;
    std::vector<RepeatedAsk> m_asks;
    QStandardItemModel m_rows;
    Banner *m_banner = new Banner("missedBanner");
    TableView *m_table = new TableView("missedTable", tr("Missed asks"), &m_rows);
    StatePanel *m_panel = new StatePanel(m_table);
    SectionView *m_arguments = new SectionView("missedArguments", tr("Arguments"));
    Card *m_details = new Card(withMargins(column({m_arguments}), 12));
    QAction *m_retry =
        makeAction(m_table, "allowRetry", tr("Allow the retry"), icon("check"), Qt::CTRL | Qt::Key_Return);
    QAction *m_dismiss =
        makeAction(m_table, "dismissMissed", tr("Dismiss"), icon("close"), QKeySequence::Delete);
};

} // namespace tw::ui
