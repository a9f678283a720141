#include "ui/workspace/workspace.h"

#include "core/http/post.h"
#include "ui/look/plaintext.h"

#include <QAction>
#include <QFile>
#include <QPointer>

using namespace std::chrono_literals;

namespace tw::ui {
namespace {

/// An edit that has already been committed. If undoing or redoing it fails, it leaves the stack.
class CommittedEdit : public QObject, public QUndoCommand {
public:
    /// Starts to write, and calls `failed` if that goes wrong.
    using Write = std::function<void(std::function<void()> failed)>;

    CommittedEdit(QUndoStack &stack, const QString &text, Write undo, Write redo)
        : QUndoCommand(text)
        , m_stack(stack)
        , m_undo(std::move(undo))
        , m_redo(std::move(redo))
    {
    }

    void undo() override { start(m_undo); }
    void redo() override
    {
        if (!std::exchange(m_skipsRedo, false))
            start(m_redo);
    }

private:
    void start(const Write &write)
    {
        write([self = QPointer(this)] {
            if (self)
                self->leaveStack();
        });
    }

    /// The stack updates its actions when it drops a command on undo, but not when it does so on redo.
    void leaveStack()
    {
        if (m_stack.command(m_stack.index()) == this) {
            m_skipsRedo = true;
            m_stack.redo();
        }
        setObsolete(true);
        if (m_stack.command(m_stack.index() - 1) == this)
            m_stack.undo();
    }

