#pragma once

#include "core/audit/query.h"
#include "ui/widgets/banner.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// The long jobs on the audit trail: scan, import, export, verify and prune. One runs at a time, in the
/// background, with its progress, Cancel and outcome in one banner.
class TrailTasks : public QObject {
    Q_OBJECT

public:
    TrailTasks(Workspace &workspace, Banner *banner);

    void askToImport(FileChoice choice);
    /// The selected rows if there are any, and else all that match. The file's ending gives the format.
    void askToExport(const Query &query, const std::vector<EntryId> &selected);
    void askToVerify();
    void askToPrune();

    void scan(const std::function<void(const ScanReport &)> &done);
    void importPaths(const Strings &paths);
    void verify(const std::optional<Checkpoint> &checkpoint);
    bool isBusy() const { return m_jobs.isBusy(); }

Q_SIGNALS:
    void busyChanged();
    /// Rows may have come or gone.
    void trailRewritten();

private:
    using Progress = std::function<void(std::int64_t done, std::int64_t total)>;

    template<class Job, class Done>
    void start(const QString &label, const QString &whenCancelled, Job job, Done done);
    void exportTo(const Query &query, const std::vector<EntryId> &selected, const std::string &path);
    void prune(const Retention &retention);
    void showNotes(const QString &title, const Strings &notes);

    Workspace &m_workspace;
    Banner *m_banner;
    JobQueue m_jobs;
};

} // namespace tw::ui
