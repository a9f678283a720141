#include "tests/support/testteam.h"
#include "tests/ui/screencheck.h"
#include "ui/look/theme.h"

#include <QApplication>

namespace tw::test {
namespace {

void checkInBothThemes(Driver &user, const char *name)
{
    for (const bool isDark : {true, false}) {
        ui::applyTheme(isDark ? ui::Theme::Dark : ui::Theme::Light);
        checkScreen(user, name, isDark);
    }
}

} // namespace

class TeamPagesTest : public SuiteOnBothStores {
    Q_OBJECT

private Q_SLOTS:
    void anAdminSeesTheFleetAndPublishesAfterTheReplay()
    {
        TestHub hub(newDatabase());
        const Sandbox laptop;
        hub.join(laptop, "ada");
        hookAnswer(laptop, "rm notes");
        outputOf(laptop, {"team", "sync"});
        Sandbox box;
        Driver admin(box, "sessions", HubLogin{hub.url(), hub.adminToken()});
        TRY_TEXT(admin.column("sessionTable", 10), "ada");
        checkInBothThemes(admin, "hub-sessions");
        admin.goTo("tail");
        hookAnswer(laptop, "make live");
        outputOf(laptop, {"team", "sync"});
        TRY_HAS(admin.column("tailTable", 5), "make live");

        hub.box.importPolicies(noRemovals);
        admin.goTo("policy");
        QTRY_COMPARE(admin.rows("policyTable"), 1);
        checkInBothThemes(admin, "hub-access");
        admin.goTo("machines");
        TRY_TEXT(admin.column("machineTable", 4), "sound");

        admin.trigger("publish");
        TRY_HAS(admin.text("fleetSummary"), "1 call newly denied");
        TRY_HAS(admin.column("fleetCalls", 5), "rm notes");
        checkInBothThemes(admin, "hub-publish");
        admin.click("accept");
        TRY_HAS(admin.text("baselineNote"), "Baseline 1");
        TRY_HAS(admin.column("machineTable", 5), "It runs baseline 0, not 1");

        admin.trigger("publish");
        admin.click("onlyObserve");
        TRY_HAS(admin.text("publishWarning"), "the rules that baseline 1 enforces stop nothing");
        checkInBothThemes(admin, "hub-observe");
        admin.dialog()->reject();

        admin.trigger("invite");
        admin.click("accept");
        TRY_HAS(admin.text("joinCommand"), "toolwarden team join " + hub.url());
        QCOMPARE(Sandbox().shell(admin.text("joinCommand").toStdString() + " --no-timer --name bob").status,
                 0);
        checkInBothThemes(admin, "hub-invite");
        admin.dialog()->reject();
        admin.trigger("revoke");
        admin.click("accept");
        TRY_TEXT(admin.column("machineTable", 4), "revoked|sound");
        checkInBothThemes(admin, "hub-machines");
        admin.trigger("showRows");
        TRY_TEXT(admin.column("auditTable", 13), "ada|ada");
        checkInBothThemes(admin, "hub-audit");
    }

    void aUserJoinsSeesWhatIsSharedAndLeaves()
    {
        TestHub hub(newDatabase());
        hub.box.importPolicies(noRemovals);
        hub.publish();
        Sandbox box;
        Driver user(box, "team");
        user.trigger("joinTeam");
        user.type("hubUrl", hub.url().c_str());
        user.type("teamToken", hub.invite().c_str());
        user.type("machineName", "ada");
        checkInBothThemes(user, "team-join");
        user.click("accept");
        TRY_TEXT(user.column("baselineTable", 0), "no-removals");
        TRY_HAS(user.text("teamFacts"), "Results, errors, prompts and replies.");
        QCOMPARE(box.shell("ls home/.config/systemd/user/*.timer").status, 0);
        hookAnswer(box, "ls");
        user.trigger("syncTeam");
        TRY_HAS(user.text("teamBanner"), "Sent");
        QCOMPARE(hub.count("machine:ada"), 1);
        checkInBothThemes(user, "team");
        user.trigger("leaveTeam");
        user.click("accept");
        QTRY_VERIFY(!user.dialog() && !user.showing("teamFacts"));
        COMPARE_TEXT(hub.machine("ada")["state"].text(), "left");
    }

    void theSwitcherOpensASecondWindowOnlyWithTheRightToken()
    {
        const TestHub hub(newDatabase());
        Sandbox box;
        Driver user(box, "audit");
        user.trigger("openHub");
        user.type("hubUrl", hub.url().c_str());
        user.type("adminToken", "wrong");
        user.click("accept");
        TRY_HAS(user.text("dialogBanner"), "answered 40");
        checkInBothThemes(user, "hub-open");
        user.type("adminToken", hub.adminToken().c_str());
        user.click("accept");
        const auto hubWindows = [&] {
            return std::ranges::count_if(QApplication::topLevelWidgets(), [&](const QWidget *window) {
                return window->windowTitle().endsWith(asText(hub.url()));
            });
        };
        QTRY_COMPARE(hubWindows(), 1);
        VERIFY_LACKS(box.read("store/window.ini"), hub.adminToken());
    }
};

TW_SUITE(TeamPagesTest);

} // namespace tw::test

#include "teampagestest.moc"
