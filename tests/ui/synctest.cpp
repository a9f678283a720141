#include "core/rules/policyfile.h"
#include "tests/support/served.h"
#include "tests/ui/driver.h"

namespace tw::test {

class SyncTest : public Suite {
    Q_OBJECT

    static void logIn(Driver &user, const char *action, const std::string &url, const std::string &token)
    {
        user.trigger(action);
        user.type("serverUrl", url.c_str());
        user.type("adminToken", (token + '\n').c_str());
    }

    static constexpr const char *tiedPolicies =
        R"([{"name": "first", "action": "deny", "allow_functions": ["a"]}, {"name": "second", "action": "allow"}])";

private Q_SLOTS:
    void pushMakesAnotherToolwardenTheSame()
    {
        Sandbox box;
        box.importPolicies(tiedPolicies);
        Sandbox other;
        other.importPolicies(R"([{"name": "second", "action": "allow"}, {"name": "stale", "action": "deny"},
            {"name": "first", "action": "allow", "description": "old", "enabled": false}])");
        const Served remote(other);
        const std::string token = remote.asAdmin().front().value;
        Driver user(box, "access");

        logIn(user, "pushPolicies", remote.url(), "wrong");
        TRY_HAS(user.text("dialogBanner"), "check the admin token");
        user.type("adminToken", (token + '\n').c_str());
        TRY_TEXT(user.text("summary"), "If you go ahead: 2 changed.");
        other.run({"policy", "add", "meanwhile", "--action", "deny"});
        user.click("accept");
        TRY_HAS(user.text("dialogBanner"), "changed since the preview");
        user.dialog()->reject();

        logIn(user, "pushPolicies", remote.url(), token);
        user.click("replace");
        user.click("accept");
        TRY_HAS(user.text("accessBanner"), "2 changed, 2 removed");
        COMPARE_TEXT(exportPolicyFile(other.rules()), exportPolicyFile(box.rules()));
    }

    void agentFieldGetsOnlyWhatItCanReadAndKeepsTies()
    {
        Sandbox box;
        box.importPolicies(tiedPolicies);
        const Peer agentField(box);
        Driver user(box, "access");
        logIn(user, "pushPolicies", agentField.url(), "sesame");
        TRY_TEXT(user.text("summary"), "If you go ahead: 2 added.");
        user.click("accept");
        TRY_HAS(user.text("accessBanner"), "2 added");
        const std::string pushed = exportPolicyFile(box.rules());

        box.run({"policy", "remove", "first"});
        box.run({"policy", "add", "draft", "--action", "allow", "--disabled"});
        QTRY_VERIFY(findByName(user.workspace().rules().policies, "draft"));
        logIn(user, "pushPolicies", agentField.url(), "sesame");
        TRY_HAS(user.text("dialogBanner"), R"(would misread "draft")");
        QVERIFY(!user.find("accept")->isEnabled());
        user.dialog()->reject();

        logIn(user, "pullPolicies", agentField.url(), "sesame");
        user.click("replace");
        user.click("accept");
        COMPARE_TEXT(exportPolicyFile(box.rules()), pushed);
    }
};

TW_SUITE(SyncTest);

} // namespace tw::test

#include "synctest.moc"
