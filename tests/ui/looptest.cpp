#include "tests/support/claudehistory.h"
#include "tests/ui/driver.h"
#include "ui/entries/entrymodel.h"
#include "ui/policies/policymodel.h"
#include "ui/widgets/celldelegate.h"

#include <QComboBox>
#include <QMenu>
#include <QPushButton>

namespace tw::test {
namespace {

/// Forty calls, of which every eighth publishes; the newest is one of those.
std::string writeHistory(const Sandbox &box)
{
    std::string lines;
    for (int i = 0; i < 40; ++i) {
        const char *command = i % 8 == 0 ? (i == 8 ? "npm test && npm publish" : "npm publish") : "npm test";
        lines += claudeBashCall("toolu_01AAAAAAAA" + std::to_string(i) + 'x', command,
                                now() - std::chrono::minutes(1 + i));
    }
    return box.write("home/.claude/projects/shop/s1.jsonl", lines);
}

void addPublishingRule(const Sandbox &box)
{
    box.run({"audit", "import", writeHistory(box)});
    box.run({"policy", "add", "No publishing", "--action", "deny", "--when", "@command glob npm publish *"});
}

} // namespace

class LoopTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void fromAnImportedCallToADeniedHook()
    {
        Sandbox box;
        writeHistory(box);
        Driver user(box, "audit");
        user.click("stateAction");
        QTRY_COMPARE(user.rows("auditTable"), 40);
        TRY_HAS(user.column("auditTable", ui::EntryModel::Arguments), "npm publish|npm test");

        user.pickFromMenu("auditTable", 0, ui::EntryModel::Tool, "Create policy from this call");
        TRY_TEXT(user.text("name"), "Deny npm publish");
        TRY_TEXT(user.text("replaySummary"), "5 calls newly denied, of 40.");
        COMPARE_TEXT(user.column("replayGroups", 1), "Bash");

        // Enter opens the group, and does not also save the policy.

        user.press("replayGroups", Qt::Key_Return);
        TRY_TEXT(user.column("groupTable", ui::EntryModel::Arguments).section(u'|', 3),
                 "npm test && npm publish|npm publish");
        user.dialog()->reject();
        QVERIFY(box.rules().policies.empty());

        user.click("accept");
        TRY_HAS(user.text("windowNews"), "applies from the next call");
        VERIFY_HAS(box.run({"hook", "claude"}, claudeBashEvent("toolu_01BBBBBBBBBB", "npm publish")).out,
                   R"("permissionDecision":"deny")");
        COMPARE_TEXT(box.run({"hook", "claude"}, claudeBashEvent("toolu_01CCCCCCCCCC", "npm test")).out, "");

        user.goTo("tail");
        user.type("tailSearch", "decision:deny\n");
        QTRY_COMPARE(user.rows("tailTable"), 1);
        user.clickCell("tailTable", 0);
        user.click("whyDecision");
        TRY_HAS(user.text("verdict"), "Denied by “Deny npm publish”");
        VERIFY_HAS(user.column("whySteps", 0), "decided");
    }

    void aRuleThatLooksBackFromItsTemplateToItsEarlierRows()
    {
        Sandbox box;
        box.run({"audit", "import", writeHistory(box)});
        Driver user(box, "access");
        user.trigger("newPolicy");
        user.find<QPushButton>("templates")->menu()->actions().at(3)->trigger();
        TRY_TEXT(user.text("name"), "A call that keeps failing");
        TRY_HAS(user.text("replaySummary"), "No call would have gone differently");
        user.type("afterWithin", "soon");
        TRY_HAS(user.text("after_error"), "is not an age");
        user.type("afterWithin", "2h");
        user.type("afterCount", "30");
        user.find<QComboBox>("afterStatus")->setCurrentIndex(0);
        TRY_HAS(user.text("effect"),
                "there were at least 30 calls just like this one in this session within 2h");
        TRY_TEXT(user.text("replaySummary"), "5 calls newly denied, of 40.");
        user.click("accept");
        QVERIFY(box.rules().policies.at(0).rule.after
                == (Lookback{.onlySame = true, .within = "2h", .count = 30}));

        const auto runTests = [&](const char *id) {
            return box.run({"hook", "claude"}, claudeBashEvent(id, "npm test")).out;
        };
        VERIFY_HAS(runTests("toolu_01BBBBBBBBBB"), "try again in");
        user.goTo("tail");
        user.type("tailSearch", "decision:deny\n");
        QTRY_COMPARE(user.rows("tailTable"), 1);
        user.clickCell("tailTable", 0);
        user.click("whyDecision");
        TRY_HAS(user.text("verdict"), "since there were at least 30 calls");
        user.click("openEarlierRow");
        QTRY_COMPARE(user.rows("earlierCalls"), 35);
        user.dialog()->reject();
        user.dialog()->reject();

        user.click("openSession");
        user.click("clearSession");
        TRY_HAS(user.text("sessionBanner"), "start afresh");
        COMPARE_TEXT(runTests("toolu_01CCCCCCCCCC"), "");
    }

