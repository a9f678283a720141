#include "tests/bench/windowtools.h"
#include "ui/shell/mainwindow.h"

#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QTableView>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace tw::bench {
namespace {

void turnEventLoop(Milliseconds time)
{
    QEventLoop loop;
    QTimer::singleShot(time, &loop, &QEventLoop::quit);
    loop.exec();
}

/// Accepts any dialog that the edit brings up, and returns the longest stall until all is drawn and checked
/// again.
double stallOfEdit(ui::MainWindow &window, const ui::Workspace &workspace, const std::function<void()> &edit)
{
    const std::int64_t revision = workspace.rules().revision;
    const StallMeter stalls;
    edit();
    for (const auto start = Clock::now(); workspace.rules().revision == revision;) {
        turnEventLoop(100ms);
        for (const QDialog *dialog : window.findChildren<QDialog *>()) {
            if (dialog->isVisible())
                dialog->findChild<QPushButton *>(u"accept"_s)->click();
        }
        if (millisecondsSince(start) > 20'000)
            abortWith({.message = "an edit changed nothing"});
    }
    turnEventLoop(500ms);
    return stalls.longestMs();
}

} // namespace

void benchEdits(const std::string &cache)
{
    heading("The longest stall of the window, editing 1,000 policies");
    std::vector<Policy> policies = makePolicies(850);
    for (Policy &policy : makeConditionPolicies(150)) {
        policy.callerTags = {"crew"};
        policies.push_back(std::move(policy));
    }
    const auto application = offscreenApplication();
    const auto workspace = must(ui::Workspace::open(freshStore(cache + "/edits", policies)));
    ui::MainWindow window(*workspace);
    window.resize(1280, 800);
    window.findChild<QAction *>(u"policyPageAction"_s)->trigger();
    window.show();
    turnEventLoop(1s);

    auto *table = window.findChild<QTableView *>(u"policyTable"_s);
    const auto measure = [&](const char *what, int row, const std::function<void()> &edit) {
        row < 0 ? table->selectAll() : table->selectRow(row);
        turnEventLoop(100ms);
        const double stall = stallOfEdit(window, *workspace, edit);
        report(what, QString::asprintf("%.0f ms (mark 50)", stall), stall <= 50);
    };
    const auto trigger = [&](const char *name) {
        return [&window, name] { window.findChild<QAction *>(QLatin1StringView(name))->trigger(); };
    };
    const auto undo = [&] { workspace->undoAction()->trigger(); };
    measure("switch one off", 500, trigger("switchOff"));
    measure("move one up", 500, trigger("moveUp"));
    measure("move one to the top", 700, trigger("moveToTop"));
    measure("edit one in its dialog", 500, [&] {
        trigger("editPolicy")();
        turnEventLoop(300ms);
        window.findChild<QLineEdit *>(u"name"_s)->setText(u"Renamed"_s);
    });
    measure("undo that", 500, undo);
    measure("rename a tag of 150", 500, [&] {
        trigger("renameTag")();
        turnEventLoop(100ms);
        window.findChild<QComboBox *>(u"oldTag"_s)->setCurrentText(u"crew"_s);
        window.findChild<QLineEdit *>(u"newTag"_s)->setText(u"team"_s);
    });
    measure("switch all off", -1, trigger("switchOff"));
    measure("delete all", -1, trigger("deletePolicy"));
    measure("undo that", -1, undo);
}

} // namespace tw::bench
