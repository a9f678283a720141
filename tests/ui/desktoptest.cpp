#include "ui/desktop/desktop.h"
#include "tests/support/askinghook.h"
#include "tests/ui/driver.h"
#include "ui/desktop/autostart.h"

#include <QDBusConnectionInterface>
#include <QSignalSpy>

using namespace Qt::StringLiterals;

namespace tw::test {
namespace {

/// A session bus of its own, on which dunst can show notifications on a virtual screen.
class PrivateDesktop {
public:
    explicit PrivateDesktop(Sandbox &box)
        : m_box(box)
    {
        const std::string config = box.write(
            "bus.conf",
            "<busconfig><type>session</type><listen>unix:path=" + box.path("bus")
                + R"(</listen><policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>)");
        address = start("dbus-daemon", {"--config-file", config, "--print-address", "--nofork"});
        bus = QDBusConnection::connectToBus(asText(address), asText(box.path("bus")));
    }
    ~PrivateDesktop()
    {
        QDBusConnection::disconnectFromBus(bus.name());
        for (; !m_processes.empty(); m_processes.pop_back()) {
            m_processes.back()->terminate();
            m_processes.back()->waitForFinished();
        }
    }
    Q_DISABLE_COPY_MOVE(PrivateDesktop)

    void startDunst()
    {
        const std::string display = start("Xvfb", {"-displayfd", "1", "-nolisten", "tcp"});
        // It offers the buttons of its notifications through a menu program, which here picks by a file.
        const std::string config = m_box.write("dunstrc", "[global]\nmarkup = full\ndmenu = grep -m1 -f "
                                                              + m_box.path("button") + '\n');
        m_processes.push_back(m_box.startProgram("env", {"-u", "WAYLAND_DISPLAY", "DISPLAY=:" + display,
                                                         "DBUS_SESSION_BUS_ADDRESS=" + address, "dunst",
                                                         "-print", "-config", config}));
        if (!QTest::qWaitFor(
                [&] {
                    return bus.interface()->isServiceRegistered(u"org.freedesktop.Notifications"_s).value();
                },
                20'000))
            qFatal("dunst did not start: %s", m_processes.back()->readAllStandardError().data());
    }

    /// What dunst has said of the notifications that it got.
    const QString &printed()
    {
        return m_printed += QString::fromUtf8(m_processes.back()->readAllStandardOutput());
    }
    int showing() const
    {
        return askDunst(u"org.freedesktop.DBus.Properties"_s, u"Get"_s,
                        {u"org.dunstproject.cmd0"_s, u"displayedLength"_s})
            .value<QDBusVariant>()
            .variant()
            .toInt();
    }
    void press(const std::string &button)
    {
        m_box.write("button", "^#" + button);
        askDunst(u"org.dunstproject.cmd0"_s, u"ContextMenuCall"_s);
    }

    std::string address;
    QDBusConnection bus{QString()};

private:
    /// Returns its first line.
    std::string start(const std::string &program, const Strings &arguments)
    {
        QProcess &process = *m_processes.emplace_back(m_box.startProgram(program, arguments));
        if (!QTest::qWaitFor([&] { return process.canReadLine(); }, 20'000))
            qFatal("%s did not start: %s", program.c_str(), process.readAllStandardError().data());
        return process.readLine().trimmed().toStdString();
    }

    QVariant askDunst(const QString &interface, const QString &method,
                      const QVariantList &arguments = {}) const
    {
        QDBusMessage message = QDBusMessage::createMethodCall(
            u"org.freedesktop.Notifications"_s, u"/org/freedesktop/Notifications"_s, interface, method);
        message.setArguments(arguments);
        return bus.call(message).arguments().value(0);
    }

    Sandbox &m_box;
    std::vector<std::unique_ptr<QProcess>> m_processes;
    QString m_printed;
};

} // namespace

class DesktopTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void aClosedWindowStillAsksThroughNotifications()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        PrivateDesktop session(box);
        session.startDunst();
        Driver user(box, "audit");
        ui::Desktop desktop(user.workspace(), user.window(), session.bus);
        const QSignalSpy quits(&desktop, &ui::Desktop::quitRequested);
        user.window().close();
        TRY_HAS(session.printed(), "Toolwarden keeps running");
        QTRY_COMPARE(session.showing(), 1);
        session.press("Start at login");
        QTRY_VERIFY(ui::startsAtLogin() && session.showing() == 0);
        VERIFY_HAS(box.read("home/.config/autostart/org.toolwarden.Toolwarden.desktop"),
                   "toolwarden-gui\" --hidden --home \"" + box.path("store"));

        for (const bool allows : {true, false}) {
            const auto hook = startShellHook(box, "git push '<b>' && echo &amp;");
            QTRY_COMPARE(session.showing(), 1);
            TRY_HAS(session.printed(), "claude asks in shop");
            VERIFY_HAS(session.printed(), "git push '&lt;b&gt;' &amp;&amp; echo &amp;amp;");
            VERIFY_HAS(desktop.findChild<QSystemTrayIcon *>()->toolTip(), "1 waiting");
            session.press(allows ? "Allow" : "Deny");
            QTRY_COMPARE(hook->state(), QProcess::NotRunning);
            QCOMPARE(wasLetThrough(*hook), allows);
            QTRY_VERIFY(session.showing() == 0 && user.workspace().waiting().empty());
        }
        QVERIFY(quits.isEmpty() && !user.window().isVisible());

        const auto hook = startShellHook(box, "git push " + std::string(300, 'x') + " --force");
        QTRY_COMPARE(session.showing(), 1);
        session.press("Review");
        QTRY_VERIFY(user.window().isVisible());
        VERIFY_LACKS(session.printed().section(u"xxx"_s, -1), "Allow");
        user.goTo("waiting");
        user.trigger("denyCall");
        QVERIFY(!wasLetThrough(*hook));
    }

    void aNotificationGoesWhenItsCallIsAnsweredElsewhere()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        PrivateDesktop session(box);
        session.startDunst();
        Driver user(box, "approvals");
        const ui::Desktop desktop(user.workspace(), user.window(), session.bus);
        const auto hook = startShellHook(box, "git push");
        QTRY_COMPARE(session.showing(), 1);
        user.trigger("allowOnce");
        QTRY_COMPARE(session.showing(), 0);
        QVERIFY(wasLetThrough(*hook));
    }

