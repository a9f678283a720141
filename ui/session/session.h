#pragma once

#include "core/store/approvalstore.h"
#include "core/store/rulestore.h"
#include "core/store/storewatcher.h"
#include "ui/session/preferences.h"

#include <QTimer>
#include <QUndoStack>

namespace tw::ui {

/// What the pages of one window share: the store, the rules as they stand, and the history of edits.
class Session : public QObject {
    Q_OBJECT

public:
    static Result<std::unique_ptr<Session>> open(const StoreFolder &folder);

    const StoreFolder &folder() const { return m_store.folder(); }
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
    /// There is no undo for these: it could bring back a key or a tag that was withdrawn for cause.
    Result<> apply(const AgentEdit &edit);

    Result<> resetRefusals(const StoredAllowlist &allowlist);

    const std::vector<RunningService> &services() const { return m_watcher.services(); }
    Result<> stopService(const RunningService &service);

    /// The oldest first. Calls wait for as long as a session is open.
    const std::vector<WaitingCall> &waiting() const { return m_waiting; }
    Result<> answer(EntryId id, bool allows, const std::string &note);

Q_SIGNALS:
    void waitingChanged();
    void rulesChanged();
    void trailAdvanced();
    void servicesChanged();
    void problem(const QString &message);
    /// Good news from something that has no banner of its own.
    void notice(const QString &message);

private:
    Session(Store store, Rules rules, std::optional<Presence> presence);

    using Step = std::function<Result<>()>;
    void remember(const QString &text, Step undo, Step redo);
    Result<ChangeSet> commit(const ChangeSet &changes);
    void adopt(Rules rules);
    void reload();
    void loadWaiting();

    Store m_store;
    Rules m_rules;
    std::optional<Presence> m_presence; ///< No call can wait in a read-only store.
    std::vector<WaitingCall> m_waiting;
    Preferences m_preferences;
    QUndoStack m_undoStack;
    QAction *m_undoAction = m_undoStack.createUndoAction(this);
    QAction *m_redoAction = m_undoStack.createRedoAction(this);
    StoreWatcher m_watcher;
    StoreWorker m_loader;
    StoreWorker m_waitingLoader;
};

} // namespace tw::ui