    void theKeyboardChangesNoRuleByAccident()
    {
        Sandbox box;
        addPublishingRule(box);
        Driver user(box, "audit");
        QTRY_COMPARE(user.rows("auditTable"), 40);
        user.clickCell("auditTable", 1);
        user.press("auditSearch", Qt::Key_N, Qt::ControlModifier);
        user.press("addCondition", Qt::Key_Return);
        QCOMPARE(user.dialog()->findChildren<QWidget *>(asText("conditionValues")).size(), 2);
        QCOMPARE(box.rules().policies.size(), 1);
        user.dialog()->reject();

        user.goTo("policy");
        user.choose("mode", 1);
        TRY_HAS(user.text("observeNotice"), "nothing is blocked");
        QCOMPARE(user.find("mode")->findChildren<QAbstractButton *>().at(0)->focusPolicy(), Qt::ClickFocus);
        user.goTo("allowlist");
        user.trigger("undo");
        VERIFY_HAS(user.text("windowNews"), "Undone: ");
        QVERIFY(!user.showing("observeNotice"));
    }

    void theReplayFollowsTheEditAndCanBeStopped()
    {
        Sandbox box;
        addPublishingRule(box);
        Driver user(box, "access");
        user.clickCell("policyTable", 0);
        user.trigger("editPolicy");
        VERIFY_HAS(user.text("replaySummary"), "Once something changes");
        user.choose("action", 3);
        user.trigger("cancelReplay");
        COMPARE_TEXT(user.text("replaySummary"), "The replay was stopped.");
        user.click("restartReplay");
        TRY_TEXT(user.text("replaySummary"), "5 calls newly asked about, of 40.");
        user.type("priority", "x");
        VERIFY_HAS(user.text("replaySummary"), "once the policy is complete");
        user.dialog()->reject();

        user.trigger("importPolicies");
        user.pickFile(box.write("p.json", R"({"name": "Nothing", "action": "deny", "priority": -1})"));
        TRY_TEXT(user.text("replaySummary"), "35 calls newly denied, of 40.");
    }

    void aDeletionOrAMoveThatMattersAsksFirst()
    {
        Sandbox box;
        addPublishingRule(box);
        box.run({"policy", "add", "Anything", "--action", "allow", "--priority", "-1"});
        Driver user(box, "access");
        for (const char *action : {"deletePolicy", "moveDown"}) {
            user.clickCell("policyTable", 0);
            user.trigger(action);
            TRY_TEXT(user.text("replaySummary"), "5 calls newly allowed, of 40.");
            user.dialog()->reject();
            COMPARE_TEXT(box.rules().policies.at(0).rule.name, "No publishing");
        }
        user.clickCell("policyTable", 0, ui::PolicyModel::Enabled);
        user.click("accept");
        QVERIFY(!box.rules().policies.at(0).rule.enabled);

        user.clickCell("policyTable", 1);
        user.trigger("deletePolicy");
        QTRY_COMPARE(user.rows("policyTable"), 1);
        QVERIFY(!user.dialog());
    }

    void enforcingShowsWhatWouldHaveBeenBlocked()
    {
        Sandbox box;
        addPublishingRule(box);
        box.run({"config", "set", "mode", "observe"});
        Driver user(box, "access");
        user.choose("mode", 0);
        TRY_TEXT(user.text("replaySummary"), "5 calls newly denied, of 40.");
        user.dialog()->reject();
        QCOMPARE(box.rules().settings.mode, Mode::Observe);
        QVERIFY(user.find("mode")->findChildren<QAbstractButton *>().at(1)->isChecked());

        user.choose("mode", 0);
        user.click("accept");
        QCOMPARE(box.rules().settings.mode, Mode::Enforce);
    }

