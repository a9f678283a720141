#include "core/json/write.h"
#include "core/rules/policyfile.h"
#include "tests/ui/driver.h"
#include "ui/policies/policymodel.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QHeaderView>
#include <QMimeData>
#include <QTableView>

namespace tw::test {
namespace {

using Columns = ui::PolicyModel;

/// 150 denials in three groups, "g0: p0" first.
void addManyPolicies(Sandbox &box)
{
    json::Array policies;
    for (int i = 0; i < 150; ++i) {
        const std::string number = std::to_string(i);
        policies.emplace_back(toJson(Policy{.name = 'g' + std::to_string(i / 50) + ": p" + number,
                                            .callerTags = {"team"},
                                            .allowFunctions = {'f' + number},
                                            .action = Action::Deny,
                                            .priority = 150 - i}));
    }
    box.importPolicies(json::write(policies));
}

QString topNames(const Driver &user, int count)
{
    return user.column("policyTable", Columns::Name).section(u'|', 0, count - 1);
}

std::int64_t enabledCount(Sandbox &box)
{
    return std::ranges::count_if(box.rules().policies,
                                 [](const StoredPolicy &stored) { return stored.rule.enabled; });
}

} // namespace

class ManyPoliciesTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void anEditThatComesWhileAnotherIsSavedWaitsItsTurn()
    {
        Sandbox box;
        addManyPolicies(box);
        Driver user(box, "access");
        const auto *table = user.find<QTableView>("policyTable");
        // With no event loop between them, the first has not even been replayed when the others come.
        for (const int row : {0, 3, 3}) {
            table->selectionModel()->select(
                {table->model()->index(row, 0), table->model()->index(row + 1, 0)},
                QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
            user.action("deletePolicy")->trigger();
        }
        TRY_TEXT(topNames(user, 2), "g0: p2|g0: p5");
        QTRY_COMPARE(user.workspace().undoStack().count(), 2);
        QVERIFY(!user.showing("windowBanner"));
    }

    void severalAreSwitchedMovedExportedAndDeletedEachAsOneStep()
    {
        Sandbox box;
        addManyPolicies(box);
        box.run({"agent", "add", "bot", "--tags", "team"});
        box.importCalls(callLine(1, "f3", R"("caller": "bot")"));
        Driver user(box, "access");
        user.clickCell("policyTable", 2);
        user.clickCell("policyTable", 4, 0, Qt::ShiftModifier);
        COMPARE_TEXT(user.text("selectedCount"), "3 policies selected");
        user.click("switchOff");
        TRY_HAS(user.text("replaySummary"), "1 call newly allowed");
        user.click("accept");
        QTRY_COMPARE(enabledCount(box), 147);

        user.click("moveToTop");
        TRY_TEXT(topNames(user, 5), "g0: p2|g0: p3|g0: p4|g0: p0|g0: p1");
        user.trigger("moveDown");
        TRY_TEXT(topNames(user, 5), "g0: p0|g0: p2|g0: p3|g0: p4|g0: p1");
        user.click("exportSelected");
        user.pickFile(box.path("three.json"));
        TRY_HAS(user.text("accessBanner"), "Exported 3 policies to");
        QVERIFY(must(readPolicyFile(box.path("three.json"))).policies.size() == 3);
        user.press("policyTable", Qt::Key_Delete);
        QTRY_COMPARE(user.rows("policyTable"), 147);

        QTRY_COMPARE(user.workspace().undoStack().count(), 4);
        for (int step = 0; step < 4; ++step)
            user.trigger("undo");
        QTRY_COMPARE(enabledCount(box), 150);
        TRY_TEXT(topNames(user, 3), "g0: p0|g0: p1|g0: p2");
    }

    void rowsAreDraggedAndSorted()
    {
        Sandbox box;
        addManyPolicies(box);
        Driver user(box, "access");
        auto *table = user.find<QTableView>("policyTable");
        user.clickCell("policyTable", 3);
        user.clickCell("policyTable", 5, 0, Qt::ControlModifier);
        const std::unique_ptr<QMimeData> dragged(table->model()->mimeData({}));
        const QPoint point =
            table->visualRect(table->model()->index(1, Columns::Name)).topLeft() + QPoint(9, 5);
        QDragEnterEvent enter(point, Qt::MoveAction, dragged.get(), Qt::LeftButton, {});
        QDropEvent drop(point, Qt::MoveAction, dragged.get(), Qt::LeftButton, {});
        for (QEvent *event : std::initializer_list<QEvent *>{&enter, &drop})
            QApplication::sendEvent(table->viewport(), event);
        TRY_TEXT(topNames(user, 5), "g0: p0|g0: p3|g0: p5|g0: p1|g0: p2");

        user.clickHeader("policyTable", Columns::Name);
        COMPARE_TEXT(topNames(user, 3), "g0: p0|g0: p1|g0: p10");
        COMPARE_TEXT(user.text("selectedCount"), "2 policies selected");
        QVERIFY(!user.action("moveUp")->isEnabled());
        user.clickHeader("policyTable", Columns::Priority);
        COMPARE_TEXT(topNames(user, 2), "g0: p0|g0: p3");
    }

