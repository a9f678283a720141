#include "ui/workspace/workspace.h"

#include "ui/look/plaintext.h"

#include <QAction>
#include <QFile>

using namespace std::chrono_literals;

namespace tw::ui {
namespace {

/// An edit that has already been committed. If undoing or redoing it fails, it leaves the stack.
class CommittedEdit : public QUndoCommand {
public:
    CommittedEdit(const QString &text, std::function<bool()> undo, std::function<bool()> redo)
        : QUndoCommand(text)
        , m_undo(std::move(undo))
        , m_redo(std::move(redo))
    {
    }

    void undo() override { setObsolete(!m_undo()); }
    void redo() override { setObsolete(!std::exchange(m_justPushed, false) && !m_redo()); }

private:
    std::function<bool()> m_undo;
    std::function<bool()> m_redo;
    bool m_justPushed = true;
};

} // namespace

Result<std::unique_ptr<Workspace>> Workspace::open(const StoreFolder &folder)
{
    const BackendPool::Opener openBackend = [folder] { return openLocalBackend(folder, actor()); };
    TW_ASSIGN(auto backend, openBackend());
    TW_ASSIGN(Rules rules, backend->rules().load());
    // Edits are written on the GUI thread, which must not hang on another writer for long.
    backend->setLockTimeout(2s);
    TW_TRY(backend->approvals().attend());
    return std::unique_ptr<Workspace>(
        new Workspace(folder, openBackend, std::move(backend), std::move(rules)));
}

Workspace::Workspace(StoreFolder folder, BackendPool::Opener openBackend, std::unique_ptr<Backend> backend,
                     Rules rules)
    : m_folder(std::move(folder))
    , m_backend(std::move(backend))
    , m_rules(std::move(rules))
    , m_preferences(m_folder)
    , m_pool(std::move(openBackend))
    , m_watcher(m_pool, 60ms)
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

Result<ChangeSet> Workspace::commit(const ChangeSet &changes)
{
    Result<ChangeSet> applied = m_backend->rules().apply(changes);
    // Also after a conflict, so that the window shows what the conflict was with.
    if (Result<Rules> rules = m_backend->rules().load())
        adopt(std::move(*rules));
    return applied;
}

Result<ChangeSet> Workspace::apply(const ChangeSet &changes, const QString &undoText)
{
    TW_ASSIGN(const ChangeSet applied, commit(changes));
    const auto committing = [this](const ChangeSet &step) {
        return [this, step]() -> Result<> {
            TW_TRY(commit(step));
            return {};
        };
    };
    if (!applied.isEmpty())
        remember(undoText, committing(applied.inverted()), committing(applied));
    return applied;
}

bool Workspace::applyOrReport(const ChangeSet &changes, const QString &undoText)
{
    const Result<ChangeSet> applied = apply(changes, undoText);
    if (!applied)
        Q_EMIT problem(tr("Nothing was changed: %1.").arg(shown(applied.error().message)));
    return applied.has_value();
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
    const Step reset = [this, allowlist, cleared]() -> Result<> {
        TW_ASSIGN(*cleared, m_backend->rules().resetRefusals(allowlist));
        return {};
    };
    TW_TRY(reset());
    remember(
        tr("reset refused names"),
        [this, allowlist, cleared] { return m_backend->rules().restoreRefusals(allowlist, *cleared); },
        reset);
    return {};
}

void Workspace::remember(const QString &text, Step undo, Step redo)
{
    const auto reporting = [this](Step step, const QString &success, const QString &failure) {
        return [this, step = std::move(step), success, failure] {
            const Result<> done = step();
            if (done)
                Q_EMIT notice(success);
            else
                Q_EMIT problem(failure.arg(shown(done.error().message)));
            return done.has_value();
        };
    };
    m_undoStack.push(new CommittedEdit(
        asMenuText(text),
        reporting(std::move(undo), tr("Undone: %1.").arg(text), tr("That cannot be undone: %1.")),
        reporting(std::move(redo), tr("Redone: %1.").arg(text), tr("That cannot be redone: %1."))));
}

} // namespace tw::ui
