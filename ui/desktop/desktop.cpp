#include "ui/desktop/desktop.h"

#include "core/audit/entryformat.h"
#include "core/base/sha256.h"
#include "ui/desktop/autostart.h"
#include "ui/look/plaintext.h"

#include <QApplication>
#include <QDBusMessage>
#include <QDir>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

constexpr std::size_t mostNotifications = 5;
constexpr qsizetype longestShownCall = 200;
constexpr qint64 keepsRunningKey = 0;

QString busNameFor(const StoreFolder &folder)
{
    const QString path = QDir(QFile::decodeName(folder.path().c_str())).canonicalPath();
    return u"org.toolwarden.Toolwarden.store"_s
           + toQString(toHex(Sha256().add(path.toStdString()).digest())).left(16);
}

} // namespace

Desktop::Desktop(Workspace &workspace, QWidget &window, const QDBusConnection &bus)
    : m_workspace(workspace)
    , m_window(window)
    , m_bus(bus)
    , m_notifier(bus)
    , m_tray(workspace)
{
    m_bus.registerObject(u"/"_s, this, QDBusConnection::ExportScriptableSlots);
    m_bus.registerService(busNameFor(workspace.folder()));
    window.installEventFilter(this);
    m_tray.setParent(this);
    m_tray.show();

    connect(&workspace, &Workspace::waitingChanged, this, &Desktop::notify);
    connect(&m_tray, &TrayIcon::quitRequested, this, &Desktop::quitRequested);
    connect(&m_tray, &TrayIcon::openRequested, this,
            [this] { m_workspace.waiting().empty() ? open() : review({}); });
    // A call must never wait where nobody can see it.
    connect(&m_notifier, &Notifier::failed, this, [this] {
        if (!m_window.isVisible() && !m_workspace.waiting().empty())
            review({});
    });
}

Desktop::~Desktop()
{
    m_bus.unregisterService(busNameFor(m_workspace.folder()));
}

bool Desktop::handOver(const QDBusConnection &bus, const StoreFolder &folder, bool opens)
{
    const QDBusMessage message = QDBusMessage::createMethodCall(
        busNameFor(folder), u"/"_s, opens ? u"org.toolwarden.Toolwarden"_s : u"org.freedesktop.DBus.Peer"_s,
        opens ? u"open"_s : u"Ping"_s);
    return bus.call(message, QDBus::Block, 3000).type() == QDBusMessage::ReplyMessage;
}

void Desktop::open()
{
    m_window.setWindowState(m_window.windowState() & ~Qt::WindowMinimized);
    m_window.show();
    m_window.raise();
    m_window.activateWindow();
}

void Desktop::review(EntryId call)
{
    open();
    Q_EMIT reviewRequested(call);
}

bool Desktop::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::Close)
        QMetaObject::invokeMethod(this, &Desktop::onWindowClosed, Qt::QueuedConnection);
    return false;
}

void Desktop::onWindowClosed()
{
    Preferences &preferences = m_workspace.preferences();
    if (!preferences.keepsRunning()
        || (!QSystemTrayIcon::isSystemTrayAvailable() && !m_notifier.isAvailable()))
        return Q_EMIT quitRequested();
    if (!preferences.isFirstTime(u"keeps_running"_s))
        return;
    Notifier::Notification notification{tr("Toolwarden keeps running"),
                                        tr("Calls can still ask you. Settings has a switch for this."),
                                        [this] { open(); },
                                        {{tr("Quit"), [this] { Q_EMIT quitRequested(); }}}};
    if (!startsAtLogin())
        notification.buttons.prepend(
            {tr("Start at login"), [this] {
                 if (const Result<> set = setStartsAtLogin(true, m_workspace.folder()); !set) {
                     open();
                     Q_EMIT m_workspace.problem(sentence(set.error().message));
                 }
             }});
    m_notifier.show(keepsRunningKey, notification);
}

void Desktop::notify()
{
    const std::vector<WaitingCall> &waiting = m_workspace.waiting();
    std::erase_if(m_notified, [&](EntryId id) {
        const bool isOver =
            std::ranges::none_of(waiting, [&](const WaitingCall &call) { return call.entry.id == id; });
        if (isOver)
            m_notifier.close(number(id));
        return isOver;
    });
    for (const WaitingCall &call : waiting) {
        if (m_notified.size() < mostNotifications && m_notified.insert(call.entry.id).second) {
            m_notifier.show(number(call.entry.id), notificationOf(call));
            QApplication::alert(&m_window);
        }
    }
}

Notifier::Notification Desktop::notificationOf(const WaitingCall &call)
{
    const Entry &entry = call.entry;
    const auto answering = [this, id = entry.id](bool allows) {
        return [this, id, allows] {
            if (const auto answered = m_workspace.approvals().answer({&id, 1}, {.allows = allows}); !answered)
                Q_EMIT m_workspace.problem(sentence(answered.error().message));
        };
    };
    const auto reviewing = [this, id = entry.id] { review(id); };
    const std::optional<std::string> command =
        entry.target ? std::nullopt : commandLineOf(valueOf(entry.input));
    const QString whole =
        shown(command.value_or(toolNameOf(entry) + ' ' + entry.input.value_or(JsonText()).text));
    const QString agent = shown(shortened(entry.caller.value_or("An agent"), 40));
    const QString project = shownFolderName(call.project.value_or(entry.cwd.value_or("")));
    Notifier::Notification notification{project.isEmpty() ? tr("%1 asks").arg(agent)
                                                          : tr("%1 asks in %2").arg(agent, project),
                                        whole,
                                        reviewing,
                                        {{tr("Allow"), answering(true)}, {tr("Deny"), answering(false)}},
                                        int(std::max<std::int64_t>(1, call.secondsLeft()) * 1000)};
    // What has not been seen whole must not be allowed from here.
    if (whole.size() > longestShownCall) {
        notification.body = shown(toolNameOf(entry) + ": " + summarize(entry)).left(longestShownCall) + u'…';
        notification.buttons.first() = {tr("Review"), reviewing};
    }
    return notification;
}

} // namespace tw::ui
