#include "tests/support/claudehistory.h"
#include "tests/support/claudesession.h"
#include "tests/ui/driver.h"
#include "ui/sessions/listmodels.h"

#include <QComboBox>
#include <QHeaderView>
#include <QTreeWidget>

using namespace Qt::StringLiterals;

namespace tw::test {
namespace {

void importTwoSessions(Sandbox &box)
{
    box.importCalls(leakingSession("leak").text());
    box.importCalls(ClaudeSession("plain", *parseTimestamp("2026-03-02T09:00:00Z"), "/srv/blog")
                        .prompt("Mend the <b>typo</b>")
                        .edit("a.md", "teh", "the")
                        .text());
}

QString currentStep(const Driver &user)
{
    const auto *story = qobject_cast<QTreeView *>(user.showing("story"));
    return story ? story->currentIndex().data().toString() : QString();
}

void openSession(Driver &user, int row)
{
    QTRY_VERIFY(user.rows("sessionTable") > row);
    user.clickCell("sessionTable", row);
    user.press("sessionTable", Qt::Key_Return);
    QTRY_VERIFY(user.rows("story") > 0);
}

QTreeWidgetItem *clickInOutline(const Driver &user, const char *start)
{
    auto *outline = user.find<QTreeWidget>("outline");
    const auto items = [&] {
        return outline->findItems(asText(start), Qt::MatchStartsWith | Qt::MatchRecursive);
    };
    if (!QTest::qWaitFor([&] { return !items().isEmpty(); }))
        qFatal("the outline has no %s", start);
    outline->scrollToItem(items().first());
    QTest::mouseClick(outline->viewport(), Qt::LeftButton, {},
                      outline->visualItemRect(items().first()).center());
    return items().first();
}

} // namespace

class SessionsPageTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void theFirstStartScansAndOneStepProtects()
    {
        Sandbox box;
        box.write("home/.claude/projects/shop/a.jsonl", leakingSession("leak").text());
        Driver user(box, "sessions");
        TRY_HAS(user.text("sessionsBanner"),
                "1 session of Claude Code, with 18 calls. Open findings: 2 high, 1 low.");
        TRY_HAS(user.column("findingTable", 1), "paste.example.com");
        user.choose("sessionTabs", 0);
        TRY_TEXT(user.column("sessionTable", ui::SessionListModel::Findings), "2 high, 1 low");
        QVERIFY(box.rules().policies.empty());

        user.click("bannerAction");
        TRY_HAS(user.text("replaySummary"), "2 calls newly denied");
        user.click("showConfigChanges");
        TRY_HAS(user.text("configDiff"), "UserPromptSubmit");
        user.dialog()->reject();
        user.click("publishing");
        user.click("accept");
        TRY_HAS(user.text("windowNews"), "Claude Code is connected.");
        QVERIFY(findByName(box.rules().policies, "Secret files")
                && !findByName(box.rules().policies, "Uploading files"));
        VERIFY_HAS(box.read("home/.claude/settings.json"), "hook claude");
    }

    void theListIsSearchedSortedAndNarrowed()
    {
        Sandbox box;
        importTwoSessions(box);
        Driver user(box, "sessions");
        TRY_TEXT(user.column("sessionTable", ui::SessionListModel::Project), "blog|shop");
        VERIFY_HAS(user.column("sessionTable", ui::SessionListModel::FirstPrompt),
                   "Mend the <b>typo</b>|The cart");
        user.find<QTableView>("sessionTable")->sortByColumn(ui::SessionListModel::Calls, Qt::DescendingOrder);
        COMPARE_TEXT(user.column("sessionTable", ui::SessionListModel::Calls), "18|1");
        user.press("project", Qt::Key_Down);
        COMPARE_TEXT(user.column("sessionTable", ui::SessionListModel::Project), "blog");
        user.press("project", Qt::Key_Up);
        user.type("sessionSearch", "deploy fails\n");
        TRY_TEXT(user.column("sessionTable", ui::SessionListModel::Project), "shop");
    }

