#include "tests/ui/driver.h"
#include "ui/tail/tailmodel.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QScrollBar>
#include <QTableView>

namespace tw::test {

using ui::EntryModel;

class TailPageTest : public Suite {
    Q_OBJECT

    static std::string calls(int first, int count)
    {
        std::string lines;
        for (int i = first; i < first + count; ++i)
            lines += callLine(i, "t" + std::to_string(i));
        return lines;
    }

private Q_SLOTS:
    void anExecFromAnotherProcessRunsAndEndsInPlace()
    {
        Sandbox box;
        Driver user(box, "tail");
        const auto process = box.start({"exec", "--", "sh", "-c", "read line; echo $line; exit 3"});
        TRY_TEXT(user.column("tailTable", EntryModel::Outcome), "running");
        user.clickCell("tailTable", 0);
        finish(*process, "bye\n");
        TRY_TEXT(user.column("tailTable", EntryModel::Outcome), "error");
        COMPARE_TEXT(user.column("tailTable", EntryModel::ExitCode), "3");
        TRY_TEXT(user.text("detailResult"), "bye\n");
    }

    void aKilledCallEndsAsNoResult()
    {
        Sandbox box;
        const Driver user(box, "tail");
        const auto process = box.start({"exec", "--", "cat"});
        TRY_TEXT(user.column("tailTable", EntryModel::Outcome), "running");
        process->kill();
        finish(*process);
        TRY_TEXT(user.column("tailTable", EntryModel::Outcome), "no result");
    }

    void theEmptyPageOffersALineThatWorks()
    {
        Sandbox box;
        Driver user(box, "tail");
        user.click("stateAction");
        const QString line = QApplication::clipboard()->text().replace(asText("sleep 3"), asText("true"));
        QCOMPARE(box.shell("unset TOOLWARDEN_HOME; " + line.toStdString()).status, 0);
        TRY_TEXT(user.column("tailTable", EntryModel::Agent), "demo");
    }

    void pausingCountsWhatIsWaiting()
    {
        Sandbox box;
        box.importCalls(calls(0, 1));
        Driver user(box, "tail");
        QTRY_COMPARE(user.rows("tailTable"), 1);
        user.trigger("pause");
        box.shell("toolwarden exec true; toolwarden exec false");
        TRY_TEXT(user.action("pause")->text(), "Resume (2 waiting)");
        QCOMPARE(user.rows("tailTable"), 1);
        user.trigger("pause");
        TRY_TEXT(user.column("tailTable", EntryModel::ExitCode), "|0|1");
    }

    void theFilterSeesCallsThatMatchOnlyOnceTheyEnd()
    {
        Sandbox box;
        Driver user(box, "tail");
        user.type("tailSearch", "status:error\n");
        box.shell("toolwarden exec true; toolwarden exec -- sh -c 'sleep 0.3; exit 5'");
        TRY_TEXT(user.column("tailTable", EntryModel::ExitCode), "5");
    }

    void followingStopsWhenTheUserScrollsAway()
    {
        Sandbox box;
        box.importCalls(calls(0, 50));
        Driver user(box, "tail");
        QScrollBar *bar = user.find<QTableView>("tailTable")->verticalScrollBar();
        QTRY_VERIFY(bar->maximum() > 0 && bar->value() == bar->maximum());
        bar->triggerAction(QAbstractSlider::SliderToMinimum);
        QVERIFY(!user.action("follow")->isChecked());
        box.importCalls(calls(50, 10));
        QTRY_COMPARE(user.rows("tailTable"), 60);
        QCOMPARE(bar->value(), 0);
        user.trigger("follow");
        QTRY_COMPARE(bar->value(), bar->maximum());
    }

    void theBacklogIsBounded()
    {
        Sandbox box;
        Driver user(box, "tail");
        TRY_TEXT(user.text("stateTitle"), "Waiting for calls");
        box.importCalls(calls(0, ui::TailModel::maxRows + 700));
        const QAbstractItemModel *model = user.find<QTableView>("tailTable")->model();
        TRY_TEXT(model->index(model->rowCount() - 1, EntryModel::Tool).data().toString(), "t5699");
        QCOMPARE(model->rowCount(), ui::TailModel::maxRows);
    }
};

TW_SUITE(TailPageTest);

} // namespace tw::test

#include "tailpagetest.moc"
