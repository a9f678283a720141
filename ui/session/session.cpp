#include "ui/session/session.h"

#include "core/store/refusallog.h"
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

Result<std::unique_ptr<Session>> Session::open(const StoreFolder &folder)
{
    TW_ASSIGN(Store store, Store::openUsingReserve(folder));
    TW_ASSIGN(Rules rules, RuleStore(store).load());
    // Edits are written on the GUI thread, which must not hang on another writer for long.
    store.database().setLockTimeout(2s);
    std::optional<Presence> presence;
    if (!store.database().isReadOnly()) {
        TW_ASSIGN(presence, Presence::open(folder));
        TW_TRY(presence->attend());
    }
    return std::unique_ptr<Session>(new Session(std::move(store), std::move(rules), std::move(presence)));
}

Session::Session(Store store, Rules rules, std::optional<Presence> presence)
    : m_store(std::move(store))
    , m_rules(std::move(rules))
    , m_presence(std::move(presence))
    , m_preferences(folder())
    , m_watcher(folder(), 60ms)
    , m_loader(folder())
    , m_waitingLoader(folder())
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

    connect(&m_watcher, &StoreWatcher::trailAdvanced, this, &Session::trailAdvanced);
    connect(&m_watcher, &StoreWatcher::rulesRevised, this, &Session::reload);
    connect(&m_watcher, &StoreWatcher::servicesChanged, this, &Session::servicesChanged);
    connect(&m_watcher, &StoreWatcher::waitingChanged, this, &Session::loadWaiting);
    connect(&m_watcher, &StoreWatcher::failed, this,
            [this](const Error &error) { Q_EMIT problem(sentence(error.message)); });
}

void Session::reload()
{
    m_loader.restart([](Store &store) { return RuleStore(store).load(); },
                     [this](Result<Rules> rules) {
                         if (rules)
                             adopt(std::move(*rules));
                         else
                             Q_EMIT problem(sentence(rules.error().message));
                     });
}

void Session::loadWaiting()
{
    m_waitingLoader.restart([](Store &store) { return ApprovalStore(store).waiting(); },
                            [this](Result<std::vector<WaitingCall>> waiting) {
                                if (!waiting) {
                                    Q_EMIT problem(sentence(waiting.error().message));
                                    return;
                                }
                                m_waiting = std::move(*waiting);
                                Q_EMIT waitingChanged();
                            });
}

Result<> Session::answer(EntryId id, bool allows, const std::string &note)
{
    return ApprovalStore(m_store).answer(id, {allows, actor().name, note});
}

void Session::adopt(Rules rules)
{
    // The watcher may deliver rules that it read before this window's last edit.
    if (rules.revision <= m_rules.revision)
        return;
    m_rules = std::move(rules);
    Q_EMIT rulesChanged();
}

Result<ChangeSet> Session::commit(const ChangeSet &changes)
{
    RuleStore ruleStore(m_store);
    Result<ChangeSet> applied = ruleStore.apply(changes, actor());
    // Also after a conflict, so that the window shows what the conflict was with.
    if (Result<Rules> rules = ruleStore.load())
        adopt(std::move(*rules));
    return applied;
}

Result<ChangeSet> Session::apply(const ChangeSet &changes, const QString &undoText)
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

bool Session::applyOrReport(const ChangeSet &changes, const QString &undoText)
{
    const Result<ChangeSet> applied = apply(changes, undoText);
    if (!applied)
        Q_EMIT problem(tr("Nothing was changed: %1.").arg(shown(applied.error().message)));
    return applied.has_value();
}

Result<> Session::apply(const AgentEdit &edit)
{
    const Result<std::optional<Agent>> applied = RuleStore(m_store).apply(edit, actor());
    TW_ASSIGN(Rules rules, RuleStore(m_store).load());
    adopt(std::move(rules));
    return applied ? Result<>() : fail(applied.error());
}

Result<> Session::stopService(const RunningService &service)
{
    return ServiceList(m_store).requestStop(service.owner);
}

Result<> Session::resetRefusals(const StoredAllowlist &allowlist)
{
    const auto cleared = std::make_shared<std::vector<Refusal>>();
    const Step reset = [this, allowlist, cleared]() -> Result<> {
        TW_ASSIGN(*cleared, RefusalLog(m_store).reset(allowlist, actor()));
        return {};
    };
    TW_TRY(reset());
    remember(
        tr("reset refused names"),
        [this, allowlist, cleared] { return RefusalLog(m_store).restore(allowlist, *cleared, actor()); },
        reset);
    return {};
}

void Session::remember(const QString &text, Step undo, Step redo)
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
