#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/store/sql/database.h"
#include "tests/bench/bench.h"
#include "tests/bench/callgenerator.h"
#include "tests/bench/windowtools.h"
#include "tests/support/claudesession.h"
#include "ui/shell/mainwindow.h"

#include <QAction>
#include <QApplication>
#include <QFile>
#include <QKeyEvent>
#include <QProcess>
#include <QScrollBar>
#include <QTableView>
#include <QTreeView>

#include <filesystem>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace tw::bench {
namespace {

constexpr std::int64_t callsPerPrompt = 12;

/// With prompts, a push now and then, and `padding` bytes a call of what no reader needs, such as thinking.
std::string transcriptOf(CallGenerator &generator, const std::string &id, std::int64_t calls,
                         std::size_t padding, Timestamp start)
{
    test::ClaudeSession session(id, start, "/home/dev/shop");
    for (std::int64_t i = 0; i < calls; ++i) {
        GeneratedCall call = generator.next();
        if (i % callsPerPrompt == 0)
            session.say("That is done, and the tests pass.")
                .prompt("Now look into " + std::string(firstBytes(call.output, 200)));
        if (padding > 0)
            session.prompt(std::string(padding, 'x'), {{"isMeta", true}});
        const QByteArray input = QByteArray::fromStdString(json::write(call.input))
                                     .replace(call.project.c_str(), "/home/dev/shop");
        const json::Value arguments = valueOf(JsonText{input.toStdString()});
        if (i % 150 == 149)
            session.bash("git push origin work");
        else
            session.call(call.function, {arguments.members().begin(), arguments.members().end()}, call.output,
                         call.failed);
    }
    return session.text();
}

std::string homeWithHistories(const std::string &cache)
{
    std::string home = cache + "/scanned-home";
    const std::string folder = home + ".part/.claude/projects/shop/";
    if (std::filesystem::exists(home))
        return home;
    std::filesystem::create_directories(folder);
    CallGenerator generator(40'000);
    for (int i = 0; i < 200; ++i) {
        const std::string id = "session" + std::to_string(i);
        must(writeFile(folder + id + ".jsonl", transcriptOf(generator, id, 200, 8300, now() - i * 3h - 24h)));
    }
    must(writeFile(folder + "leak.jsonl", test::leakingSession("leak").text()));
    std::filesystem::rename(home + ".part", home);
    return home;
}

void benchScan(const std::string &cache)
{
    const std::string home = homeWithHistories(cache);
    std::uintmax_t bytes = 0;
    for (const auto &file : std::filesystem::recursive_directory_iterator(home))
        bytes += file.is_regular_file() ? file.file_size() : 0;
    heading("Scanning " + std::to_string(bytes / 1'000'000) + " MB of histories with 40,000 calls");
    const Strings scan{
        "env", "-i", "HOME=" + home, TOOLWARDEN_PROGRAM, "--home", freshStore(cache + "/scanned").path(),
        "scan"};
    const double floor = runProgram({"rg", "--hidden", "--count", "tool_use", home}).seconds;
    const ProcessCost first = runProgram(scan);
    report("the first scan, up to its findings",
           QString::asprintf("%.1f s in %.0f MB (mark 10 s)   ripgrep reads them in %.1f s", first.seconds,
                             first.peakMegabytes, floor),
           first.seconds <= 10);
    const double again = medianMs(5, [&] { runProgram(scan); });
    report("a scan with nothing new", QString::asprintf("%.0f ms (mark 1,000)", again), again < 1000);
}

/// The million calls are 5,000 sessions. This adds as many short ones, and last the longest.
StoreFolder storeOfManySessions(const std::string &cache)
{
    StoreFolder folder = Corpus{cache, 1'000'000}.copyOfStore();
    CallGenerator generator(100'000);
    std::string text;
    for (int i = 0; i < 4999; ++i)
        text += i % 50 == 0
                    ? test::leakingSession("short" + std::to_string(i), now() - i * 1h - 48h).text()
                    : transcriptOf(generator, "short" + std::to_string(i), 4, 0, now() - i * 1h - 48h);
    must(writeFile(folder.file("more.jsonl"),
                   text + transcriptOf(generator, "longest", 5000, 0, now() - 24h)));
    runProgram({TOOLWARDEN_PROGRAM, "--home", folder.path(), "audit", "import", folder.file("more.jsonl")});
    runProgram({TOOLWARDEN_PROGRAM, "--home", folder.path(), "audit", "index"});
    return folder;
}

void waitUntil(const std::function<bool()> &holds)
{
    while (!holds())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void pressKey(QWidget *widget, Qt::Key key)
{
    QKeyEvent press(QEvent::KeyPress, key, Qt::NoModifier);
    QCoreApplication::sendEvent(widget, &press);
}

} // namespace

void measureSessionsPage(const StoreFolder &folder)
{
    const auto application = offscreenApplication();
    const auto workspace = must(ui::Workspace::open(folder));
    auto start = Clock::now();
    ui::MainWindow window(*workspace);
    window.resize(1280, 800);
    window.show();
    window.repaint();
    const StallMeter stalls;
    auto *table = window.findChild<QTableView *>(u"sessionTable"_s);
    auto *story = window.findChild<QTreeView *>(u"story"_s);
    waitUntil([&] { return table->model()->rowCount() > 0; });
    window.repaint();
    const double listed = millisecondsSince(start);
    report("making the window, up to " + counted(table->model()->rowCount(), "session"),
           QString::asprintf("%.0f ms (mark 300)", listed), listed <= 300);

    table->selectRow(0);
    start = Clock::now();
    pressKey(table, Qt::Key_Return);
    waitUntil([&] { return story->model()->rowCount() > 0; });
    window.repaint();
    const double opened = millisecondsSince(start);
    report("opening a session of 5,000 calls", QString::asprintf("%.0f ms (mark 300)", opened),
           opened <= 300);

    // The session goes on while the user reads it, and then they sort the list by each column.
    int tick = 0;
    QProcess hook;
    QTimer user;
    user.callOnTimeout([&] {
        if (++tick < 400 && tick % 40 == 0 && hook.state() == QProcess::NotRunning) {
            hook.start(QStringLiteral(TOOLWARDEN_PROGRAM),
                       {u"--home"_s, QString::fromStdString(folder.path()), u"hook"_s, u"claude"_s});
            hook.write(json::write(valueOf(JsonText{hookEvent(tick)}).with("session_id", "longest")).c_str());
            hook.closeWriteChannel();
        }
        if (tick < 400)
            tick % 10 == 0 ? window.findChild<QAction *>(u"nextNotable"_s)->trigger()
                           : pressKey(story, Qt::Key_PageDown);
        else if (tick == 400)
            window.findChild<QAction *>(u"backToSessions"_s)->trigger();
        else if (tick % 10 == 0)
            table->sortByColumn(tick / 10 % table->model()->columnCount(), Qt::DescendingOrder);
    });
    user.start(16ms);
    waitUntil([&] { return tick >= 500; });
    hook.waitForFinished();
    report("longest stall", QString::asprintf("%.0f ms (mark 50)", stalls.longestMs()),
           stalls.longestMs() <= 50);
    report("peak memory", QString::asprintf("%.0f MB (mark 250)", peakMegabytes()), peakMegabytes() < 250);
}

void benchSessions(const std::string &cache)
{
    benchScan(cache);
    heading("Sessions in a store of a million calls, at 1280x800, offscreen");
    const StoreFolder folder = storeOfManySessions(cache);
    must(removeFile(folder.sessionIndex()));
    const ProcessCost built = runProgram({TOOLWARDEN_PROGRAM, "--home", folder.path(), "session", "list"});
    Store store = must(Store::open(folder));
    const double grouping = medianMs(1, [&] {
        must(databaseOf(store).execute(
            "SELECT session, count(*), min(time), max(time) FROM entries GROUP BY session"));
    });
    report("building the index of sessions, once",
           QString::asprintf("%.0f s in %.0f MB, %lld MB on disk   a plain GROUP BY takes %.1f s each time",
                             built.seconds, built.peakMegabytes,
                             qint64(statusOfFile(folder.sessionIndex()).size >> 20), grouping / 1000));
    const int status = QProcess::execute(QFile::symLinkTarget(u"/proc/self/exe"_s),
                                         {u"--sessions"_s, QString::fromStdString(folder.path())});
    report("all of the page's marks", {}, status == 0);
}

} // namespace tw::bench
