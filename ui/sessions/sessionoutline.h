#pragma once

#include "core/sessions/touched.h"
#include "ui/sessions/findingactions.h"

#include <QTreeWidget>

namespace tw::ui {

/// A session's findings and what it touched. Each leads to its calls.
class SessionOutline : public QTreeWidget {
    Q_OBJECT

public:
    explicit SessionOutline(Workspace &workspace);

    void showFindings(std::shared_ptr<const Story> story);
    void showTouched(Touched touched);
    QLayout *buttons() const { return m_actions->buttons(); }

Q_SIGNALS:
    void rowChosen(tw::EntryId row);

protected:
    void drawBranches(QPainter *painter, const QRect &rect, const QModelIndex &index) const override;

private:
    QTreeWidgetItem *section(int index) const { return topLevelItem(index); }
    void fill(QTreeWidgetItem *heading, const QList<QTreeWidgetItem *> &items);
    const Finding *findingOf(const QTreeWidgetItem *item) const;
    std::span<const EntryId> rowsOf(const QTreeWidgetItem *item) const;
    void listCalls(QTreeWidgetItem *item);
    void follow(QTreeWidgetItem *item);
    void showChanges(QTreeWidgetItem *file);

    Workspace &m_workspace;
    FindingActions *m_actions;
    QAction *m_showChanges = makeAction(this, "showChanges", tr("Show all changes to this file"));
    std::shared_ptr<const Story> m_story = std::make_shared<const Story>();
    Touched m_touched;
    bool m_isFilling = false;
    JobQueue m_jobs;
};

} // namespace tw::ui