    void rowsShowTheirFlawsAndHits()
    {
        Sandbox box;
        box.importPolicies(
            R"([{"name": "<b>All", "action": "allow"}, {"name": "Late", "action": "deny", "allow_functions": ["drop"]}])");
        Driver user(box, "access");
        box.run({"exec", "--", "true"});
        TRY_TEXT(user.column("policyTable", ui::PolicyModel::HitCount), "1|0");

        user.choose("policyFilter", ui::PolicyModel::Flagged);
        TRY_TEXT(user.column("policyTable", ui::PolicyModel::Name), "Late");
        const QModelIndex name =
            user.find<QTableView>("policyTable")->model()->index(0, ui::PolicyModel::Name);
        COMPARE_TEXT(name.data(ui::BadgesRole).value<QList<ui::Chip>>().at(0).text, "never decides");
        user.clickCell("policyTable", 0);
        VERIFY_HAS(user.text("flaws"), "It can never decide: \"<b>All\" comes first");
        user.click("bannerAction");
        COMPARE_TEXT(user.text("tryFunction"), "drop");
        VERIFY_HAS(user.text("verdict"), "Allowed by “<b>All”");

        box.run({"policy", "remove", "<b>All"});
        QTRY_COMPARE(user.rows("policyTable"), 0);
    }

    void anEarlierVersionIsViewedComparedAndRestored()
    {
        Sandbox box;
        addPublishingRule(box);
        box.importPolicies(treasuryPolicies);
        box.run({"policy", "remove", "No publishing"});
        Driver user(box, "access");
        user.trigger("policyHistory");
        QTRY_COMPARE(user.rows("versions"), 4);
        TRY_TEXT(user.text("summary"), "If you go ahead: 1 added.");
        user.clickCell("versions", 2);
        TRY_TEXT(user.text("summary"), "If you go ahead: 1 added, 2 removed.");
        TRY_TEXT(user.text("replaySummary"), "5 calls newly denied, of 40.");
        user.choose("historyView", 1);
        COMPARE_TEXT(user.column("earlierRules", 2), "No publishing");

        user.click("accept");
        TRY_TEXT(user.column("policyTable", ui::PolicyModel::Name), "No publishing");
        user.trigger("undo");
        QCOMPARE(box.rules().policies.size(), 2);
    }

    void aSuggestedAllowlistIsReviewedFirst()
    {
        Sandbox box;
        box.run({"audit", "import", writeHistory(box)});
        box.run({"exec", "--agent", "claude", "--", "true"});
        Driver user(box, "allowlist");
        user.click("stateAlternative");
        TRY_TEXT(user.column("suggestedTools", 0), "Bash|exec");
        TRY_TEXT(user.text("replaySummary"), "No call would have gone differently, of 41.");
        user.clickCell("suggestedTools", 1);
        TRY_TEXT(user.text("replaySummary"), "1 call newly denied, of 41.");
        user.click("accept");
        QVERIFY(box.rules().allowlists.at(0).rule
                == (Allowlist{.name = "Tools of claude", .tools = {"Bash"}, .agents = {"claude"}}));
    }

    void selectedRowsAreSavedAsTests()
    {
        Sandbox box;
        addPublishingRule(box);
        Driver user(box, "audit");
        QTRY_COMPARE(user.rows("auditTable"), 40);
        user.clickCell("auditTable", 0);
        for (int more = 0; more < 2; ++more)
            user.press("auditTable", Qt::Key_Down, Qt::ShiftModifier);
        user.pickFromMenu("auditTable", 1, 0, "Save as policy tests");
        user.pickFile(box.path("tests.jsonl"));
        TRY_HAS(user.text("windowNews"), "Saved 3 tests");
        box.run({"policy", "remove", "No publishing"});
        VERIFY_HAS(box.run({"policy", "test", box.path("tests.jsonl")}).out, "2 of 3 tests passed.");
    }

    void coverageListsTheCallsThatNoHookSaw()
    {
        Sandbox box;
        Driver user(box, "coverage");
        TRY_TEXT(user.text("stateTitle"), "No agent is connected yet");
        box.run({"connect", "claude"});
        user.trigger("checkCoverage");
        TRY_TEXT(user.text("stateTitle"), "No call was missed");

        box.write("home/.claude/projects/p/s1.jsonl",
                  claudeBashCall("toolu_01AAAAAAAAAA", "make deploy", now()));
        user.trigger("checkCoverage");
        TRY_TEXT(user.column("undecidedTable", ui::EntryModel::Arguments), "make deploy");
        COMPARE_TEXT(user.column("coverageTable", 1), "1 missed");
    }
};

TW_SUITE(LoopTest);

} // namespace tw::test

#include "looptest.moc"