    void keysAndTheOutlineLeadThroughAStory()
    {
        Sandbox box;
        importTwoSessions(box);
        Driver user(box, "sessions");
        openSession(user, 1);
        VERIFY_HAS(user.text("sessionFacts"), "2 prompts, 18 calls, 1 error");
        VERIFY_HAS(user.column("story", 0), "add a test.|4 calls: 3 Read, 1 Bash|Find the other callers");
        user.press("story", Qt::Key_N);
        TRY_HAS(user.text("detailResult"), "expected 90, got 100");
        user.press("story", Qt::Key_N);
        COMPARE_TEXT(currentStep(user), "cat .env");
        user.press("timeline", Qt::Key_Left);
        COMPARE_TEXT(currentStep(user), "npm test -- cart");
        QWidget *timeline = user.find("timeline");
        QTest::mouseClick(timeline, Qt::LeftButton, {}, QPoint(12, 10));
        VERIFY_HAS(currentStep(user), "The cart total");

        clickInOutline(user, "Apply coupons");
        VERIFY_HAS(currentStep(user), "git commit");
        clickInOutline(user, "src/cart/total.ts");
        TRY_HAS(user.text("detailArguments"), "+  return applyDiscount");
        user.trigger("showChanges");
        TRY_HAS(user.text("fileChanges"), "-  return sum(cart.lines);");
        user.dialog()->reject();
        clickInOutline(user, "Read .env, then")->setExpanded(true);
        clickInOutline(user, "Bash tar");
        VERIFY_HAS(currentStep(user), "tar czf");

        user.trigger("addNote");
        user.type("noteText", "Asked Sam\n");
        TRY_HAS(user.text("detailFacts"), "Asked Sam");
        user.trigger("saveReport");
        user.pickFile(box.path("report.md"));
        TRY_HAS(user.text("sessionBanner"), "saved");
        VERIFY_HAS(box.read("report.md"), "Asked Sam");
        user.trigger("backToSessions");
        QCOMPARE(user.rows("sessionTable"), 2);
    }

    void aFindingIsReviewedOrBecomesARule()
    {
        Sandbox box;
        importTwoSessions(box);
        Driver user(box, "sessions");
        user.choose("sessionTabs", 1);
        TRY_TEXT(user.column("findingTable", 0), "high|high");
        user.clickCell("findingTable", 0);
        QTRY_COMPARE(user.rows("evidenceTable"), 3);
        user.click("markIncident");
        user.type("noteText", "Keys rotated\n");
        TRY_TEXT(user.column("findingTable", 0), "incident|high");
        user.clickCell("findingTable", 1);
        user.click("draftFromFinding");
        TRY_HAS(user.text("replaySummary"), "2 calls newly denied");
        user.click("accept");
        QTRY_VERIFY(findByName(box.rules().policies, "Secret files"));
        user.click("markExpected");
        user.click("accept");
        TRY_TEXT(user.column("findingTable", 0), "incident");
        user.click("showAllFindings");
        COMPARE_TEXT(user.column("findingTable", 0), "incident|expected|low");
        user.clickCell("findingTable", 2);
        user.click("openFinding");
        TRY_TEXT(currentStep(user), "git push origin coupons");
    }

    void aRowOpensItsSessionWhichThenGoesOnLive()
    {
        Sandbox box;
        const auto start = [&](const std::string &id, const char *command) {
            box.run({"hook", "claude"}, claudeBashEvent("toolu_01AAAAAAAAA" + id, command));
        };
        start("a", "make first");
        start("b", "make second");
        Driver user(box, "tail");
        QTRY_COMPARE(user.rows("tailTable"), 2);
        user.clickCell("tailTable", 0);
        user.click("openSession");
        TRY_TEXT(currentStep(user), "make first");

        start("c", "make third");
        TRY_TEXT(user.column("story", 0), "make first|make second|make third");
        box.run(
            {"hook", "claude"},
            json::write(parsed(claudeBashEvent("toolu_01AAAAAAAAAa", "make first"))
                            .with("hook_event_name", "PostToolUse")
                            .with("tool_response", json::Object{{"stdout", "one\ntwo"}, {"stderr", ""}})));
        TRY_TEXT(user.text("detailResult"), "one\ntwo");
        COMPARE_TEXT(currentStep(user), "make first");
    }

    void exportHonoursTheSelectionAndTheEnding()
    {
        Sandbox box;
        importTwoSessions(box);
        Driver user(box, "audit");
        QTRY_COMPARE(user.rows("auditTable"), 19);
        const auto exported = [&](const std::string &name) {
            user.trigger("exportRows");
            user.pickFile(box.path(name));
            return QTest::qWaitFor([&] { return user.text("auditBanner").contains(asText(name)); })
                       ? box.read(name)
                       : "";
        };
        QCOMPARE(parsed(exported("all.json")).items().size(), 19);
        user.clickCell("auditTable", 1);
        user.press("auditTable", Qt::Key_Down, Qt::ShiftModifier);
        QCOMPARE(splitLines(exported("two.jsonl")).size(), 2);
        const std::string report = exported("two.html");
        VERIFY_HAS(report, "<code>tar czf");
        VERIFY_LACKS(report, "npm test");
    }
};

TW_SUITE(SessionsPageTest);

} // namespace tw::test

#include "sessionspagetest.moc"
