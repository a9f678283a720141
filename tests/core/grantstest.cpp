#include "core/insight/asks/answers.h"
#include "core/insight/asks/pastasks.h"
#include "core/store/sql/database.h"
#include "core/store/state/approvalstore.h"
#include "tests/support/askinghook.h"

namespace tw::test {
namespace {

struct AskingStore {
    AskingStore() { box.importPolicies(askBeforePushing); }

    /// With somebody watching, starts the calls and answers the first with these options.
    Finished allow(const Strings &commands, Strings options)
    {
        Presence presence = must(Presence::open(box.folder().presenceFile()));
        must(presence.attend());
        std::vector<EntryId> ids;
        hooks.clear();
        for (const std::string &command : commands) {
            hooks.push_back(startShellHook(box, command));
            if (!QTest::qWaitFor([&] {
                    return (ids = must(ApprovalStore(box.store()).waitingIds())).size() == hooks.size();
                }))
                qFatal("%s is not waiting", command.c_str());
        }
        options.insert(options.begin(), {"approvals", "allow", std::to_string(number(ids.front()))});
        Finished answered = box.run(options);
        for (const EntryId left : must(ApprovalStore(box.store()).waitingIds()))
            box.run({"approvals", "deny", std::to_string(number(left))});
        passed.clear();
        for (const auto &hook : hooks)
            passed += wasLetThrough(*hook) ? 'y' : 'n';
        return answered;
    }

    /// With nobody watching, so that an ask is a denial.
    bool lets(const std::string &command, const std::string &session = "s1",
              const std::string &folder = "/none/shop") const
    {
        return wasLetThrough(*startShellHook(box, command, session, folder));
    }

    std::string firstId(const char *list) const
    {
        return json::write(box.run({"approvals", list, "--json"}).jsonLines().at(0)["id"]);
    }

    Sandbox box;
    std::vector<std::unique_ptr<QProcess>> hooks;
    std::string passed;
};

} // namespace

class GrantsTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void aYesForTheSessionHoldsForLikeCallsThereAlone()
    {
        AskingStore store;
        VERIFY_HAS(
            store.allow({"git push origin", "make && git push origin", "git push -f"}, {"--session"}).out,
            "for the session");
        COMPARE_TEXT(store.passed, "yyn");
        QVERIFY(store.lets("npm test && git push origin"));
        const Entry granted = store.box.search().at(0);
        QVERIFY(granted.decision == Action::Ask && granted.answeredBy == Actor::currentUser("cli").name);
        VERIFY_HAS(*granted.reason, "for the session");
        QVERIFY(!store.lets("git push origin", "s2"));
        QVERIFY(!store.lets("git push origin && git push backup"));
        QVERIFY(!store.lets("git push origin --force"));
        QCOMPARE(store.box.run({"exec", "--agent", "other", "--session", "s1", "--", "git", "push", "origin"})
                     .status,
                 126);

        QCOMPARE(store.box.run({"approvals", "revoke", store.firstId("grants")}).status, 0);
        QVERIFY(!store.lets("git push origin"));
        QCOMPARE(store.box.search("kind:admin tool:grant.*").size(), 2);
        QCOMPARE(store.box.run({"audit", "verify"}).status, 0);
    }

