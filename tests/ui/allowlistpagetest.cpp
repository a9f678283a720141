#include "tests/ui/driver.h"

#include <QAction>

namespace tw::test {

class AllowlistPageTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void aListIsCreatedFilledAndAssigned()
    {
        Sandbox box;
        box.importCalls(callLine(0, "read_file") + callLine(1, "list", R"("target": "fs")"));
        Driver user(box, "allowlist");
        user.click("stateAction");
        user.type("allowlistName", "workers\n");
        TRY_TEXT(user.column("toolList", 0), "fs/list|read_file");
        user.clickCell("toolList", 1);
        user.type("toolInput", "web_search\n");
        VERIFY_HAS(user.text("allowlistNote"), "Not assigned yet");
        user.type("allowlistAgents", "w1\n");
        user.type("allowlistTags", "worker");
        user.type("denyMessage", "no {name}\n");
        QVERIFY(box.rules().allowlists.at(0).rule
                == (Allowlist{"workers", {"read_file", "web_search"}, "no {name}", {"w1"}, {"worker"}}));

        user.clickCell("toolList", 2);
        COMPARE_TEXT(joined(box.rules().allowlists.at(0).rule.tools, " "), "read_file");
        while (user.action("undo")->isEnabled())
            user.trigger("undo");
        QVERIFY(box.rules().allowlists.empty());
        COMPARE_TEXT(user.text("stateTitle"), "No allowlists yet");
    }

    void listsAreDuplicatedRenamedAndDeleted()
    {
        Sandbox box;
        box.importPolicies(R"({"allowlists": [{"name": "a", "tools": ["t"], "agents": ["x"]}]})");
        Driver user(box, "allowlist");
        user.trigger("duplicateAllowlist");
        COMPARE_TEXT(user.column("allowlistTable", 0), "a|a (copy)");
        user.type("allowlistName", "a\n");
        VERIFY_HAS(user.text("allowlistBanner"), "already exists");
        user.type("allowlistName", "0 first\n");
        QVERIFY(box.rules().allowlists.at(0).rule == (Allowlist{"0 first", {"t"}}));
        user.trigger("deleteAllowlist");
        COMPARE_TEXT(user.column("allowlistTable", 0), "a");

        user.type("denyMessage", "still typing");
        user.trigger("newAllowlist");
        COMPARE_TEXT(must(requireByName(box.rules().allowlists, "a")).rule.denyMessage, "still typing");
    }

    void refusedNamesAreAllowedOrReset()
    {
        Sandbox box;
        box.importPolicies(R"({"allowlists": [{"name": "a", "agents": ["x"]}]})");
        Driver user(box, "allowlist");
        box.shell("toolwarden exec --agent x true; toolwarden exec --agent x true");
        TRY_TEXT(user.column("refusalTable", 1), "2");
        user.clickCell("refusalTable", 0);
        user.trigger("allowRefused");
        QCOMPARE(box.run({"exec", "--agent", "x", "true"}).status, 0);

        user.trigger("resetRefused");
        QTRY_COMPARE(user.rows("refusalTable"), 0);
        QCOMPARE(box.search("status:denied").size(), 2);
        user.trigger("undo");
        TRY_TEXT(user.column("refusalTable", 1), "2");
    }
};

TW_SUITE(AllowlistPageTest);

} // namespace tw::test

#include "allowlistpagetest.moc"
