#include "tests/ui/driver.h"
#include "ui/widgets/controls.h"

#include <QAction>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>

namespace tw::test {

class ConnectionsPageTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void connectShowsTheChangeFirstAndTheFirstCallAfter()
    {
        Sandbox box;
        box.write("home/.codex/hooks.json", "{}\n");
        box.write("home/.gemini/settings.json", "{ broken");
        Driver user(box, "connections");
        TRY_TEXT(user.column("hookTable", 1),
                 "not found|not connected|not connected|not found|not found|not found|not found");
        user.trigger("connectAgent");
        TRY_HAS(user.text("configDiff"), "hook codex");
        COMPARE_TEXT(box.read("home/.codex/hooks.json"), "{}\n");
        user.click("accept");
        TRY_HAS(user.text("connectionsBanner"), "until you trust it");
        TRY_TEXT(user.column("hookTable", 2), "–|passed|–|–|–|–|–");
        box.run({"hook", "codex"}, R"({"tool_name": "Bash"})");
        TRY_TEXT(user.column("hookTable", 3), "never|just now|never|never|never|never|never");

        user.trigger("disconnectAgent");
        TRY_HAS(user.text("configDiff"), "hook codex");
        box.write("home/.codex/hooks.json", box.read("home/.codex/hooks.json") + ' ');
        user.click("accept");
        VERIFY_HAS(user.text("dialogBanner"), "has changed since the preview");
        user.dialog()->reject();
        user.clickCell("hookTable", 2);
        user.trigger("connectAgent");
        TRY_HAS(user.text("connectionsBanner"), "settings.json was left alone");
    }

    void aHookThatWillNotBeCalledIsReportedOnEveryPage()
    {
        Sandbox box;
        box.run({"connect", "codex"});
        Driver user(box, "audit");
        TRY_HAS(user.text("hookNotice"), "Codex is not guarded, since the hook is new or changed");
        user.click("bannerAction");
        TRY_HAS(user.column("hookTable", 1), "not called");
    }

    void callsThatFellBackAreReportedAndRecovered()
    {
        Sandbox box;
        Driver user(box, "audit");
        must(databaseOf(box.store())
                 .execute("CREATE TRIGGER broken BEFORE INSERT ON entries BEGIN SELECT RAISE(ABORT, 'out of "
                          "order'); END"));
        box.run({"exec", "true"});
        must(databaseOf(box.store()).execute("DROP TRIGGER broken"));
        TRY_HAS(user.text("fallbackNotice"), "1 call could not be recorded, just now");
        user.click("bannerAction");
        TRY_TEXT(user.text("windowNews"), "Added 1 call to the trail.");
        QVERIFY(!user.showing("fallbackNotice"));
        QCOMPARE(box.search("source:exec").size(), 1);
    }

    void browsingTheStoresFolderKeepsItsLocks()
    {
        Sandbox box;
        Driver user(box, "audit");
        box.importCalls(callLine(0, "before"));
        ui::chooseFiles(&user.window(), ui::FileChoice::Folder, {}, {}, asText(box.folder().path()), {});
        auto *dialog = qobject_cast<QFileDialog *>(user.dialog());
        dialog->setFileMode(QFileDialog::ExistingFile);
        const auto *files = dialog->findChild<QAbstractItemView *>(QStringLiteral("listView"));
        QTRY_VERIFY(files->model()->rowCount(files->rootIndex()) > 4);
        QTest::qWait(200);
        dialog->reject();
        // Had this process lost its locks, the other would delete the log as it ends.
        box.run({"audit", "search"});
        box.importCalls(callLine(1, "after"));
        COMPARE_TEXT(box.run({"audit", "search", "--count"}).out, "2\n");
    }

    void historiesAreFoundDroppedAndWatched()
    {
        Sandbox box;
        box.write("home/.claude/projects/p/found.jsonl", callLine(0, "found"));
        Driver user(box, "audit");
        user.click("stateAction");
        TRY_TEXT(user.column("auditTable", 4), "found");

        user.goTo("connections");
        VERIFY_HAS(user.text("foundHistories"), "~/.claude/projects");
        user.click("watch");
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(asText(box.write("a b.jsonl", callLine(1, "dropped"))))});
        QDragEnterEvent enter({}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QDropEvent drop({}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&user.window(), &enter);
        QCoreApplication::sendEvent(&user.window(), &drop);
        TRY_TEXT(user.column("auditTable", 4), "dropped|found");

        user.goTo("tail");
        box.write("home/.codex/sessions/2026/live.jsonl", callLine(2, "watched"));
        TRY_HAS(user.column("tailTable", 4), "watched");
    }

    void theSnippetRunsAsItIs()
    {
        Sandbox box;
        Driver user(box, "connections");
        user.type("serverName", "team.docs");
        user.type("serverCommand", R"(sh -c "cat > /dev/null")");
        const json::Value server = parsed(user.text("snippet").toStdString())["mcpServers"]["team.docs"];
        Strings arguments;
        for (const json::Value &word : server["args"].items())
            arguments.emplace_back(word.text());
        finish(*box.startProgram(std::string(server["command"].text()), arguments),
               R"({"id": 1, "method": "tools/call", "params": {"name": "f"}})");
        QCOMPARE(box.search("target:team.docs").size(), 1);
    }
};

TW_SUITE(ConnectionsPageTest);

} // namespace tw::test

#include "connectionspagetest.moc"