    void aGrantLiftsNoDenialAndAnswersNoOtherPolicy()
    {
        AskingStore store;
        store.allow({"git push origin"}, {"--project"});
        QVERIFY(store.lets("git push origin", "s2"));
        QVERIFY(!store.lets("git push origin", "s1", "/none/other"));
        for (const std::string action : {"deny", "ask"}) {
            store.box.importPolicies(R"({"name": "Freeze", "priority": 5, "action": ")" + action + "\"}");
            QVERIFY(!store.lets("git push origin"));
        }
    }

    void aGrantReleasesNoLineThatAlsoDoesSomethingElse()
    {
        AskingStore store;
        store.box.run({"policy", "add", "Profile", "--action", "ask", "--when", "@path glob ~/.bashrc"});
        store.allow({"git push", "git push > ~/.bashrc"}, {"--session"});
        COMPARE_TEXT(store.passed, "yn");
        store.allow({"git push x > ~/.bashrc"}, {"--session"});
        QVERIFY(store.lets("git push x > ~/.bashrc") && !store.lets("git push x >> ~/.bashrc"));
    }

    void aLaterPolicyOnAnotherPartStillAsks()
    {
        AskingStore store;
        store.box.run(
            {"policy", "add", "Publish", "--action", "ask", "--when", "@command glob npm publish *"});
        store.allow({"git push && npm publish"}, {"--session"});
        QVERIFY(store.lets("git push && npm publish") && store.lets("npm publish"));
        store.box.run({"policy", "add", "Freeze", "--action", "ask", "--priority", "9", "--when",
                       "@command glob npm *"});
        QVERIFY(!store.lets("git push && npm publish") && store.lets("git push"));
    }

    void aGrantForAScriptHoldsForThatScriptAlone()
    {
        AskingStore store;
        store.box.run({"policy", "add", "Python", "--action", "ask", "--when", "@command glob python3 *"});
        for (const auto &[line, other] :
             {std::pair("python3 <<EOF\nprint(1)\nEOF", "python3 <<EOF\nprint(2)\nEOF"),
              std::pair("echo 'print(3)' | (python3)", "echo 'print(4)' | (python3)"),
              std::pair("echo 'print(5)' | { cd /; python3; }", "echo 'print(6)' | { cd /; python3; }"),
              std::pair("echo 'print(7)' | env A=1 python3", "echo 'print(8)' | env A=1 python3"),
              std::pair("echo 'print(1)' | python3", "echo 'print(2)' | python3")}) {
            store.allow({line}, {"--session"});
            QVERIFY(store.lets(line) && !store.lets(other));
        }
    }

    void aGrantForACommandHoldsWhateverItIsFed()
    {
        AskingStore store;
        store.allow({"git push | tail"}, {"--session"});
        QVERIFY(store.lets("git push") && store.lets("echo y | git push"));
    }

    void aCallWithASecretHasNoRetry()
    {
        AskingStore store;
        QVERIFY(!store.lets("API_TOKEN=abcdefgh12345678 git push"));
        VERIFY_HAS(store.box.run({"approvals", "retry", store.firstId("missed")}).err, "redacted or cut");
    }

    void aYesForATimeRunsOut()
    {
        AskingStore store;
        VERIFY_HAS(store.allow({"git push"}, {"--agent"}).err, "needs a time");
        COMPARE_TEXT(store.passed, "n");
        store.allow({"git push"}, {"--agent", "--for", "1h"});
        QVERIFY(store.lets("git push", "s9", "/none/other"));
        QVERIFY(store.box.rules().policies.size() == 1);
        must(databaseOf(store.box.store()).execute("UPDATE grants SET expires = expires - 3600000"));
        QVERIFY(!store.lets("git push"));
    }

    void aGrantedCallStillCountsTowardsLimits()
    {
        AskingStore store;
        store.box.importPolicies(
            R"({"name": "Two", "priority": 5, "action": "deny", "after": {"per": "session", "count": 2}})");
        store.allow({"git push"}, {"--session"});
        QVERIFY(store.lets("git push") && !store.lets("git push"));
    }

    void aMissedAskIsKeptAndItsRetryPassesOnce()
    {
        AskingStore store;
        QVERIFY(!store.lets("git push origin") && !store.lets("git push origin"));
        const std::vector<json::Value> missed = store.box.run({"approvals", "missed", "--json"}).jsonLines();
        QVERIFY(missed.size() == 1 && missed[0]["times"] == 2);
        QCOMPARE(store.box.run({"approvals", "retry", store.firstId("missed")}).status, 0);
        QVERIFY(must(readPastAsks(store.box.store())).missed.empty());
        QVERIFY(!store.lets("git push backup") && !store.lets("git push origin", "s1", "/none/other"));

        std::vector<std::unique_ptr<QProcess>> retries(6);
        std::ranges::generate(retries, [&] { return startShellHook(store.box, "git push origin"); });
        QCOMPARE(std::ranges::count_if(retries, [](const auto &hook) { return wasLetThrough(*hook); }), 1);
        VERIFY_HAS(store.box
                       .run({"approvals", "retry",
                             std::to_string(number(store.box.search("status:running").at(0).id))})
                       .err,
                   "not an ask that went unanswered");
    }

    void theThirdYesBringsTheOfferOfARule()
    {
        AskingStore store;
        for (const char *command : {"git push docs", "make && git push docs", "git push docs"}) {
            QVERIFY(must(readPastAsks(store.box.store())).oftenAllowed.empty());
            store.allow({command}, {});
        }
        const Policy rule = must(readPastAsks(store.box.store())).oftenAllowed.at(0).rule.policy;
        store.box.importPolicies(json::write(toJson(rule)));
        QVERIFY(store.lets("git push docs") && must(readPastAsks(store.box.store())).oftenAllowed.empty());
    }

    void severalAreAnsweredTogetherOrNotAtAll()
    {
        AskingStore store;
        VERIFY_HAS(store.allow({"git push a"}, {"99999"}).err, "call 99999 is not waiting");
        COMPARE_TEXT(store.passed, "n");
    }
};

TW_SUITE(GrantsTest);

} // namespace tw::test

#include "grantstest.moc"
