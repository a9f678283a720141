#include "core/store/search/auditsearch.h"
#include "tests/bench/bench.h"

#include <QProcess>

#include <filesystem>
#include <thread>

namespace tw::bench {
namespace {

constexpr std::int64_t million = 1'000'000;

double firstPageMs(Store &store, const std::string &text, std::int64_t &rows)
{
    const Query query = must(parseQuery(text));
    return medianMs(5, [&] {
        rows = 0;
        must(AuditSearch(store).eachMatch(query, {.limit = 100}, [&](const Entry &) {
            ++rows;
            return Result<>();
        }));
    });
}

/// With --count, since ripgrep stops at the first match when its output goes to /dev/null.
double ripgrepMs(const Corpus &corpus, const std::string &text)
{
    const std::string file = corpus.jsonLines();
    return medianMs(3, [&] {
        runProgram({"sh", "-c", R"(rg -i -F --count -- "$0" "$1" | cat)", text, file});
    });
}

struct Search {
    std::string label;
    std::string query;
    std::string ripgrepText;
    double factor = 1; ///< How many times faster than ripgrep it must be.
};

double shareOfCoreWhileWatching(const std::string &home, const std::string &source)
{
    using namespace std::chrono_literals;
    QProcess watcher;
    using namespace Qt::StringLiterals;
    watcher.start(QStringLiteral(TOOLWARDEN_PROGRAM),
                  {u"--home"_s, QString::fromStdString(home), u"audit"_s, u"import"_s, u"--watch"_s,
                   QString::fromStdString(source)});
    clockid_t clock{};
    if (!watcher.waitForStarted() || ::clock_getcpuclockid(pid_t(watcher.processId()), &clock) != 0)
        abortWith(invalid("the watcher did not start").value());
    const auto usedAfter = [&](std::chrono::seconds wait) {
        std::this_thread::sleep_for(wait);
        timespec used{};
        ::clock_gettime(clock, &used);
        return double(used.tv_sec) + double(used.tv_nsec) / 1e9;
    };
    // It counts as idle once nothing has changed for a minute.
    const double before = usedAfter(70s);
    const double share = (usedAfter(20s) - before) / 20;
    watcher.terminate();
    watcher.waitForFinished();
    return share;
}

} // namespace

void benchImport(const std::string &cache)
{
    heading("Import into an empty store, as a process, not counting the index");
    double smallPeak = 0;
    for (const std::int64_t rows : {million / 4, million}) {
        const std::string file = Corpus{cache, rows}.jsonLines();
        const std::string home = cache + "/import";
        std::filesystem::remove_all(home);
        const ProcessCost cost = runProgram({TOOLWARDEN_PROGRAM, "--home", home, "audit", "import", file});
        const auto bytesPerRow = [&](const std::string &path) {
            return double(std::filesystem::file_size(path)) / double(rows);
        };
        const double rate = double(rows) / cost.seconds;
        const double megabytesPerSecond = rate * bytesPerRow(file) / 1e6;
        smallPeak = smallPeak > 0 ? smallPeak : cost.peakMegabytes;
        report(counted(rows, "call"),
               QString::asprintf(
                   "%.0f calls/s, %.0f MB/s (mark 15)   peak %.0f MB   %.0f bytes a line, %.0f stored", rate,
                   megabytesPerSecond, cost.peakMegabytes, bytesPerRow(file),
                   bytesPerRow(StoreFolder(home).database())),
               megabytesPerSecond >= 15 && cost.peakMegabytes < 1.2 * smallPeak);
        std::filesystem::remove_all(home);
    }
}

void benchHistories(const std::string &cache)
{
    heading("40,000 calls in 200 Claude Code transcripts, as processes: medians of three runs, and nine for "
            "counting");
    const std::string source = Corpus{cache, 40'000}.transcripts();
    std::string home;
    std::vector<double> imports;
    std::vector<double> indexes;
    for (int run = 0; run < 3; ++run) {
        home = freshStore(cache + "/import").path();
        imports.push_back(
            runProgram({TOOLWARDEN_PROGRAM, "--home", home, "audit", "import", source}).seconds);
        indexes.push_back(runProgram({TOOLWARDEN_PROGRAM, "--home", home, "audit", "index"}).seconds);
    }
    const double import = medianOf(imports);
    const double index = medianOf(indexes);
    report("import", QString::asprintf("%.1f s", import));
    report("index", QString::asprintf("%.1f s, %.1f times the import (mark 3)", index, index / import),
           index <= 3 * import);
    for (const char *word : {"the", "error"}) {
        const double ours = medianMs(9, [&] {
            runProgram({TOOLWARDEN_PROGRAM, "--home", home, "audit", "search", "--count", word});
        });
        const double theirs = medianMs(9, [&] {
            runProgram({"sh", "-c", R"(rg -c -i -F -- "$0" "$1" | cat)", word, source});
        });
        report("--count " + std::string(word), QString::asprintf("%.0f ms   rg -c %.0f ms", ours, theirs),
               ours <= theirs);
    }
    const double share = shareOfCoreWhileWatching(home, source);
    report("--watch, idle", QString::asprintf("%.2f%% of a core (mark 0.5%%)", 100 * share), share <= 0.005);
}

void benchSearch(const std::string &cache, bool tenMillion)
{
    heading("First page of 100 among 1,000,000 calls, in process, beside rg -i over the same rows");
    const Corpus corpus{cache, million};
    Store store = must(Store::open(corpus.indexedStore()));
    const std::vector<Search> searches{
        {"rare", rareTerm, rareTerm, 10},
        {"common", "return", "return"},
        {"absent", "xylophone", "xylophone"},
        {"path of common parts", "src/core/index.ts", "src/core/index.ts"},
        {"path of common parts, absent", "src/core/src/index.ts", "src/core/src/index.ts"},
        {"phrase of common words", "\"return the error value\"", "return the error value"},
        {"two words", "rm -rf", "-rf"},
        {"with filters", "timeout tool:Bash status:error agent:codex", "timeout"},
        {"filters only, absent", "tool:Bash exit:137", "\"exit_code\":137"},
        {"filters that exclude each other", "tool:Read exit:0", "\"exit_code\":0"},
        {"in a week long ago", "invoice since:2025-02-01 until:2025-02-07", "invoice"},
        {"only in imported old history", "subversion", "subversion"},
    };
    std::int64_t rows = 0;
    for (const Search &search : searches) {
        const double ours = firstPageMs(store, search.query, rows);
        const double theirs = ripgrepMs(corpus, search.ripgrepText);
        report(search.label, QString::asprintf("%6.1f ms   rg %5.0f ms   %3d rows", ours, theirs, int(rows)),
               ours * search.factor <= theirs);
    }
    for (const char *query : {"@@", "NOT e"}) {
        const double ours = firstPageMs(store, query, rows);
        const double megabytesPerSecond = double(std::filesystem::file_size(corpus.jsonLines())) / ours / 1e3;
        report(std::string("too short to index: ") + query,
               QString::asprintf("%6.1f ms   %.0f MB/s (mark 500)   %3d rows", ours, megabytesPerSecond,
                                 int(rows)),
               megabytesPerSecond >= 500);
    }
    if (!tenMillion)
        return;

    heading("The rare term among 10,000,000 calls");
    const Corpus large{cache, 10 * million};
    Store largeStore = must(Store::open(large.indexedStore()));
    const double atOne = firstPageMs(store, rareTerm, rows);
    const double atTen = firstPageMs(largeStore, rareTerm, rows);
    report("rare",
           QString::asprintf("%.1f ms, %.1f times that at 1M (mark 3)   rg %.0f ms", atTen, atTen / atOne,
                             ripgrepMs(large, rareTerm)),
           atTen <= 3 * atOne);
}

} // namespace tw::bench
