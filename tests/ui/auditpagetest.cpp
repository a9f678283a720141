#include "core/store/search/candidates.h"
#include "tests/ui/driver.h"
#include "ui/audit/histogram.h"
#include "ui/entries/entrymodel.h"
#include "ui/widgets/celldelegate.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QMenu>
#include <QScrollBar>
#include <QTableView>

namespace tw::test {

using ui::EntryModel;

class AuditPageTest : public Suite {
    Q_OBJECT

    static std::string threeCalls()
    {
        return callLine(
                   0, "Bash",
                   R"("caller": "claude", "session": "s 1", "input": {"command": "cat .env", "timeout": 5}, "result": "<h1>A=1</h1>\u001b", "exit_code": 0)")
               + callLine(
                   3600, "Edit",
                   R"("caller": "claude", "session": "s 1", "input": {"file_path": "a.c", "old_string": "one\ntwo", "new_string": "one\n2"}, "error": "not found")")
               + callLine(7200, "<img src=x>", R"("caller": "codex", "input": {"k": [1]})");
    }

    static QString tools(const Driver &user) { return user.column("auditTable", EntryModel::Tool); }

private Q_SLOTS:
    void theEmptyPageOffersAnImport()
    {
        Sandbox box;
        box.write("history/a.jsonl", threeCalls() + "broken\n");
        Driver user(box, "audit");
        TRY_TEXT(user.text("stateTitle"), "No calls yet");
        user.click("stateAction");
        user.pickFile(box.path("history"));
        TRY_TEXT(user.text("auditBanner"), "Imported 3 calls from 1 file; 1 broken line left out.");
        TRY_TEXT(tools(user), "<img src=x>|Edit|Bash");
        user.click("bannerAction");
        VERIFY_HAS(user.text("notes"), "a.jsonl: line 4");
    }

    void typingSearchesAndAMistakeKeepsTheLastRows()
    {
        Sandbox box;
        box.importCalls(threeCalls());
        Driver user(box, "audit");
        user.type("auditSearch", ".ENV");
        TRY_TEXT(tools(user), "Bash");
        const QModelIndex arguments =
            user.find<QTableView>("auditTable")->model()->index(0, EntryModel::Arguments);
        QCOMPARE(arguments.data(ui::HighlightRole).toStringList(), QStringList(asText(".env")));
        user.type("auditSearch", "status:bad");
        TRY_HAS(user.text("queryProblem"), "is not one of ok, error");
        COMPARE_TEXT(tools(user), "Bash");
        user.type("auditSearch", "staus:error");
        TRY_HAS(user.text("queryProblem"), R"(did you mean "status:error")");
        user.type("auditSearch", "nowhere");
        TRY_TEXT(user.text("stateTitle"), "Nothing matches");
        user.click("stateAction");
        QTRY_COMPARE(user.rows("auditTable"), 3);
    }

    void fieldsAndTheirValuesComplete()
    {
        Sandbox box;
        box.importCalls(threeCalls());
        Driver user(box, "audit");
        user.type("auditSearch", "ses");
        QTest::keyClick(user.find("auditSearch"), 's');
        for (const char *expected : {"session:", "session:\"s 1\" "}) {
            Driver::pickFirstCompletion();
            COMPARE_TEXT(user.text("auditSearch"), expected);
        }
        TRY_TEXT(tools(user), "Edit|Bash");
    }

    void rowsArePagedAsTheViewScrolls()
    {
        Sandbox box;
        std::string lines;
        for (int i = 0; i < 250; ++i)
            lines += callLine(i / 7, "t" + std::to_string(i));
        box.importCalls(lines);
        Driver user(box, "audit");
        QTRY_COMPARE(user.rows("auditTable"), 100);
        for (const int rows : {200, 250}) {
            user.find<QTableView>("auditTable")->scrollToBottom();
            QTRY_COMPARE(user.rows("auditTable"), rows);
        }
        const QStringList names = tools(user).split(u'|');
        for (int row = 0; row < 250; ++row)
            COMPARE_TEXT(names[row], "t" + std::to_string(249 - row));
    }

