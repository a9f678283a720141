#include "tests/support/sampleskill.h"
#include "tests/ui/driver.h"

#include <QAction>

namespace tw::test {

class SkillsPageTest : public Suite {
    Q_OBJECT

    static void beginInstall(Driver &user, const std::string &source)
    {
        user.trigger("installSkill");
        user.type("skillSource", (source + '\n').c_str());
        user.find("skillFacts");
    }

private Q_SLOTS:
    void approvingOneAndDecliningOneRunsExactlyOne()
    {
        Sandbox box;
        Driver user(box, "skills");
        TRY_TEXT(user.text("stateTitle"), "No skills yet");
        beginInstall(user, writeSkill(box, threeSteps));
        VERIFY_HAS(user.text("skillFacts"), "Greets <b>people</b>");
        VERIFY_HAS(user.text("skillFiles"), "lifecycle.yaml");
        QCOMPARE(box.shell("test -e home/.agent").status, 1);

        user.click("accept");
        TRY_TEXT(user.text("command"), "echo one | tee -a " + box.path("home/ran"));
        VERIFY_HAS(user.text("commandEffects"), box.path("home/ran"));
        QVERIFY(!user.action("approveCommand")->isEnabled());
        QTRY_VERIFY(user.action("approveCommand")->isEnabled());
        QTest::keyClick(user.find("command"), Qt::Key_Return);
        QVERIFY(user.action("approveCommand")->isEnabled());
        user.click("approveCommand");
        TRY_TEXT(user.text("step"), "Command 2 of 3");
        TRY_TEXT(user.text("output"), "one\n");
        user.click("declineCommand");
        TRY_HAS(user.text("dialogBanner"), "Command 2 was declined");
        user.dialog()->reject();

        COMPARE_TEXT(box.read("home/ran"), "one\n");
        QCOMPARE(box.search("skill:greeter status:ok exit:0 one").size(), 1);
        QCOMPARE(box.search("skill:greeter status:denied two").size(), 1);
        TRY_TEXT(user.column("skillTable", 1) + user.column("skillTable", 3), "incomplete2 calls");

        user.clickCell("skillTable", 0);
        user.trigger("resumeSkill");
        user.click("accept");
        TRY_TEXT(user.text("step"), "Command 2 of 3");
        user.dialog()->reject();
        QTRY_VERIFY(!user.dialog());
        QCOMPARE(box.search("status:denied").size(), 2);
        TRY_TEXT(user.column("skillTable", 3), "3 calls");
        user.clickCell("skillTable", 0, 3);
        QTRY_COMPARE(user.rows("auditTable"), 3);
    }

    void aCommandCanBeStoppedAndAStrangerReviewed()
    {
        Sandbox box;
        box.write("home/.codex/skills/found/SKILL.md", "---\ndescription: x\n---\n");
        Driver user(box, "skills");
        beginInstall(user, writeSkill(box, "install:\n- command: echo started; sleep 60"));
        user.click("accept");
        user.trigger("approveCommand");
        TRY_TEXT(user.text("output"), "started\n");
        user.click("stopCommand");
        TRY_HAS(user.text("dialogBanner"), "did not finish");
        user.dialog()->reject();

        TRY_TEXT(user.column("skillTable", 1), "never consented|incomplete");
        user.clickCell("skillTable", 0);
        user.trigger("reviewSkill");
        user.click("accept");
        TRY_HAS(user.text("dialogBanner"), "is on record");
        user.dialog()->reject();
        box.write("home/.codex/skills/found/SKILL.md", "---\ndescription: y\n---\n");
        user.goTo("audit");
        user.goTo("skills");
        TRY_TEXT(user.column("skillTable", 1), "changed|incomplete");
    }
};

TW_SUITE(SkillsPageTest);

} // namespace tw::test

#include "skillspagetest.moc"
