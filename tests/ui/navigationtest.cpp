#include "tests/ui/driver.h"
#include "ui/desktop/autostart.h"
#include "ui/shell/navigationrail.h"

#include <QTableView>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolButton>

namespace tw::test {

class NavigationTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void theSidebarHasSixPages()
    {
        Sandbox box;
        Driver user(box, "coverage");
        QStringList titles;
        for (const QToolButton *button :
             user.window().findChild<ui::NavigationRail *>()->findChildren<QToolButton *>())
            titles << button->text();
        COMPARE_TEXT(titles.join(u'|'), "Sessions|Audit trail|Live tail|Approvals|Access management|Setup");
        VERIFY_HAS(user.window().windowTitle(), "Setup");
        user.choose("setupTabs", 3);
        QVERIFY(user.showing("installSkill") && !user.showing("checkCoverage"));
    }

    void thePaletteGoesRunsAndSearches()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        box.importCalls(callLine(1, "zebra") + callLine(2, "other"));
        Driver user(box, "audit");
        const auto run = [&](const char *words) {
            user.trigger("palette");
            user.type("paletteSearch", words);
        };
        user.press("auditSearch", Qt::Key_K, Qt::ControlModifier);
        user.type("paletteSearch", "allowl\n");
        user.find("newAllowlist");
        run("policy new\n");
        COMPARE_TEXT(user.dialog()->windowTitle(), "Create Policy");
        user.dialog()->reject();
        run("no reporting\n");
        COMPARE_TEXT(
            user.find<QTableView>("policyTable")->currentIndex().siblingAtColumn(1).data().toString(),
            "No reporting access");
        run("zebra\n");
        QTRY_COMPARE(user.rows("auditTable"), 1);
    }

    void theManualOpensAtThePageAndItsLinksWork()
    {
        Sandbox box;
        Driver user(box, "approvals");
        user.press("waitingPage", Qt::Key_F1);
        QVERIFY(user.text("manualText").startsWith(asText("Approvals")));
        auto *text = user.find<QTextBrowser>("manualText");
        Q_EMIT text->anchorClicked(QUrl(asText("conditions.md#path")));
        COMPARE_TEXT(text->textCursor().block().text(), "@path");
        Q_EMIT text->anchorClicked(QUrl(asText("../README.md")));
        VERIFY_HAS(user.text("manualText"), "shows what AI agents did");
        user.type("manualFind", "0x54575244\n");
        COMPARE_TEXT(text->textCursor().selectedText(), "0x54575244");
    }

    void theSettingsDialogHasEverySetting()
    {
        Sandbox box;
        Driver user(box, "audit");
        user.trigger("settings");
        for (const Setting &setting : allSettings()) {
            user.choose("settingsTabs", int(setting.group));
            QVERIFY2(user.showing(std::string(setting.key).c_str()), setting.key.data());
        }
        user.choose("settingsTabs", 0);
        user.choose("unmatched", 2);
        user.choose("settingsTabs", 3);
        user.click("startAtLogin");
        user.click("keepRunning");
        user.click("accept");
        QTRY_VERIFY(box.rules().settings.unmatched == Action::Ask);
        QVERIFY(ui::startsAtLogin() && !user.workspace().preferences().keepsRunning());
    }
};

TW_SUITE(NavigationTest);

} // namespace tw::test

#include "navigationtest.moc"
