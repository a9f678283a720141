#pragma once

#include "core/backend/autosync.h"
#include "core/backend/watcher.h"
#include "ui/workspace/preferences.h"

#include <QTimer>
#include <QUndoStack>

namespace tw::ui {

/// What the pages of one window share: the backend, the rules as they stand, and the history of edits.
class Workspace : public QObject {
    Q_OBJECT

public:
    /// On the store in that folder, or with a login, on that hub.
    static Result<std::unique_ptr<Workspace>> open(const StoreFolder &folder,
                                                   const std::optional<HubLogin> &hub = {});

    ~Workspace() override;

    const StoreFolder &folder() const { return m_folder; }
    /// Its address; empty for a workspace on this machine's store.
    const std::string &hub() const { return m_hub; }
    bool isOnHub() const { return !m_hub.empty(); }
    BackendPool &pool() { return m_pool; }
    const Rules &rules() const { return m_rules; }

    Preferences &preferences() { return m_preferences; }
    QUndoStack &undoStack() { return m_undoStack; }
    QAction *undoAction() const { return m_undoAction; }
    QAction *redoAction() const { return m_redoAction; }
    static Actor actor() { return Actor::currentUser("window"); }

    /// Commits the changes and makes them one step of undo. A failed or empty change leaves no step.
    Result<ChangeSet> apply(const ChangeSet &changes, const QString &undoText);
    /// Like apply, for a caller with nowhere of its own to show a failure.
    bool applyOrReport(const ChangeSet &changes, const QString &undoText);
    void reportUnchanged(const Error &cause);
    using Saved = std::function<void(const Result<> &)>;
    /// Like apply, for changes to so many rules that the window would stall. Undo and redo go this way too.
    void applyInBackground(ChangeSet changes, const QString &undoText, Saved saved);
    /// There is no undo for these, but each leaves a backup.
    void editConfigs(std::vector<ConfigChange> changes, Saved saved);
    bool isSaving() const { return m_editor.isBusy(); }
    /// There is no undo for these: it could bring back a key or a tag that was withdrawn for cause.
    Result<> apply(const AgentEdit &edit);

    Result<> resetRefusals(const StoredAllowlist &allowlist);

    Result<> review(const Finding &finding, ReviewState state, const std::string &note);
    Result<> addNote(EntryId row, const std::string &text);
    Result<> clearSession(const std::string &session);

    const std::vector<RunningService> &services() const { return m_watcher.services(); }
    Result<> stopService(const RunningService &service);

    /// The oldest first. Calls wait for as long as the workspace lives.
    const std::vector<WaitingCall> &waiting() const { return m_waiting; }
    ApprovalBackend &approvals() { return m_backend->approvals(); }
    /// For quick looks at this machine, which also work while the store, and so the pool, does not.
    SetupBackend &setup() { return m_backend->setup(); }

Q_SIGNALS:
    void waitingChanged();
    void rulesChanged();
    void trailAdvanced();
    void servicesChanged();
    void synced();
    /// For the policy editor, which the tables of calls cannot open themselves, since it holds such a table.
    void draftReady(QWidget *parent, const tw::Draft &draft);
    /// For the Sessions page, from any view of rows.
    void sessionRequested(tw::EntryId row);
    /// For the table of policies.
    void policyRequested(tw::PolicyId id);
    void problem(const QString &message);
    /// Good news from something that has no banner of its own.
    void notice(const QString &message);

private:
    Workspace(StoreFolder folder, std::string hub, BackendPool::Opener openBackend,
              std::unique_ptr<Backend> backend, Rules rules);

    using Step = std::function<Result<>(Backend &)>;
    void runInBackground(Step step, Saved saved);
    void remember(const QString &text, Step undo, Step redo);
    void remember(const QString &text, const ChangeSet &applied);
    void adopt(Rules rules);
    void reload();
    void loadWaiting();

    StoreFolder m_folder;
    const std::string m_hub;
    std::unique_ptr<Backend> m_backend; ///< For small edits, which the GUI thread writes itself.
    Rules m_rules;
    std::vector<WaitingCall> m_waiting;
    Preferences m_preferences;
    QUndoStack m_undoStack;
    QAction *m_undoAction = m_undoStack.createUndoAction(this);
    QAction *m_redoAction = m_undoStack.createRedoAction(this);
    BackendPool m_pool;
    Watcher m_watcher;
    std::optional<AutoSync> m_sync;
    JobQueue m_editor;
    JobQueue m_loader;
    JobQueue m_waitingLoader;
};

} // namespace tw::ui