    void withNoTrayAndNoNotificationsNothingWaitsUnseen()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        const PrivateDesktop session(box);
        Driver user(box, "approvals");
        const ui::Desktop desktop(user.workspace(), user.window(), session.bus);
        user.window().hide();
        const auto hook = startShellHook(box, "git push");
        QTRY_VERIFY(user.window().isVisible());
        user.trigger("denyCall");
        QVERIFY(!wasLetThrough(*hook));
        const QSignalSpy quits(&desktop, &ui::Desktop::quitRequested);
        user.window().close();
        QTRY_COMPARE(quits.size(), 1);
    }

    void aSecondStartShowsTheFirstWindow()
    {
        Sandbox box;
        const PrivateDesktop session(box);
        Driver user(box, "audit");
        const ui::Desktop desktop(user.workspace(), user.window(), session.bus);
        user.window().hide();
        for (const bool isHidden : {true, false}) {
            Strings words{"DBUS_SESSION_BUS_ADDRESS=" + session.address, "toolwarden-gui", "--hidden"};
            words.resize(isHidden ? 3 : 2);
            const auto second = box.startProgram("env", words);
            QTRY_COMPARE(second->state(), QProcess::NotRunning);
            QVERIFY(second->exitCode() == 0 && user.window().isVisible() != isHidden);
        }
    }
};

TW_SUITE(DesktopTest);

} // namespace tw::test

#include "desktoptest.moc"
