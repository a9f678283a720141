#include "core/rules/policyfile.h"
#include "tests/ui/driver.h"
#include "ui/policies/policymodel.h"
#include "ui/widgets/chipedit.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>

namespace tw::test {

using ui::PolicyModel;

class AccessPageTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void createEditUndoAndExport()
    {
        Sandbox box;
        Driver user(box, "access");
        COMPARE_TEXT(user.text("stateTitle"), "No policies yet");
        user.trigger("newPolicy");
        user.type("name", "<b>Pay</b> & go");
        user.type("callerTags", "ops,payments\n");
        user.type("targetTags", "treasury");
        user.type("allowFunctions", "pay, get_*");
        user.trigger("addConstraint");
        user.type("argument", "amount");
        user.find<QComboBox>("operator")->setCurrentText(asText("<"));
        user.type("value", "10000");
        user.type("priority", "5");
        VERIFY_HAS(user.text("effect"), "has no amount at all, is denied");
        user.type("denyFunctions", "still-typing");
        user.click("accept");
        TRY_TEXT(user.column("policyTable", PolicyModel::Name), "<b>Pay</b> & go");
        const Policy created{"<b>Pay</b> & go",
                             "",
                             {"ops", "payments"},
                             {"treasury"},
                             {"pay", "get_*"},
                             {"still-typing"},
                             {{"amount", Comparison::Less, 10'000}},
                             Action::Allow,
                             5};
        QVERIFY(box.rules().policies.at(0).rule == created);
        VERIFY_HAS(user.action("undo")->text(), "<b>Pay</b> && go");
        QVERIFY(!user.action("undo")->toolTip().contains(asText("<b>")));

        user.trigger("editPolicy");
        user.type("priority", "9");
        user.click("accept");
        TRY_TEXT(user.column("policyTable", PolicyModel::Priority), "9");
        user.trigger("undo");
        QVERIFY(box.rules().policies.at(0).rule == created);

        user.trigger("exportPolicies");
        user.pickFile(box.path("out.json"));
        QVERIFY(must(readPolicyFile(box.path("out.json"))).policies == std::vector{created});

        user.trigger("undo");
        QVERIFY(box.rules().policies.empty());
        user.trigger("redo");
        user.trigger("redo");
        QCOMPARE(box.rules().policies.at(0).rule.priority, 9);
        QCOMPARE(box.search("kind:admin source:window").size(), 6);
    }

    void errorsShowBesideTheirFields()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        Driver user(box, "access");
        user.trigger("newPolicy");
        COMPARE_TEXT(user.text("name_error"), "");
        user.choose("action", 2);
        user.type("priority", "high");
        user.trigger("addConstraint");
        user.type("argument", "n");
        user.type("value", "1,000");
        user.click("accept");
        COMPARE_TEXT(user.text("name_error"), "Must not be blank.");
        COMPARE_TEXT(user.text("priority_error"), "Must be a whole number.");
        VERIFY_HAS(user.text("constraints_error"), "\"1,000\" is not a number");
        VERIFY_HAS(user.text("allow_functions_error"), "at least one function");
        user.type("name", "Bounded payments");
        COMPARE_TEXT(user.text("name_error"), "Another policy has this name.");
        QCOMPARE(box.rules().policies.size(), 2);
    }

    void theEditorAndTheSearchTakeWhatPeopleType()
    {
        Sandbox box;
        Driver user(box, "access");
        user.trigger("newPolicy");
        user.type("name", "Refunds need a person\n");
        QVERIFY(user.dialog() && box.rules().policies.empty());
        user.choose("action", 3);
        user.type("allowFunctions", "refund void_*\n");
        user.type("targetTags", "shell");
        QVERIFY(user.find<QCheckBox>("protectToolwarden")->isChecked());
        user.type("targetTags", "billing\n");
        QVERIFY(!user.find<QCheckBox>("protectToolwarden")->isChecked());
        user.press("name", Qt::Key_Escape);
        VERIFY_HAS(user.text("dialogBanner"), "not saved");
        user.click("accept");
        QCOMPARE(box.rules().policies.size(), 1);
        QVERIFY(box.rules().policies.at(0).rule.allowFunctions == (Strings{"refund", "void_*"}));

        user.type("policySearch", "billing refunds");
        QTRY_COMPARE(user.rows("policyTable"), 1);
        user.clickCell("policyTable", 0);
        user.trigger("editPolicy");
        user.type("priority", "7");
        user.press("priority", Qt::Key_Escape);
        user.press("priority", Qt::Key_Escape);
        QTRY_VERIFY(!user.dialog());
        QCOMPARE(box.rules().policies.at(0).rule.priority, 0);
    }