    void comingBackShowsTheNewCalls()
    {
        Sandbox box;
        box.importCalls(threeCalls());
        Driver user(box, "audit");
        QTRY_COMPARE(user.rows("auditTable"), 3);
        user.goTo("tail");
        box.run({"exec", "true"});
        TRY_TEXT(user.action("refreshSearch")->text(), "1 new call");
        user.goTo("audit");
        QTRY_COMPARE(user.rows("auditTable"), 4);
    }

    void newCallsAreCountedAndLeaveTheReaderInPlace()
    {
        Sandbox box;
        box.importCalls(threeCalls());
        Driver user(box, "audit");
        QTRY_COMPARE(user.rows("auditTable"), 3);
        user.clickCell("auditTable", 1);
        box.run({"exec", "true"});
        TRY_TEXT(user.action("refreshSearch")->text(), "1 new call");
        QCOMPARE(user.rows("auditTable"), 3);
        user.trigger("refreshSearch");
        QTRY_COMPARE(user.rows("auditTable"), 4);
        QCOMPARE(user.find<QTableView>("auditTable")->currentIndex().row(), 2);
    }

    void theDetailPaneShowsCommandsDiffsAndJsonAsText()
    {
        Sandbox box;
        box.importCalls(threeCalls());
        Driver user(box, "audit");
        QTRY_COMPARE(user.rows("auditTable"), 3);
        user.clickCell("auditTable", 2);
        TRY_TEXT(user.text("detailArguments"), "cat .env");
        COMPARE_TEXT(user.text("detailResult"), "<h1>A=1</h1>\\x1b");
        user.clickCell("auditTable", 1);
        TRY_TEXT(user.text("detailArguments"), "@@ a.c\n one\n-two\n+2\n");
        user.trigger("asJson");
        VERIFY_HAS(user.text("detailArguments"), "{\n  \"file_path\": \"a.c\",");
        const QModelIndex markup = user.find<QTableView>("auditTable")->model()->index(0, EntryModel::Tool);
        VERIFY_HAS(markup.data(Qt::ToolTipRole).toString(), "&lt;img src=x&gt;");
    }

    void aCallLinksToThePolicyAsItStood()
    {
        Sandbox box;
        box.importPolicies(R"({"name": "p", "action": "deny", "priority": 1})");
        box.run({"exec", "true"});
        box.importPolicies(R"({"name": "p", "action": "allow", "priority": 1})");
        Driver user(box, "audit");
        QTRY_COMPARE(user.rows("auditTable"), 1);
        user.clickCell("auditTable", 0);
        TRY_HAS(user.text("detailFacts"), "Policy\np\n");
        user.trigger("openRule");
        TRY_HAS(user.text("ruleText"), "\"action\": \"deny\"");
        VERIFY_HAS(user.text("ruleStanding"), "action: \"deny\" → \"allow\"");
        user.dialog()->reject();

        user.goTo("admin");
        TRY_TEXT(user.column("adminTable", EntryModel::Tool), "policy.update|policy.add");
        user.clickCell("adminTable", 0);
        TRY_HAS(user.text("detailArguments"), "-  \"action\": \"deny\"");
        VERIFY_HAS(user.text("detailResult"), "+  \"action\": \"allow\"");
    }

    void cellsFacetsAndTheHistogramNarrowTheSearch()
    {
        Sandbox box;
        box.importCalls(threeCalls());
        Driver user(box, "audit");
        TRY_HAS(user.column("facets", 0), "Agent|claude|codex");
        user.clickCell("facets", int(user.column("facets", 0).split(u'|').indexOf(asText("claude"))));
        TRY_TEXT(tools(user), "Edit|Bash");
        user.pickFromMenu("auditTable", 0, EntryModel::Outcome, "Hide status:error");
        TRY_TEXT(tools(user), "Bash");
        COMPARE_TEXT(user.text("auditSearch"), "agent:claude NOT status:error");
        user.pickFromMenu("auditTable", 0, EntryModel::Time, "Show this whole session");
        TRY_TEXT(tools(user), "Edit|Bash");

        user.type("auditSearch", "\n");
        auto *histogram = user.find<ui::Histogram>("histogram");
        TRY_TEXT(histogram->accessibleDescription(), "3 calls");
        QTest::mousePress(histogram, Qt::LeftButton, {}, QPoint(histogram->width() * 3 / 4, 40));
        QTest::mouseRelease(histogram, Qt::LeftButton, {}, QPoint(histogram->width() / 4, 40));
        TRY_TEXT(tools(user), "Edit");
    }

