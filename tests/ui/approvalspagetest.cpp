#include "core/json/write.h"
#include "core/rules/packs.h"
#include "core/rules/wording.h"
#include "tests/support/askinghook.h"
#include "tests/ui/driver.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QMenu>
#include <QPlainTextEdit>
#include <QToolButton>

namespace tw::test {

class ApprovalsPageTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void oneYesReleasesTheSameCallsAndSkipsTheAgentsPrompt()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        box.run({"config", "set", "skip_prompts", "on"});
        Driver user(box, "approvals");
        std::vector<std::unique_ptr<QProcess>> hooks;
        for (const char *command : {"git push origin", "git push origin", "git push backup"}) {
            hooks.push_back(startShellHook(box, command));
            QTRY_COMPARE(user.rows("waitingTable"), std::ssize(hooks));
        }
        VERIFY_HAS(user.window().windowTitle(), "(3) Approvals");
        VERIFY_HAS(user.text("waitingFacts"), "Effects");
        user.click("allowOnce");
        for (const std::size_t same : {0, 1})
            VERIFY_HAS(finish(*hooks[same]).out, R"("permissionDecision":"allow")");
        TRY_HAS(user.window().windowTitle(), "(1) Approvals");
        user.clickCell("waitingTable", 0);
        user.click("denyCall");
        VERIFY_HAS(finish(*hooks[2]).out, R"("permissionDecision":"deny")");
    }

    void anAskShowsItsPromptAndIsAllowedForTheSession()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        box.run({"hook", "claude"},
                R"({"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": "Ship <b>it</b>"})");
        Driver user(box, "approvals");
        const auto hook = startShellHook(box, "git push origin");
        TRY_HAS(user.text("waitingFacts"), "Ship <b>it</b>");
        COMPARE_TEXT(user.column("waitingTable", 2), "shop");
        user.press("waitingTable", Qt::Key_S, Qt::ControlModifier);
        QVERIFY(wasLetThrough(*hook) && wasLetThrough(*startShellHook(box, "ls && git push origin")));

        user.choose("approvalTabs", 2);
        TRY_TEXT(user.column("grantTable", 2), "for the session");
        user.clickCell("grantTable", 0);
        user.click("revokeGrant");
        TRY_TEXT(user.text("stateTitle"), "No grants");
        const auto again = startShellHook(box, "git push origin");
        user.find("approvalNotice");
        user.click("bannerAction");
        user.trigger("allowForHour");
        QVERIFY(wasLetThrough(*again)
                && wasLetThrough(*startShellHook(box, "git push origin", "s2", "/none/other")));
    }

    void severalAreAnsweredTogether()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        Driver user(box, "approvals");
        std::vector<std::unique_ptr<QProcess>> hooks;
        for (const char *command : {"git push a", "git push b", "git push c"}) {
            hooks.push_back(startShellHook(box, command));
            QTRY_COMPARE(user.rows("waitingTable"), std::ssize(hooks));
        }
        user.clickCell("waitingTable", 2, 0, Qt::ControlModifier);
        COMPARE_TEXT(user.text("allowOnce"), "Allow these 2 once");
        user.click("allowOnce");
        QVERIFY(wasLetThrough(*hooks[0]) && wasLetThrough(*hooks[2]));
        TRY_TEXT(user.column("waitingTable", 4), "git push b");
        QVERIFY(!user.action("allowOnce")->isEnabled());
        user.press("waitingTable", Qt::Key_A, Qt::ControlModifier);
        user.click("denyCall");
        QVERIFY(!wasLetThrough(*hooks[1]));
    }

    void anAskIsAnsweredWhileADialogIsOpen()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        Driver user(box, "access");
        user.trigger("newPolicy");
        user.type("name", "Half done");
        const auto hook = startShellHook(box, "git push");
        user.find("approvalNotice");
        user.click("bannerAction");
        user.click("allowOnce");
        QVERIFY(wasLetThrough(*hook));
        TRY_TEXT(user.text("name"), "Half done");
        QTRY_VERIFY(!user.showing("approvalNotice"));
    }

    void aMissedAskIsRetriedAndTheThirdYesOffersARule()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        QVERIFY(!wasLetThrough(*startShellHook(box, "git push docs")));
        Driver user(box, "missed");
        TRY_TEXT(user.column("missedTable", 5), "git push docs");
        user.clickCell("missedTable", 0);
        user.click("allowRetry");
        TRY_TEXT(user.text("stateTitle"), "No ask was missed");
        QVERIFY(wasLetThrough(*startShellHook(box, "git push docs")));

        user.goTo("waiting");
        for (int yes = 2; yes <= 3; ++yes) {
            QTRY_COMPARE(user.rows("waitingTable"), 0);
            const auto hook = startShellHook(box, "git push docs");
            user.trigger("allowOnce");
            QVERIFY(wasLetThrough(*hook));
        }
        TRY_HAS(user.text("ruleOffer"), "“git push docs” 3 times");
        user.click("bannerAction");
        user.click("accept");
        QTRY_VERIFY(!user.dialog() && !user.showing("ruleOffer"));
        QVERIFY(wasLetThrough(*startShellHook(box, "git push docs")));
    }

    void aHookWaitsForAClick()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        Driver user(box, "audit");
        const auto first = startShellHook(box, "make && git push <b>");
        TRY_HAS(user.text("approvalNotice"), "A call is waiting");
        user.click("bannerAction");
        const auto second = startShellHook(box, "git push --force");
        QTRY_COMPARE(user.rows("waitingTable"), 2);
        VERIFY_HAS(user.text("waitingArguments"), "make && git push <b>");
        VERIFY_HAS(user.column("waitingTable", 0), " s|");
        QCOMPARE(first->state(), QProcess::Running);

        user.click("allowOnce");
        VERIFY_LACKS(finish(*first).out, "deny");
        QTRY_COMPARE(user.rows("waitingTable"), 1);
        QVERIFY(!user.action("allowOnce")->isEnabled());
        user.clickCell("waitingTable", 0);
        user.type("denyNote", "open a pull request\n");
        const std::string answer = finish(*second).out;
        VERIFY_HAS(answer, R"("permissionDecision":"deny")");
        VERIFY_HAS(answer, "open a pull request");
        QVERIFY(box.search("status:denied").at(0).answeredBy == ui::Workspace::actor().name);
    }

    void theKeyboardAloneAnswersOneCallAfterAnother()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        Driver user(box, "approvals");
        const auto press = [](Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
            QTest::keyClick(QApplication::focusWidget(), key, modifiers);
        };
        const auto first = startShellHook(box, "git push a");
        QTRY_COMPARE(user.rows("waitingTable"), 1);
        const auto second = startShellHook(box, "git push b");
        QTRY_COMPARE(user.rows("waitingTable"), 2);
        press(Qt::Key_Return, Qt::ControlModifier);
        QTRY_COMPARE(user.rows("waitingTable"), 1);
        VERIFY_LACKS(finish(*first).out, "deny");
        press(Qt::Key_Down);
        press(Qt::Key_D, Qt::ControlModifier);
        QTRY_COMPARE(user.rows("waitingTable"), 0);
        VERIFY_HAS(finish(*second).out, R"("permissionDecision":"deny")");
    }

    void timeRunsOutAndALateAnswerDoesNothing()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        box.run({"config", "set", "ask_timeout", "2"});
        Driver user(box, "approvals");
        const auto hook = startShellHook(box, "git push");
        QTRY_COMPARE(user.workspace().waiting().size(), 1);
        VERIFY_HAS(finish(*hook).out, "nobody answered in time");
        user.trigger("allowOnce");
        user.find("approvalsBanner");
        TRY_TEXT(user.text("stateTitle"), "No call is waiting");
        QCOMPARE(box.search("status:denied").size(), 1);
    }

    void alwaysAllowOpensADraft()
    {
        Sandbox box;
        box.importPolicies(askBeforePushing);
        Driver user(box, "approvals");
        const auto hook = startShellHook(box, "git push origin docs");
        QTRY_COMPARE(user.workspace().waiting().size(), 1);
        user.trigger("allowAlways");
        COMPARE_TEXT(user.find<QPlainTextEdit>("conditionValues")->toPlainText(), "git push origin docs");
        user.type("expiry", "8h");
        user.click("accept");
        VERIFY_LACKS(finish(*hook).out, "deny");
        QVERIFY(box.rules().policies.at(0).rule.expiresAt > now() + std::chrono::hours(7));
        VERIFY_LACKS(finish(*startShellHook(box, "git push origin docs")).out, "deny");
        COMPARE_TEXT(box.search("kind:call").at(0).policy.value(), box.rules().policies.at(0).rule.name);
    }

    void aConditionIsTriedAsItIsTyped()
    {
        Sandbox box;
        Driver user(box, "access");
        user.trigger("newPolicy");
        user.type("name", "No etc");
        user.choose("action", 1);
        user.trigger("addCondition");
        user.find<QComboBox>("conditionSubject")->setCurrentIndex(1);
        auto *values = user.find<QPlainTextEdit>("conditionValues");
        QTest::keyClicks(values, asText("etc/**"));
        QVERIFY(!user.text("when_error").isEmpty());
        values->setPlainText(asText("/etc/**\n/boot/**"));
        user.type("sample", "cd /srv && cat ../etc/passwd");
        VERIFY_HAS(user.text("sample_error"), "Applies to reading /etc/passwd");
        user.click("accept");
        const Rules rules = box.rules();
        QVERIFY(rules.policies.back().rule.when
                == std::vector{must(Condition::parse(R"(@path glob ["/etc/**", "/boot/**"])"))});
        QVERIFY(findByName(rules.policies, "Toolwarden's commands"));

        user.trigger("tryCall");
        user.type("tryTargetTags", "shell\n");
        user.type("tryFunction", "Bash");
        user.type("tryArguments", R"({"command": "ls && cat /etc/hosts"})");
        VERIFY_HAS(user.column("trySteps", 2), R"(the command "ls"|)");
        VERIFY_HAS(user.column("trySteps", 2), "reading /etc/hosts");
    }

    void effectsAndPlacesArePicked()
    {
        Sandbox box;
        Driver user(box, "access");
        user.trigger("newPolicy");
        user.type("name", "No deleting");
        user.choose("action", 1);
        user.trigger("addCondition");
        user.find<QComboBox>("conditionSubject")->setCurrentText(asText("An effect"));
        QMenu *menu = user.find<QToolButton>("conditionPicker")->menu();
        for (const EffectKind kind : {EffectKind::FileDelete, EffectKind::DataDestroy}) {
            Q_EMIT menu->aboutToShow();
            menu->actions().at(int(kind))->trigger();
        }
        user.type("sample", "find . -name x -delete");
        VERIFY_HAS(user.text("sample_error"), "Applies to");
        user.click("accept");
        VERIFY_HAS(describeEffect(box.rules().policies.back().rule),
                   "Denies it when a call deletes files or destroys stored data");
    }

    void anOutdatedPackIsUpdatedInTheDialog()
    {
        Sandbox box;
        Policy released = earlierPolicies({"publishing"}, 1).front();
        released.description = "Starter pack: Ask before publishing or pushing";
        box.importPolicies(json::write(toJson(released)));
        Driver user(box, "access");
        user.trigger("starterPacks");
        user.click("accept");
        QTRY_VERIFY(!user.dialog());
        QVERIFY(isAboutEffects(must(requireByName(box.rules().policies, released.name)).rule));
    }

    void packsArePreviewedAndUndoneAsOneStep()
    {
        Sandbox box;
        Driver user(box, "access");
        user.click("stateAction");
        VERIFY_HAS(user.column("preview", 1), "Publishing or pushing");
        for (const char *pack : {"secrets", "destructive", "data", "infrastructure", "sequences"})
            user.click(pack);
        QVERIFY(box.rules().policies.empty());
        user.click("accept");
        QTRY_COMPARE(user.rows("policyTable"), 6);
        user.clickCell("policyTable", 4);
        user.trigger("editPolicy");
        user.click("accept");
        QTRY_VERIFY(!user.dialog());
        user.trigger("undo");
        QVERIFY(box.rules().policies.empty());
    }
};

TW_SUITE(ApprovalsPageTest);

} // namespace tw::test

#include "approvalspagetest.moc"
