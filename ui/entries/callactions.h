#pragma once

#include "core/backend/jobqueue.h"
#include "ui/entries/entryselection.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// What can be done with the selected calls of a view: explain, draft a policy, save as tests, add a note.
class CallActions : public QObject {
    Q_OBJECT

public:
    /// The actions are added to the view, which owns this.
    CallActions(Workspace &workspace, EntrySelection &selection);

    QAction *why() const { return m_why; }
    QAction *draft() const { return m_draft; }
    QAction *note() const { return m_note; }

private:
    void updateActions();
    void addNote();
    void explain();
    void draftPolicy();
    void saveTests(const std::vector<EntryId> &calls, const std::string &path);
    /// Calls `done` with what `job` gives, or reports why there is nothing.
    template<class Job, class Done>
    void run(Job job, Done done);

    Workspace &m_workspace;
    EntrySelection &m_selection;
    QWidget &m_view;
    QAction *m_why;
    QAction *m_draft;
    QAction *m_saveTests;
    QAction *m_note;
    JobQueue m_jobs;
};

} // namespace tw::ui