    void blockingJustSomeFunctionsIsOneClickAway()
    {
        Sandbox box;
        Driver user(box, "access");
        user.trigger("newPolicy");
        user.type("name", "No drops");
        user.choose("action", 1);
        user.type("denyFunctions", "drop_*");
        VERIFY_HAS(user.text("effect"),
                   "Denies every function from any caller to any target, not only drop_*");
        user.click("bannerAction");
        user.click("accept");
        QVERIFY(box.rules().policies.at(0).rule
                == (Policy{.name = "No drops", .allowFunctions = {"drop_*"}, .action = Action::Deny}));
    }

    void savingAnUntouchedPolicyChangesNothing()
    {
        Sandbox box;
        box.importPolicies(
            R"([{"name": " odd\tname ", "description": "two\nlines ", "caller_tags": [" A ", "a,b", "a,b"], "action": "deny", "enabled": false, "priority": 9007199254740993,
            "allow_functions": ["x"], "deny_functions": ["y"], "constraints": {" a": {"operator": "==", "value": "1"}, "b": {"operator": ">", "value": 1.50}, "c": {"operator": "!=", "value": null}, "d": {"operator": "==", "value": ""}, "e": {"operator": "<", "value": true}}},
            {"name": "plain", "action": "deny", "deny_functions": ["y"]}])");
        Driver user(box, "access");
        for (const int row : {0, 1}) {
            user.clickCell("policyTable", row);
            user.trigger("editPolicy");
            user.click("accept");
            QTRY_VERIFY(!user.dialog());
        }
        QCOMPARE(box.search("kind:admin").size(), 2);
        QVERIFY(!user.action("undo")->isEnabled());
    }

    void tagsComplete()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        Driver user(box, "access");
        user.trigger("newPolicy");
        user.type("targetTags", "eas");
        auto *field = user.find<ui::ChipEdit>("targetTags");
        QTest::keyClick(field->focusProxy(), 'u');
        Driver::pickFirstCompletion();
        QTRY_VERIFY(!field->isTyping());
        COMPARE_TEXT(field->values().join(u'|'), "treasury");
        QVERIFY(user.dialog());
    }

    void tabFollowsTheFormAfterAConstraintIsAdded()
    {
        Sandbox box;
        Driver user(box, "access");
        user.trigger("newPolicy");
        user.trigger("addConstraint");
        user.type("argument", "n");
        QStringList stops;
        for (int i = 0; i < 7; ++i) {
            QTest::keyClick(user.dialog()->focusWidget(), Qt::Key_Tab);
            stops.append(user.dialog()->focusWidget()->objectName());
        }
        COMPARE_TEXT(stops.join(u'|'), "operator|type|value||addConstraint|priority|expiry");
    }

    void theUndoKeyWorksOnlyWhereRulesShow()
    {
        Sandbox box;
        Driver user(box, "access");
        user.click("stateAlternative");
        user.goTo("tail");
        QTest::keyClick(user.find("tailSearch"), Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.action("undo")->isEnabled() && !user.workspace().isSaving());
        QCOMPARE(box.rules().policies.size(), 4);
        user.goTo("policy");
        QTest::keyClick(user.find("policySearch"), Qt::Key_Z, Qt::ControlModifier);
        QTRY_VERIFY(box.rules().policies.empty());
    }

    void aDoubleClickOnDeleteDeletesOnePolicy()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        Driver user(box, "access");
        QApplication::setDoubleClickInterval(60'000);
        const auto restore = qScopeGuard([] { QApplication::setDoubleClickInterval(400); });
        auto *table = user.find<QAbstractItemView>("policyTable");
        for (const int row : {1, 0}) {
            const QRect cell = table->visualRect(table->model()->index(row, PolicyModel::RowActions));
            QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                              QPoint(cell.right() - 8, cell.center().y()));
            QCoreApplication::sendPostedEvents();
        }
        TRY_TEXT(user.column("policyTable", PolicyModel::Name), "No reporting access");
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QVERIFY(!user.window().findChild<QDialog *>(asText("proposalDialog")));
    }

    void twoWindowsGetAConflictNotALostUpdate()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        Driver first(box, "access");
        Driver second(box, "access");
        for (Driver *user : {&first, &second}) {
            user->clickCell("policyTable", 0);
            user->trigger("editPolicy");
        }
        first.type("priority", "77");
        first.click("accept");
        second.type("description", "mine");
        second.click("accept");
        VERIFY_HAS(second.text("dialogBanner"),
                   "changed elsewhere while you were editing it (priority: 20 → 77)");
        QVERIFY(box.rules().policies.at(0).rule.priority == 77
                && box.rules().policies.at(0).rule.description.empty());

        second.click("accept");
        TRY_TEXT(first.column("policyTable", PolicyModel::Priority), "20|10");
        first.trigger("undo");
        VERIFY_HAS(first.text("windowBanner"), "cannot be undone");
        COMPARE_TEXT(box.rules().policies.at(0).rule.description, "mine");
    }

    void rowsAreSwitchedMovedDuplicatedAndDeleted()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        Driver user(box, "access");
        user.clickCell("policyTable", 1, PolicyModel::Enabled);
        QTRY_VERIFY(!box.rules().policies.at(1).rule.enabled);
        user.trigger("moveUp");
        TRY_TEXT(user.column("policyTable", PolicyModel::Name), "Bounded payments|No reporting access");
        QVERIFY(!user.action("moveUp")->isEnabled());

        // The middle one of the row's three icons.
        user.clickCell("policyTable", 1, PolicyModel::RowActions);
        TRY_TEXT(user.text("name"), "No reporting access (copy)");
        user.click("accept");
        QTRY_COMPARE(user.rows("policyTable"), 3);
        user.trigger("deletePolicy");
        QTRY_COMPARE(box.rules().policies.size(), 2);
        user.click("bannerAction");
        QCOMPARE(box.rules().policies.size(), 3);
    }

    void searchAndFiltersNarrowTheTable()
    {
        Sandbox box;
        Driver user(box, "access");
        user.click("stateAlternative");
        QCOMPARE(user.rows("policyTable"), 4);
        user.choose("policyFilter", 2);
        QCOMPARE(user.rows("policyTable"), 2);
        user.type("policySearch", "REFUND");
        COMPARE_TEXT(user.text("stateTitle"), "No policies match");
        COMPARE_TEXT(user.find("policyFilter")->findChildren<QAbstractButton *>().at(1)->text(), "Allow 1");
        user.click("stateAction");
        QCOMPARE(user.rows("policyTable"), 4);
        QCOMPARE(box.run({"exec", "true"}).status, 0);
    }

    void anImportIsPreviewedAndUndoneAsOneStep()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        Driver user(box, "access");
        user.trigger("importPolicies");
        user.pickFile(box.write("bad.json", R"({"name": "x", "action": "perhaps"})"));
        VERIFY_HAS(user.text("accessBanner"), "policy \"x\": action:");

        user.trigger("importPolicies");
        user.pickFile(box.write(
            "good.json",
            R"([{"name": "new", "action": "allow"}, {"name": "No reporting access", "action": "deny"}])"));
        COMPARE_TEXT(user.text("summary"), "If you go ahead: 1 added, 1 changed.");
        user.click("replace");
        COMPARE_TEXT(user.column("preview", 0), "add|change|remove");
        QCOMPARE(box.search("kind:admin").size(), 2);
        const std::string before = exportPolicyFile(box.rules());
        user.click("accept");
        TRY_TEXT(user.column("policyTable", PolicyModel::Name), "new|No reporting access");
        user.trigger("undo");
        COMPARE_TEXT(exportPolicyFile(box.rules()), before);
    }

    void tryingACallShowsEachPolicysPart()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        Driver user(box, "access");
        user.trigger("tryCall");
        user.type("tryCallerTags", "payments");
        user.type("tryTargetTags", "treasury");
        user.type("tryFunction", "pay");
        user.type("tryArguments", R"({"amount": 50000)");
        VERIFY_HAS(user.text("verdict"), "not valid JSON");
        user.type("tryArguments", R"({"amount": 50000})");
        COMPARE_TEXT(user.text("verdict"),
                     "Denied by “Bounded payments”: amount must be < 10000, was 50000.");
        COMPARE_TEXT(user.column("trySteps", 0), "skipped|decided");
        VERIFY_HAS(user.column("trySteps", 2), "it is for callers tagged reporting");
        QVERIFY(box.search().empty());
    }

    void settingsChangeHereAndFollowOtherWriters()
    {
        Sandbox box;
        Driver user(box, "access");
        user.choose("unmatched", 1);
        QTRY_COMPARE(box.rules().settings.unmatched, Action::Deny);
        QCOMPARE(box.run({"exec", "true"}).status, 126);
        user.trigger("undo");
        QCOMPARE(box.run({"config", "set", "mode", "observe"}).status, 0);
        QTRY_VERIFY(user.find("mode")->findChildren<QAbstractButton *>().at(1)->isChecked());
        QCOMPARE(box.rules().settings.unmatched, Action::Allow);
    }
};

TW_SUITE(AccessPageTest);

} // namespace tw::test

#include "accesspagetest.moc"