    void searchesColumnsAndTheZoneAreRemembered()
    {
        Sandbox box;
        box.importCalls(threeCalls());
        {
            Driver user(box, "audit");
            user.type("auditSearch", "tool:Bash\n");
            TRY_TEXT(user.column("auditTable", EntryModel::Time), "2026-03-01 05:30:00");
            user.choose("zone", 1);
            user.find<QTableView>("auditTable")->setColumnWidth(EntryModel::Agent, 217);
            user.find<QTableView>("auditTable")->hideColumn(EntryModel::Skill);
            auto *saved = user.window().findChild<QMenu *>(asText("savedSearches"));
            Q_EMIT saved->aboutToShow();
            saved->actions().last()->trigger();
            user.type("searchName", "Shell & co\n");
        }
        Driver user(box, "audit");
        auto *saved = user.window().findChild<QMenu *>(asText("savedSearches"));
        Q_EMIT saved->aboutToShow();
        COMPARE_TEXT(saved->actions().first()->text(), "Shell && co");
        saved->actions().first()->trigger();
        TRY_TEXT(user.column("auditTable", EntryModel::Time), "2026-03-01 00:00:00");
        QCOMPARE(user.find<QTableView>("auditTable")->columnWidth(EntryModel::Agent), 217);
        QVERIFY(user.find<QTableView>("auditTable")->isColumnHidden(EntryModel::Skill));
    }

