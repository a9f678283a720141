#include "core/store/trail/calllog.h"
#include "tests/bench/bench.h"
#include "tests/bench/windowtools.h"
#include "ui/entries/searchmodel.h"
#include "ui/shell/mainwindow.h"

#include <QAction>
#include <QApplication>
#include <QFile>
#include <QLineEdit>
#include <QProcess>
#include <QScrollBar>
#include <QTableView>

#include <thread>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace tw::bench {
namespace {

constexpr auto sessionLength = 20s;

/// Scrolls on every tick, and now and then searches, opens a row or looks at the live tail.
void actAsUser(ui::MainWindow &window, int tick)
{
    static const QStringList searches{u"return"_s,
                                      QString::fromUtf8(rareTerm),
                                      u"tool:Bash status:error"_s,
                                      u"src/core/index.ts"_s,
                                      u"zq"_s,
                                      {}};
    auto *table = window.findChild<QTableView *>(u"auditTable"_s);
    QScrollBar *bar = table->verticalScrollBar();
    bar->setValue(bar->value() + 7);
    if (tick % 25 == 0)
        table->selectRow(bar->value());
    if (tick % 100 == 0)
        window.findChild<QLineEdit *>(u"auditSearch"_s)->setText(searches[tick / 100 % searches.size()]);
    if (tick % 150 == 0)
        window.findChild<QAction *>(tick % 600 == 450 ? u"tailPageAction"_s : u"auditPageAction"_s)
            ->trigger();
}

/// From just before `toolwarden exec` starts until its row is in the tail; the slowest of 20.
double slowestArrivalMs(ui::MainWindow &window, const StoreFolder &folder)
{
    const QAbstractItemModel *tail = window.findChild<QTableView *>(u"tailTable"_s)->model();
    double slowest = 0;
    for (int i = 0; i < 20; ++i) {
        QEventLoop loop;
        QObject::connect(tail, &QAbstractItemModel::rowsInserted, &loop, &QEventLoop::quit);
        const auto start = Clock::now();
        QProcess exec;
        exec.start(QStringLiteral(TOOLWARDEN_PROGRAM),
                   {u"--home"_s, QString::fromStdString(folder.path()), u"exec"_s, u"true"_s});
        loop.exec();
        slowest = std::max(slowest, millisecondsSince(start));
        exec.waitForFinished();
    }
    return slowest;
}

} // namespace

void feedCalls(const StoreFolder &folder)
{
    Store store = must(Store::open(folder));
    const auto start = Clock::now();
    std::int64_t sent = 0;
    for (auto due = start; due < start + sessionLength; std::this_thread::sleep_until(due += 20ms)) {
        must(databaseOf(store).write([&]() -> Result<> {
            for (int i = 0; i < 20; ++i) {
                const json::Value input = json::Object{{"command", "make target-" + std::to_string(++sent)}};
                TW_TRY(CallLog(store).recordDecision({.time = now(),
                                                      .source = "exec",
                                                      .status = Status::Ok,
                                                      .decision = Action::Allow,
                                                      .caller = "feeder",
                                                      .function = "Bash",
                                                      .input = JsonText::of(input)},
                                                     std::nullopt));
            }
            return {};
        }));
    }
    report("calls arriving from another process",
           QString::asprintf("%.0f a second", double(sent) * 1000 / millisecondsSince(start)));
}

void measureWindow(const StoreFolder &folder, Timestamp processStart)
{
    const auto application = offscreenApplication();
    ::unlink(folder.file("window.ini").c_str());
    const auto workspace = must(ui::Workspace::open(folder));
    ui::MainWindow window(*workspace);
    window.resize(1280, 800);
    window.findChild<QAction *>(u"auditPageAction"_s)->trigger();
    window.show();

    const auto *model =
        static_cast<ui::SearchModel *>(window.findChild<QTableView *>(u"auditTable"_s)->model());
    QEventLoop loop;
    const auto untilRows = QObject::connect(model, &ui::SearchModel::rowsInserted, &loop, &QEventLoop::quit);
    loop.exec();
    QObject::disconnect(untilRows);
    window.repaint();
    const auto usable = double((now() - processStart).count());
    report("from process start to rows on screen", QString::asprintf("%.0f ms (mark 500)", usable),
           usable <= 500);

    QTimer::singleShot(500ms, &loop, &QEventLoop::quit);
    loop.exec();
    const double arrival = slowestArrivalMs(window, folder);
    report("from exec's start to its row in the tail",
           QString::asprintf("%.0f ms at most (mark 250)", arrival), arrival <= 250);

    QProcess feeder;
    feeder.setProcessChannelMode(QProcess::ForwardedChannels);
    QObject::connect(&feeder, &QProcess::finished, &loop, &QEventLoop::quit);
    feeder.start(QApplication::applicationFilePath(), {u"--feed"_s, QString::fromStdString(folder.path())});
    feeder.waitForStarted();

    const StallMeter stalls;
    QTimer user;
    user.callOnTimeout([&, tick = 0]() mutable { actAsUser(window, ++tick); });
    user.start(16ms);
    loop.exec();

    report("longest stall, scrolling and searching",
           QString::asprintf("%.0f ms (mark 50)", stalls.longestMs()), stalls.longestMs() <= 50);
    report("peak memory", QString::asprintf("%.0f MB (mark 200)", peakMegabytes()), peakMegabytes() < 200);
}

void benchWindow(const Corpus &corpus)
{
    heading("The window at 1280x800, offscreen, on " + counted(corpus.rows, "call"));
    const QString folder = QString::fromStdString(corpus.copyOfStore().path());
    // A process of its own, so that start-up time and memory are the window's alone.
    const int status = QProcess::execute(QFile::symLinkTarget(u"/proc/self/exe"_s),
                                         {u"--window"_s, folder, QString::number(toMilliseconds(now()))});
    report("all of the window's marks", {}, status == 0);
}

} // namespace tw::bench