    QUndoStack &m_stack;
    Write m_undo;
    Write m_redo;
    bool m_skipsRedo = true; ///< A push redoes.
};

} // namespace

Result<std::unique_ptr<Workspace>> Workspace::open(const StoreFolder &folder,
                                                   const std::optional<HubLogin> &hub)
{
    const BackendPool::Opener openBackend = [folder, hub] {
        return hub ? openHubBackend(*hub, http::post, folder, actor()) : openLocalBackend(folder, actor());
    };
    TW_ASSIGN(auto backend, openBackend());
    TW_ASSIGN(Rules rules, backend->rules().load());
    // Small edits are written on the GUI thread, which must not hang on another writer for long.
    backend->setLockTimeout(2s);
    TW_TRY(hub ? Result<>() : backend->approvals().attend());
    return std::unique_ptr<Workspace>(
        new Workspace(folder, hub ? hub->url : "", openBackend, std::move(backend), std::move(rules)));
}

Workspace::Workspace(StoreFolder folder, std::string hub, BackendPool::Opener openBackend,
                     std::unique_ptr<Backend> backend, Rules rules)
    : m_folder(std::move(folder))
    , m_hub(std::move(hub))
    , m_backend(std::move(backend))
    , m_rules(std::move(rules))
    , m_preferences(m_folder, m_hub)
    , m_pool(std::move(openBackend))
    , m_watcher(m_pool, isOnHub() ? 500ms : 60ms)
    , m_editor(m_pool)
    , m_loader(m_pool)
    , m_waitingLoader(m_pool)
{
    const auto describe = [](QAction *action, const char *name, QKeySequence::StandardKey key) {
        action->setObjectName(name);
        action->setIcon(icon(name));
        action->setShortcuts(key);
        // The keys work only on the pages that add the action, which are those that show rules.
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        // The text quotes a rule's name, which the default tooltip could take for markup.
        const auto showAsText = [action] { action->setToolTip(asToolTip(action->iconText())); };
        QObject::connect(action, &QAction::changed, action, showAsText);
        showAsText();
    };
    describe(m_undoAction, "undo", QKeySequence::Undo);
    describe(m_redoAction, "redo", QKeySequence::Redo);

    connect(&m_watcher, &Watcher::trailAdvanced, this, &Workspace::trailAdvanced);
    connect(&m_watcher, &Watcher::rulesRevised, this, &Workspace::reload);
    connect(&m_watcher, &Watcher::servicesChanged, this, &Workspace::servicesChanged);
    connect(&m_watcher, &Watcher::waitingChanged, this, &Workspace::loadWaiting);
    connect(&m_watcher, &Watcher::failed, this,
            [this](const Error &error) { Q_EMIT problem(sentence(error.message)); });
    if (!isOnHub())
        connect(&m_sync.emplace(m_pool, http::post), &AutoSync::synced, this, &Workspace::synced);
}

Workspace::~Workspace()
{
    m_editor.finish();
}

void Workspace::reload()
{
    m_loader.restart([](Backend &backend) { return backend.rules().load(); },
                     [this](Result<Rules> rules) {
                         if (rules)
                             adopt(std::move(*rules));
                         else
                             Q_EMIT problem(sentence(rules.error().message));
                     });
}

void Workspace::loadWaiting()
{
    m_waitingLoader.restart([](Backend &backend) { return backend.approvals().waiting(); },
                            [this](Result<std::vector<WaitingCall>> waiting) {
                                if (!waiting) {
                                    Q_EMIT problem(sentence(waiting.error().message));
                                    return;
                                }
                                m_waiting = std::move(*waiting);
                                Q_EMIT waitingChanged();
                            });
}

Result<> Workspace::review(const Finding &finding, ReviewState state, const std::string &note)
{
    return m_backend->sessions().review(finding, state, note);
}

Result<> Workspace::addNote(EntryId row, const std::string &text)
{
    return m_backend->sessions().addNote(row, text);
}

Result<> Workspace::clearSession(const std::string &session)
{
    return m_backend->sessions().clear(session, std::nullopt);
}

void Workspace::adopt(Rules rules)
{
    // The watcher may deliver rules that it read before this window's last edit.
    if (rules.revision <= m_rules.revision)
        return;
    m_rules = std::move(rules);
    Q_EMIT rulesChanged();
}

Result<ChangeSet> Workspace::apply(const ChangeSet &changes, const QString &undoText)
{
    Result<ChangeSet> applied = m_backend->rules().apply(changes);
    // Also after a conflict, so that the window shows what the conflict was with.
    if (Result<Rules> rules = m_backend->rules().load())
        adopt(std::move(*rules));
    if (applied)
        remember(undoText, *applied);
    return applied;
}

void Workspace::applyInBackground(ChangeSet changes, const QString &undoText, Saved saved)
{
    const auto applied = std::make_shared<ChangeSet>(std::move(changes));
    // Until it is on the stack, an undo would take back the edit before it.
    m_undoAction->setEnabled(false);
    m_redoAction->setEnabled(false);
    runInBackground(
        [applied](Backend &backend) -> Result<> {
            TW_ASSIGN(*applied, backend.rules().apply(*applied));
            return {};
        },
        [this, applied, undoText, saved = std::move(saved)](const Result<> &outcome) {
            if (outcome)
                remember(undoText, *applied);
            m_undoAction->setEnabled(m_undoStack.canUndo());
            m_redoAction->setEnabled(m_undoStack.canRedo());
            saved(outcome);
        });
}

void Workspace::editConfigs(std::vector<ConfigChange> changes, Saved saved)
{
    m_editor.run(
        [changes = std::move(changes)](Backend &backend) -> Result<> {
            TW_TRY(backend.setup().apply(changes));
            return {};
        },
        std::move(saved));
}

void Workspace::runInBackground(Step step, Saved saved)
{
    struct Written {
        Result<> outcome;
        Result<Rules> rules;
    };
    m_editor.run(
        [step = std::move(step)](Backend &backend) -> Result<Written> {
            return Written{step(backend), backend.rules().load()};
        },
        [this, saved = std::move(saved)](Result<Written> written) {
            if (written && written->rules)
                adopt(std::move(*written->rules));
            saved(written ? written->outcome : fail(written.error()));
        });
}

bool Workspace::applyOrReport(const ChangeSet &changes, const QString &undoText)
{
    const Result<ChangeSet> applied = apply(changes, undoText);
    if (!applied)
        reportUnchanged(applied.error());
    return applied.has_value();
}

void Workspace::reportUnchanged(const Error &cause)
{
    Q_EMIT problem(tr("Nothing was changed: %1.").arg(shown(cause.message)));
}

Result<> Workspace::apply(const AgentEdit &edit)
{
    const Result<std::optional<Agent>> applied = m_backend->rules().editAgent(edit);
    TW_ASSIGN(Rules rules, m_backend->rules().load());
    adopt(std::move(rules));
    return applied ? Result<>() : fail(applied.error());
}

Result<> Workspace::stopService(const RunningService &service)
{
    return m_backend->live().stopService(service);
}

Result<> Workspace::resetRefusals(const StoredAllowlist &allowlist)
{
    const auto cleared = std::make_shared<std::vector<Refusal>>();
    const Step reset = [allowlist, cleared](Backend &backend) -> Result<> {
        TW_ASSIGN(*cleared, backend.rules().resetRefusals(allowlist));
        return {};
    };
    TW_TRY(reset(*m_backend));
    remember(
        tr("reset refused names"),
        [allowlist, cleared](Backend &backend) {
            return backend.rules().restoreRefusals(allowlist, *cleared);
        },
        reset);
    return {};
}

void Workspace::remember(const QString &text, const ChangeSet &applied)
{
    const auto applying = [changes = std::make_shared<const ChangeSet>(applied)](bool inverts) {
        return [changes, inverts](Backend &backend) -> Result<> {
            TW_TRY(backend.rules().apply(inverts ? changes->inverted() : *changes));
            return {};
        };
    };
    if (!applied.isEmpty())
        remember(text, applying(true), applying(false));
}

void Workspace::remember(const QString &text, Step undo, Step redo)
{
    const auto reporting = [this](Step step, const QString &success, const QString &failure) {
        return [this, step = std::move(step), success, failure](const std::function<void()> &failed) {
            runInBackground(step, [this, success, failure, failed](const Result<> &outcome) {
                if (outcome)
                    return Q_EMIT notice(success);
                failed();
                Q_EMIT problem(failure.arg(shown(outcome.error().message)));
            });
        };
    };
    m_undoStack.push(new CommittedEdit(
        m_undoStack, asMenuText(text),
        reporting(std::move(undo), tr("Undone: %1.").arg(text), tr("That cannot be undone: %1.")),
        reporting(std::move(redo), tr("Redone: %1.").arg(text), tr("That cannot be redone: %1."))));
}

} // namespace tw::ui