    void aSearchIsExportedOrTheExportCancelled()
    {
        Sandbox box;
        box.importCalls(threeCalls());
        Driver user(box, "audit");
        user.type("auditSearch", "agent:claude\n");
        user.trigger("exportRows");
        user.pickFile(box.path("rows.csv"));
        TRY_HAS(user.text("auditBanner"), "Exported 2 rows");
        QVERIFY(box.read("rows.csv").starts_with("\xEF\xBB\xBFid,kind,"));

        std::string lines;
        for (int i = 0; i < 10'000; ++i)
            lines += callLine(i, "many", R"("caller": "claude")");
        box.importCalls(lines);
        user.trigger("exportRows");
        user.pickFile(box.path("cancelled.jsonl"));
        user.click("bannerAction");
        VERIFY_HAS(user.text("auditBanner"), "cancelled");
        // The next job runs after the cancelled one has ended.
        user.trigger("verify");
        QTRY_VERIFY_WITH_TIMEOUT(user.text("auditBanner").contains(asText("is sound")), 60'000);
        QVERIFY(box.shell("ls cancelled*").out.empty());
    }

    void theTrailIsVerifiedAndPruned()
    {
        Sandbox box;
        box.importCalls(threeCalls());
        Driver user(box, "audit");
        user.trigger("verify");
        TRY_HAS(user.text("auditBanner"), "is sound: 3 records");
        user.click("bannerAction");
        const std::string checkpoint = QApplication::clipboard()->text().toStdString();

        user.trigger("prune");
        user.type("olderThan", "2026-03-01T00:30Z\n");
        TRY_HAS(user.text("auditBanner"), "Pruned 1 call.");
        TRY_TEXT(tools(user), "<img src=x>|Edit");
        user.trigger("verifyAgainst");
        user.type("checkpoint", (checkpoint + '\n').c_str());
        TRY_HAS(user.text("auditBanner"), "agrees with your checkpoint");

        must(databaseOf(box.store()).execute("UPDATE entries SET error = NULL WHERE id = 2"));
        user.trigger("verify");
        TRY_HAS(user.text("trailFault"), "record 2 (entry 2) was edited");
    }

    void aBrokenChainStaysFlaggedAndLeadsToItsRow()
    {
        Sandbox box;
        box.importCalls(callLine(1, "a") + callLine(2, "b") + callLine(3, "c"));
        must(databaseOf(box.store()).execute("UPDATE entries SET function = 'x' WHERE id = 2"));
        {
            Driver user(box, "audit");
            user.trigger("verify");
            user.find("trailFault");
        }
        Driver user(box, "tail");
        VERIFY_HAS(user.text("trailFault"), "record 2");
        user.click("bannerAction");
        TRY_TEXT(tools(user), "x");
        QTRY_VERIFY(user.find<QTableView>("auditTable")->selectionModel()->isRowSelected(0));
        must(databaseOf(box.store()).execute("UPDATE entries SET function = 'b' WHERE id = 2"));
        user.trigger("verify");
        QTRY_VERIFY(!user.showing("trailFault"));
    }

    void argumentsGetTheRoomAndCallsSortByDuration()
    {
        Sandbox box;
        box.importCalls(
            callLine(
                1, "Bash",
                R"("duration_ms": 5, "target_tags": ["shell"], "input": {"command": "git push"}, "cwd": "/none/shop", "policy": "P")")
            + callLine(2, "slow", R"("duration_ms": 900)") + callLine(3, "unknown"));
        Driver user(box, "audit");
        TRY_TEXT(tools(user), "unknown|slow|Bash");
        const auto *table = user.find<QTableView>("auditTable");
        QVERIFY(table->isColumnHidden(EntryModel::Agent) && table->isColumnHidden(EntryModel::Verdict));
        QVERIFY(table->columnWidth(EntryModel::Arguments) > table->viewport()->width() / 2);
        COMPARE_TEXT(user.column("auditTable", EntryModel::Project)
                         + user.column("auditTable", EntryModel::DecidingPolicy),
                     "||shop||P");
        VERIFY_HAS(user.column("auditTable", EntryModel::EffectList), "publish");
        user.clickHeader("auditTable", EntryModel::Duration);
        TRY_TEXT(tools(user), "slow|Bash|unknown");
        user.clickHeader("auditTable", EntryModel::Time);
        TRY_TEXT(tools(user), "unknown|slow|Bash");

        user.clickCell("auditTable", 0);
        QWidget *facts = user.find("detailFacts");
        QTRY_VERIFY(!user.text("detailFacts").isEmpty());
        const QImage plain = facts->grab().toImage();
        facts->setFocus(Qt::TabFocusReason);
        QVERIFY(facts->grab().toImage() != plain);
    }

    void theWindowKeepsTheIndexCurrent()
    {
        Sandbox box;
        const Driver user(box, "audit");
        box.importCalls(threeCalls());
        QTRY_COMPARE_WITH_TIMEOUT(must(Candidates::find(box.store(), must(parseQuery("found")))).watermark(),
                                  3, 30'000);
    }

    void theOtherSettingsAreEditedInOneDialog()
    {
        Sandbox box;
        Driver user(box, "audit");
        user.trigger("settings");
        user.type("ask_timeout", "0");
        user.click("accept");
        VERIFY_HAS(user.text("dialogBanner"), "from 1 to 3600");
        user.type("ask_timeout", "20");
        user.type("tool_kinds", "ops/run_*=shell");
        user.click("accept");
        QVERIFY(box.rules().settings
                == (Settings{.askTimeout = std::chrono::seconds(20), .toolKinds = {{"ops/run_*", "shell"}}}));
    }

    void redactionIsSetInTheWindow()
    {
        Sandbox box;
        Driver user(box, "audit");
        user.trigger("secrets");
        user.type("redact_patterns", "acme-(");
        user.click("accept");
        VERIFY_HAS(user.text("dialogBanner"), "is not a regular expression");
        user.type("redact_patterns", "acme-\\d+");
        user.click("accept");
        box.run({"exec", "--", "true", "acme-42"});
        TRY_TEXT(user.column("auditTable", EntryModel::Arguments), "true '[REDACTED]'");
    }
};

TW_SUITE(AuditPageTest);

} // namespace tw::test

#include "auditpagetest.moc"
