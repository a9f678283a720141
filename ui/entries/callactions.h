#pragma once

#include "core/backend/jobqueue.h"
#include "ui/entries/entrytable.h"

namespace tw::ui {

/// What can be done with the selected calls of a table: explain, draft a policy, save as tests.
class CallActions : public QObject {
    Q_OBJECT

public:
    /// The actions are added to the table, which owns this.
    CallActions(Workspace &workspace, EntryTable &table);

    QAction *why() const { return m_why; }
    QAction *draft() const { return m_draft; }

private:
    void updateActions();
    void explain();
    void draftPolicy();
    void saveTests(const std::vector<EntryId> &calls, const std::string &path);
    /// Calls `done` with what `job` gives, or reports why there is nothing.
    template<class Job, class Done>
    void run(Job job, Done done);

    Workspace &m_workspace;
    EntryTable &m_table;
    QAction *m_why;
    QAction *m_draft;
    QAction *m_saveTests;
    JobQueue m_jobs;
};

} // namespace tw::ui
