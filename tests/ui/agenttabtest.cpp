#include "tests/support/served.h"
#include "tests/ui/driver.h"
#include "ui/agents/agentmodel.h"
#include "ui/widgets/chipedit.h"

#include <QAction>

namespace tw::test {

using ui::AgentModel;

class AgentTabTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void addKeyApproveAndRevoke()
    {
        Sandbox box;
        box.importPolicies(
            R"([{"name": "Wild", "caller_tags": ["Fin*"], "target_tags": ["x"], "action": "allow"},
            {"name": "Anyone", "caller_tags": ["y"], "action": "deny"},
            {"name": "Admins", "caller_tags": ["admin"], "target_tags": ["*"], "action": "allow"},
            {"name": "Off", "action": "deny", "enabled": false}])");
        const Served served(box);
        Driver user(box, "access");
        user.choose("accessTabs", 1);
        user.click("stateAction");
        user.type("agentId", "<b>bot");
        user.type("agentUrl", "nonsense");
        user.click("accept");
        VERIFY_HAS(user.text("dialogBanner"), "is not an address");
        user.type("agentUrl", "");
        user.click("accept");
        user.clickCell("agentTable", 0);
        user.trigger("newKey");
        user.click("accept");
        const Headers key{{"X-API-Key", user.find<QLineEdit>("key")->text().toStdString()}};
        user.dialog()->reject();

        QCOMPARE(
            served.post("nodes", R"({"id": "<b>bot", "proposed_tags": ["finance", "admin"]})", key).status,
            201);
        TRY_TEXT(user.column("agentTable", AgentModel::Status), "pending");
        TRY_TEXT(user.column("agentTable", AgentModel::LastSeen), "just now");
        user.trigger("approveAgent");
        COMPARE_TEXT(user.column("impactTable", 2), "Wild|Admins|Admins|Anyone");
        QTest::keyClick(user.find("grantedTags")->focusProxy(), Qt::Key_Backspace);
        COMPARE_TEXT(user.column("impactTable", 0), "As caller|As target|As target");
        user.click("accept");
        QCOMPARE(box.rules().agents.at(0).approvedTags, Strings{"finance"});

        QVERIFY(!user.action("rejectAgent")->isEnabled());
        user.trigger("revokeAgent");
        user.type("reason", "left the team\n");
        TRY_TEXT(user.column("agentTable", AgentModel::Status), "revoked");
        VERIFY_HAS(served.post("check", R"({"function": "f"})", key).body, "is revoked");
        user.choose("agentFilter", 2);
        COMPARE_TEXT(user.text("stateTitle"), "No agents match");
    }

    void theWindowStartsAndStopsTheService()
    {
        Sandbox box;
        Driver user(box, "access");
        const Served elsewhere(box);
        TRY_TEXT(user.text("serviceStatus"), "Serving " + elsewhere.url());
        elsewhere.post("admin/policies",
                       R"({"name": "By API", "caller_tags": [], "target_tags": [], "action": "allow"})",
                       elsewhere.asAdmin());
        TRY_HAS(user.text("serviceStatus") + asText(std::to_string(user.workspace().rules().policies.size())),
                elsewhere.url() + "1");
        user.trigger("stopService");
        QTRY_COMPARE(elsewhere.process().state(), QProcess::NotRunning);

        user.trigger("startService");
        user.type("port", "99999\n");
        TRY_HAS(user.text("dialogBanner"), "at most 65535");
        user.click("noAuth");
        user.type("port", "0\n");
        TRY_HAS(user.text("serviceStatus"), "without authentication");
        VERIFY_HAS(
            box.shell("curl -s " + user.workspace().services().at(0).url + "/api/v1/admin/policies").out,
            "By API");
        user.trigger("stopService");
        TRY_TEXT(user.text("serviceStatus"), "The HTTP service is off");
    }
};

TW_SUITE(AgentTabTest);

} // namespace tw::test

#include "agenttabtest.moc"
