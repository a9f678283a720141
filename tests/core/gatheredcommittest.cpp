#include "core/store/gatheredcommit.h"
#include "core/text/textreader.h"
#include "tests/support/sandbox.h"

#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <random>

namespace tw::test {
namespace {

using NotesById = std::map<std::int64_t, std::string>;

std::unique_ptr<Database> openNotes(const std::string &path)
{
    auto database = must(Database::open(path));
    must(database->execute("PRAGMA journal_mode = WAL"));
    must(database->execute("CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, text TEXT)"));
    return database;
}

Result<> saveNotes(Database &database, const NotesById &notes)
{
    return database.write([&]() -> Result<> {
        for (const auto &[id, text] : notes)
            TW_TRY(database.execute("REPLACE INTO notes VALUES (?, ?)", {id, text}));
        return {};
    });
}

NotesById notesIn(Database &database)
{
    NotesById notes;
    must(database.each("SELECT id, text FROM notes", {}, [&](const SqlRow &row) {
        notes.emplace(row.integer(0), row.text(1));
        return Result<>();
    }));
    return notes;
}

/// A copy without the log's index is read as after a crash: from the log's pages and their checksums.
NotesById notesAfterCrash(const std::string &path)
{
    const Sandbox elsewhere;
    std::filesystem::copy_file(path, elsewhere.path("copy.db"));
    std::filesystem::copy_file(path + "-wal", elsewhere.path("copy.db-wal"));
    return notesIn(*openNotes(elsewhere.path("copy.db")));
}

std::int64_t writeCallsSoFar()
{
    const std::string counters = must(readTextFile("/proc/thread-self/io", 4096));
    return std::stoll(counters.substr(counters.find("syscw:") + 6));
}

} // namespace

class GatheredCommitTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { GatheredCommit::enable(); }

    void aCommitOfManyPagesIsOneWrite()
    {
        if (!std::filesystem::exists("/proc/thread-self/io"))
            QSKIP("This kernel does not count a thread's writes");
        const Sandbox box;
        const auto database = openNotes(box.write("notes.db", ""));
        const std::int64_t before = writeCallsSoFar();
        must(saveNotes(*database, {{1, std::string(80'000, 'x')}}));
        QCOMPARE(writeCallsSoFar() - before, 1);
    }

    void everyCommitIsSeenAtOnceAndSurvivesACrash()
    {
        const Sandbox box;
        const std::string path = box.write("notes.db", "");
        const std::array databases{openNotes(path), openNotes(path)};
        // With so small a cache, pages go to the log before the commit, which then writes over them.
        must(databases[0]->execute("PRAGMA cache_size = 10"));
        std::mt19937 random(2026);
        NotesById expected;
        for (int round = 0; round < 120; ++round) {
            const std::size_t turn = random() % 2;
            Database &writer = *databases.at(turn);
            NotesById changed = expected;
            const bool fails = random() % 5 == 0;
            const auto work = [&]() -> Result<> {
                for (auto left = random() % 40; left > 0; --left) {
                    const auto id = std::int64_t(random() % 60);
                    changed[id] = std::to_string(random()) + std::string(random() % 20'000, 'x');
                    TW_TRY(saveNotes(writer, {{id, changed[id]}}));
                }
                return fails ? invalid("given up") : Result<>();
            };
            const Result<> written = random() % 2 == 0 ? writer.write(work) : writer.writeWithoutSync(work);
            COMPARE_TEXT(errorOf(written), fails ? "given up" : "(no error)");
            expected = fails ? expected : changed;
            QVERIFY(notesIn(*databases.at(1 - turn)) == expected);
            QVERIFY(notesAfterCrash(path) == expected);
        }
    }

    void aFailedWriteFailsItsCommitAndNoOther()
    {
        const Sandbox box;
        const std::string path = box.write("notes.db", "");
        const auto database = openNotes(path);
        for (const std::size_t size : {70'000, 500'000}) {
            rlimit usual{};
            ::getrlimit(RLIMIT_FSIZE, &usual);
            const rlimit small{60'000, usual.rlim_max};
            const auto handler = std::signal(SIGXFSZ, SIG_IGN);
            ::setrlimit(RLIMIT_FSIZE, &small);
            const Result<> refused = saveNotes(*database, {{1, std::string(size, 'x')}});
            ::setrlimit(RLIMIT_FSIZE, &usual);
            std::signal(SIGXFSZ, handler);
            VERIFY_HAS(errorOf(refused), "is the disk full?");
            QVERIFY(errorOf(refused).find("Success") == std::string::npos);

            const NotesById kept{{2, std::to_string(size)}};
            must(saveNotes(*database, kept));
            QVERIFY(notesAfterCrash(path) == kept);
        }
    }
};

TW_SUITE(GatheredCommitTest);

} // namespace tw::test

#include "gatheredcommittest.moc"