    void groupsFoldAndSwitchAsOne()
    {
        Sandbox box;
        addManyPolicies(box);
        box.run({"policy", "packs", "data"});
        Driver user(box, "access");
        VERIFY_HAS(user.column("policyTable", Columns::Scope), "When a call destroys stored data|f0");
        VERIFY_HAS(user.column("policyTable", Columns::Route), "everyone|team");
        TRY_HAS(user.text("awaitedTags"),
                "150 policies name tags that no agent and no recorded call has: team.");
        user.trigger("foldPolicies");
        COMPARE_TEXT(user.column("policyTable", Columns::Scope),
                     "1 policy|50 policies|50 policies|50 policies");
        user.clickCell("policyTable", 2, Columns::Enabled);
        QTRY_COMPARE(enabledCount(box), 101);
        TRY_HAS(user.column("policyTable", Columns::Scope), "50 policies, 50 off");
        user.clickCell("policyTable", 2, Columns::Name);
        QCOMPARE(user.rows("policyTable"), 54);
        user.press("policyTable", Qt::Key_Return);
        QCOMPARE(user.rows("policyTable"), 4);
        user.type("policySearch", "p149");
        COMPARE_TEXT(user.column("policyTable", Columns::Name), "g2|g2: p149");
    }

    void aTagIsRenamedEverywhereAsOneStep()
    {
        Sandbox box;
        addManyPolicies(box);
        box.run({"agent", "add", "bot", "--tags", "team"});
        Driver user(box, "access");
        user.trigger("renameTag");
        user.type("newTag", "crew");
        TRY_HAS(user.text("summary"), "151 changed");
        user.click("accept");
        QTRY_VERIFY(box.rules().agents.at(0).approvedTags == Strings{"crew"});
        TRY_HAS(user.column("policyTable", Columns::Route), "crew");
        user.trigger("undo");
        QTRY_VERIFY(box.rules().agents.at(0).approvedTags == Strings{"team"});
        QVERIFY(box.rules().policies.back().rule.callerTags == Strings{"team"});
    }

    void aCellOfTheGridLeadsToItsPolicy()
    {
        Sandbox box;
        addManyPolicies(box);
        box.run({"agent", "add", "bot", "--tags", "intern"});
        box.run({"policy", "add", "No web", "--action", "deny", "--caller-tags", "intern", "--target-tags",
                 "web"});
        Driver user(box, "grid");
        TRY_TEXT(user.column("accessGrid", 3), "No web");
        COMPARE_TEXT(user.column("accessGrid", 0), "unmatched");
        user.clickCell("accessGrid", 0, 3);
        COMPARE_TEXT(user.text("gridHeading"), "bot → web");
        user.press("accessGrid", Qt::Key_Return);
        COMPARE_TEXT(user.find<QTableView>("policyTable")
                         ->currentIndex()
                         .siblingAtColumn(Columns::Name)
                         .data()
                         .toString(),
                     "No web");
    }

    void anAgentsOwnRulesArePreviewedAndImportedAsOneStep()
    {
        Sandbox box;
        box.write(
            "home/.claude/settings.json",
            R"json({"permissions": {"allow": ["Bash(git *)", "Bash(git log)", "Write(src/**)"], "deny": ["Read(.env)"]}})json");
        Driver user(box, "access");
        user.trigger("importAgentRules");
        TRY_TEXT(user.column("ruleTable", 2), "left out|covered||");
        user.click("tidy");
        COMPARE_TEXT(user.text("accept"), "Import 2 policies");
        user.click("accept");
        TRY_TEXT(user.column("policyTable", Columns::Name),
                 "Claude Code: deny Read(.env)|Claude Code: allow Bash(git *)");
        user.trigger("undo");
        QVERIFY(box.rules().policies.empty());

        user.trigger("importAgentRules");
        user.find<QComboBox>("fromAgent")->setCurrentIndex(1);
        TRY_TEXT(user.text("stateTitle"), "No rules were read");
        QVERIFY(!user.find("accept")->isEnabled());
    }
};

TW_SUITE(ManyPoliciesTest);

} // namespace tw::test

#include "manypoliciestest.moc"
