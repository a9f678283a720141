#include "core/agents/histories/importer.h"
#include "core/platform/textreader.h"
#include "core/store/search/indexer.h"
#include "core/store/trail/fallbacklog.h"
#include "core/store/trail/verifier.h"
#include "tests/support/sandbox.h"

#include <fcntl.h>

#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

using namespace std::chrono_literals;

namespace tw::test {
namespace {

/// How many are waiting for a FileLock: each has a read lock on its file.
int waitersFor(const std::string &path)
{
    const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    const std::function<int(off_t, off_t)> within = [&](off_t first, off_t end) {
        struct flock range {
            .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = end - first
        };
        if (first >= end || ::fcntl(file.get(), F_OFD_GETLK, &range) != 0 || range.l_type == F_UNLCK)
            return 0;
        return 1 + within(first, range.l_start) + within(range.l_start + 1, end);
    };
    return within(1, off_t(1) << 62);
}

std::string writeLockOf(const Sandbox &box)
{
    return box.folder().database() + ".lock";
}

std::unique_ptr<QProcess> startHook(const Sandbox &box, const std::string &command)
{
    auto hook = box.start({"hook", "claude"});
    hook->write(shellEvent(command, "toolu_0123456789" + command + 'x').c_str());
    hook->waitForBytesWritten();
    hook->closeWriteChannel();
    return hook;
}

/// With results that have many different trigrams, as real output has.
std::string largeCalls(int count, std::size_t resultBytes)
{
    std::mt19937 random(2026);
    std::string lines;
    for (int i = 0; i < count; ++i) {
        std::string result(resultBytes, ' ');
        std::ranges::generate(result, [&] { return char('a' + random() % 26); });
        lines += callLine(i, "read", R"("result": ")" + result + '"');
    }
    return lines;
}

} // namespace

class ConcurrencyTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void writersGoInOrderOfArrivalAndBatchesGoLast()
    {
        const Sandbox box;
        const std::string path = box.path("lock");
        std::string order;
        std::vector<std::jthread> threads;
        std::optional held = must(FileLock::acquire(path));
        for (const char name : std::string_view("Babcdef")) {
            threads.emplace_back([&, name] {
                const FileLock lock = must(FileLock::acquire(path, {.yieldFor = name == 'B' ? 1min : 0min}));
                const std::scoped_lock ordered(m_mutex);
                order += name;
            });
            while (waitersFor(path) < std::ssize(threads))
                std::this_thread::sleep_for(1ms);
        }
        QCOMPARE(FileLock::tryAcquire(path).error().code, ErrorCode::Conflict);
        held.reset();
        threads.clear();
        COMPARE_TEXT(order, "abcdefB");
    }

