#pragma once

#include "core/rules/reorder.h"
#include "ui/policies/policytable.h"
#include "ui/widgets/banner.h"

namespace tw::ui {

/// What can be done to the selected policies, each as one step with its replay. It shows when they are
/// several.
class SelectionBar : public Card {
    Q_OBJECT

public:
    SelectionBar(Workspace &workspace, PolicyModel &model, PolicyTable &table, Banner &banner);

    QAction *moveUp() const { return m_up; }
    QAction *moveDown() const { return m_down; }
    QAction *remove() const { return m_delete; }

Q_SIGNALS:
    void exportRequested(const std::vector<tw::StoredPolicy> &policies);

private:
    void refresh();
    std::set<PolicyId> selectedIds() const;
    void switchPolicies(const std::vector<StoredPolicy> &policies, bool on);
    void move(const Result<ChangeSet> &changes);
    void moveBefore(int row);
    void deleteSelected();

    Workspace &m_workspace;
    PolicyModel &m_model;
    PolicyTable &m_table;
    Banner &m_banner;
    Label *m_count = Label::heading({});
    QAction *m_on = makeAction(&m_table, "switchOn", tr("Switch on"));
    QAction *m_off = makeAction(&m_table, "switchOff", tr("Switch off"));
    QAction *m_up = makeAction(&m_table, "moveUp", tr("Move up"), icon("up"), Qt::ALT | Qt::Key_Up);
    QAction *m_down = makeAction(&m_table, "moveDown", tr("Move down"), icon("down"), Qt::ALT | Qt::Key_Down);
    QAction *m_top = makeAction(&m_table, "moveToTop", tr("Move to the top"), {}, Qt::ALT | Qt::Key_Home);
    QAction *m_bottom =
        makeAction(&m_table, "moveToBottom", tr("Move to the bottom"), {}, Qt::ALT | Qt::Key_End);
    QAction *m_export = makeAction(&m_table, "exportSelected", tr("Export these…"), icon("export"));
    QAction *m_delete =
        makeAction(&m_table, "deletePolicy", tr("Delete"), icon("delete"), QKeySequence::Delete);
};

} // namespace tw::ui