    void aSuspendedWaiterHoldsUpNobody()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        std::optional held = must(FileLock::acquire(writeLockOf(box)));
        const auto suspended = startHook(box, "first");
        QTRY_COMPARE(waitersFor(writeLockOf(box)), 1);
        ::kill(pid_t(suspended->processId()), SIGSTOP);
        held.reset();
        COMPARE_TEXT(finish(*startHook(box, "second")).out, "");
        ::kill(pid_t(suspended->processId()), SIGCONT);
        COMPARE_TEXT(finish(*suspended).out, "");
        QCOMPARE(box.search().size(), 2);
    }

    void hooksWaitOutALongWrite()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        std::vector<std::unique_ptr<QProcess>> hooks;
        must(databaseOf(box.store()).write([&] {
            for (int i = 0; i < 20; ++i)
                hooks.push_back(startHook(box, std::to_string(i)));
            std::this_thread::sleep_for(4s);
            return Result<>();
        }));
        for (const auto &hook : hooks) {
            const Finished finished = finish(*hook);
            COMPARE_TEXT(finished.out + finished.err, "");
        }
        QCOMPARE(box.search().size(), 20);
    }

    /// Before 3.51.3, SQLite can lose commits if a checkpoint starts while another connection writes.
    void noCheckpointRunsBesideAWriter()
    {
        Sandbox box;
        box.run({"exec", "true"});
        const auto reader = box.start({"audit", "tail"});
        QVERIFY(reader->waitForReadyRead());
        const FileDescriptor logIndex(
            ::open((box.folder().database() + "-shm").c_str(), O_RDONLY | O_CLOEXEC));
        const auto isCheckpointing = [&] {
            constexpr off_t checkpointLockByte = 121;
            struct flock range {
                .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = checkpointLockByte, .l_len = 1
            };
            return ::fcntl(logIndex.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
        };
        const auto import =
            box.start({"audit", "import", box.write("calls.jsonl", largeCalls(120, 200'000))});
        int seen = 0;
        for (; !import->waitForFinished(0); std::this_thread::sleep_for(100us)) {
            if (!isCheckpointing())
                continue;
            ++seen;
            const FileLock asWriter = must(FileLock::acquire(writeLockOf(box)));
            QVERIFY(!isCheckpointing());
        }
        QVERIFY(seen > 0);
        reader->kill();
        finish(*reader);
    }

    void theStoresOwnFilesAreNeverOpenedAsText()
    {
        Sandbox box;
        box.importCalls(callLine(0, "before"));
        must(Indexer(box.store()).update());
        std::filesystem::create_symlink(box.folder().database(), box.path("alias.jsonl"));
        for (const char *name : {"store/toolwarden.db", "store/toolwarden.db-shm", "store/toolwarden.db-wal",
                                 "store/search-index.db", "alias.jsonl"}) {
            VERIFY_HAS(joined(must(importHistories(box.store(), {box.path(name)})).refusals, ""),
                       "a file of the store itself");
            VERIFY_HAS(errorOf(readTextFile(box.path(name), 1 << 20)), "a file of the store itself");
        }
        // Had this process lost its locks, the other would delete the log as it ends.
        box.run({"audit", "search"});
        box.importCalls(callLine(1, "after"));
        COMPARE_TEXT(box.run({"audit", "search", "--count"}).out, "2\n");
    }

    void aPausedReaderDoesNotPinTheLog()
    {
        Sandbox box;
        box.importCalls(largeCalls(300, 2000));
        for (const Strings &command : {Strings{"search", "--json", "--limit=0"}, Strings{"export"},
                                       Strings{"tail", "--json", "--last=300"}}) {
            const auto reader = box.startProgram(
                "bash", {"-c", "toolwarden audit " + joined(command, " ") + " | { head -c1; read -r <&3; }"},
                [] { ::dup2(0, 3); });
            QVERIFY(reader->waitForReadyRead());
            must(box.store().checkWritable());
            QTRY_VERIFY(must(databaseOf(box.store()).emptyLog()));
            finish(*reader);
        }
    }

    void indexingKeepsWhatItDidAndLetsAPruneIn()
    {
        Sandbox box;
        box.importCalls(largeCalls(700, 8000));
        std::stop_source stop;
        box.store().setStopToken(stop.get_token());
        RecordNumber reached = 0;
        const auto interrupted = Indexer(box.store()).update([&](RecordNumber done, RecordNumber) {
            QVERIFY(FileLock::tryAcquire(SearchIndex::lockFile(box.folder())));
            reached = done;
            stop.request_stop();
        });
        box.store().setStopToken({});
        QVERIFY(!interrupted && reached > 0 && reached < 700);
        QCOMPARE(must(Indexer(box.store()).update()), 700 - reached);
    }

    void aPruneSaysWhatItWaitsFor()
    {
        Sandbox box;
        box.importCalls(callLine(0, "old"));
        std::optional held = must(FileLock::acquire(SearchIndex::lockFile(box.folder())));
        const auto prune = box.start({"audit", "prune", "--older-than", "1d"});
        prune->setReadChannel(QProcess::StandardError);
        QVERIFY(prune->waitForReadyRead());
        held.reset();
        const Finished finished = finish(*prune);
        VERIFY_HAS(finished.err, "Waiting for another process");
        VERIFY_HAS(finished.out, "Pruned 1 call");
    }

    void aCallThatFallsBackIsReportedAndCanBeRecovered()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        box.run({"hook", "claude"}, shellEvent("ls"));
        QCOMPARE(box.run({"doctor"}).status, 0);
        Database &database = databaseOf(box.store());
        must(database.execute(
            "CREATE TRIGGER broken BEFORE INSERT ON entries BEGIN SELECT RAISE(ABORT, 'out of order'); END"));
        VERIFY_HAS(
            box.run({"hook", "claude"}, shellEvent("API_TOKEN=s3cr3t9 make", "toolu_abcdefghijkl")).out,
            "cannot be recorded");
        QCOMPARE(box.run({"exec", "true"}).status, 126);
        box.run({"check"}, "not a call\n");
        must(database.execute("DROP TRIGGER broken"));
        {
            const FileLock held = must(FileLock::acquire(writeLockOf(box)));
            const auto interrupted = startHook(box, "sleep");
            QTRY_COMPARE(waitersFor(writeLockOf(box)), 1);
            interrupted->terminate();
            VERIFY_HAS(finish(*interrupted).out, "interrupted");
        }

        const Finished doctor = box.run({"doctor"});
        QCOMPARE(doctor.status, 1);
        VERIFY_HAS(doctor.err, "3 calls could not be recorded, the last ");
        VERIFY_HAS(doctor.err, "the hook was interrupted");
        QCOMPARE(box.run({"doctor", "--recover"}).status, 0);
        const std::vector<Entry> denied = box.search("status:denied");
        QCOMPARE(denied.size(), 3);
        COMPARE_TEXT(denied[2].input->text, R"({"command":"API_TOKEN=[REDACTED] make"})");
        VERIFY_HAS(*denied[2].reason, "out of order");
        QVERIFY(!FallbackLog(box.folder()).summary() && must(verifyTrail(box.store())).isSound());
    }

private:
    std::mutex m_mutex;
};

TW_SUITE(ConcurrencyTest);

} // namespace tw::test

#include "concurrencytest.moc"
