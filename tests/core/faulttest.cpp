#include "core/gate/gate.h"
#include "core/store/sql/database.h"
#include "core/store/trail/calllog.h"
#include "core/store/trail/opencalls.h"
#include "core/store/trail/verifier.h"
#include "tests/support/sandbox.h"

#include <sys/resource.h>

#include <csignal>
#include <random>

using namespace Qt::StringLiterals;

namespace tw::test {
namespace {

std::unique_ptr<QProcess> startWriter(const Sandbox &box, const std::string &name, int calls)
{
    auto writer = std::make_unique<QProcess>();
    writer->start(QCoreApplication::applicationDirPath() + u"/toolwarden-test-writer"_s,
                  {asText(box.folder().path()), asText(name), QString::number(calls)});
    return writer;
}

/// Writes fail past this size, as they do on a full disk.
void limitFileSize()
{
    const rlimit limit{40'000, 40'000};
    std::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &limit);
}

/// Root passes over permissions until it gives up the capabilities for that.
const std::string asPlainUser =
    ::geteuid() == 0 ? "setpriv --bounding-set=-dac_override,-dac_read_search " : "";

const char *const denyingPolicy = R"({"name": "p", "caller_tags": ["intern"], "action": "deny"})";

} // namespace

class FaultTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void eightWritersLoseNothing()
    {
        Sandbox box;
        std::vector<std::unique_ptr<QProcess>> writers;
        writers.reserve(8);
        for (int i = 0; i < 8; ++i)
            writers.push_back(startWriter(box, "writer-" + std::to_string(i), 500));
        for (const auto &writer : writers) {
            const Finished finished = finish(*writer);
            COMPARE_TEXT(finished.err, "");
            QCOMPARE(finished.status, 0);
        }
        QCOMPARE(box.search("status:ok").size(), 4000);
        COMPARE_TEXT(must(verifyTrail(box.store())).describe(),
                     "The audit trail is sound: 8,000 records checked.");
    }

    void killedWritersLoseNoAnsweredCall()
    {
        Sandbox box;
        std::mt19937 random(2026);
        std::vector<json::Value> answered;
        for (int round = 0; round < 6; ++round) {
            const std::array writers{startWriter(box, "a", 1'000'000), startWriter(box, "b", 1'000'000),
                                     startWriter(box, "c", 1'000'000)};
            for (const auto &writer : writers) {
                QVERIFY(writer->waitForReadyRead());
                QThread::usleep(random() % 40'000);
                writer->kill();
                std::ranges::copy(finish(*writer).jsonLines(), std::back_inserter(answered));
            }
        }
        QVERIFY(answered.size() >= 18);
        for (const json::Value &call : answered)
            QVERIFY(valueOf(must(AuditSearch(box.store()).entry(EntryId(*call["id"].integer()))).input)
                    == call["input"]);
        must(OpenCalls(box.store()).closeAbandoned());
        QVERIFY(box.search("status:running").empty());
        QVERIFY(!must(verifyTrail(box.store())).firstBreak);
    }

    void aCallWhoseProcessDiedEndsAsNoResult()
    {
        const Sandbox box;
        const auto process = box.start({"exec", "--", "sh", "-c", "echo started; read line"});
        QVERIFY(process->waitForReadyRead());
        COMPARE_TEXT(box.run({"audit", "search", "--count", "status:running"}).out, "1\n");
        process->kill();
        finish(*process);
        COMPARE_TEXT(box.run({"audit", "search", "--count", "status:no_result"}).out, "1\n");
        QCOMPARE(box.run({"audit", "verify"}).status, 0);
    }

    void aFullDiskDeniesAndLosesNothing()
    {
        Sandbox box;
        box.importCalls(callLine(0, "kept"));
        box.closeStore();
        const Strings large{"exec", "--", "true", std::string(100'000, 'x')};
        const Finished unenforced = finish(*box.start(large, limitFileSize));
        QCOMPARE(unenforced.status, 0);
        VERIFY_HAS(unenforced.err, "warning: the call cannot be recorded");

        QCOMPARE(box.run({"policy", "add", denyingPolicy}).status, 0);
        const Finished enforced = finish(*box.start(large, limitFileSize));
        QCOMPARE(enforced.status, 126);
        VERIFY_HAS(enforced.err, "disk");
        QCOMPARE(box.search().size(), 1);
        QVERIFY(!must(verifyTrail(box.store())).firstBreak);

        // SQLite's own "disk is full", in the middle of a batch.
        Database &database = databaseOf(box.store());
        must(database.execute("PRAGMA max_page_count = 30"));
        MergeCounts counts;
        std::vector<ImportedCall> calls;
        calls.reserve(50);
        for (int i = 0; i < 50; ++i)
            calls.push_back(
                {{.function = "f", .callId = std::to_string(i), .error = std::string(9000, 'e')}});
        VERIFY_HAS(errorOf(CallLog(box.store()).merge(calls, counts)), "the disk is full");
        QCOMPARE(box.search().size(), 1);
    }

    void aReadOnlyFolderDeniesAndLosesNothing()
    {
        Sandbox box;
        box.importCalls(callLine(0, "kept"));
        box.importPolicies(denyingPolicy);
        box.closeStore();
        const Finished refused =
            box.shell("chmod -R a-w store; " + asPlainUser
                      + "toolwarden exec -- touch ran; status=$?; chmod -R u+w store; exit $status");
        QCOMPARE(refused.status, 126);
        VERIFY_HAS(refused.err, "read-only");
        QVERIFY(!QFile::exists(asText(box.path("ran"))));
        QCOMPARE(box.search().size(), 1);
    }

    void aDamagedStoreDeniesOnlyIfSomethingIsEnforced()
    {
        for (const bool enforcing : {false, true}) {
            const Sandbox box;
            QCOMPARE(box.run({"config", "set", "unmatched", enforcing ? "deny" : "allow"}).status, 0);
            const std::string damaged = box.read("store/toolwarden.db").replace(0, 200, 200, '?');
            box.write("store/toolwarden.db", damaged);
            const Finished finished = box.run({"exec", "--", "echo", "ran"});
            QCOMPARE(finished.status, enforcing ? 126 : 0);
            COMPARE_TEXT(finished.out, enforcing ? "" : "ran\n");
            VERIFY_HAS(finished.err, "toolwarden.db is damaged");
            QCOMPARE(box.run({"audit", "search"}).status, 2);
            QVERIFY(box.read("store/toolwarden.db") == damaged);
        }
    }

    void deletingTheDatabaseDoesNotLiftTheRules()
    {
        const Sandbox box;
        QCOMPARE(box.run({"policy", "add", denyingPolicy}).status, 0);
        const Finished finished =
            box.shell("rm store/toolwarden.db; toolwarden audit search; toolwarden exec -- true");
        QCOMPARE(finished.status, 126);
        VERIFY_HAS(finished.err, "is missing or empty, but it held rules");
        QCOMPARE(box.shell("rm store/enforcing; toolwarden exec -- true").status, 0);
    }

    void anUnreadableRuleDeniesInsteadOfBeingSkipped()
    {
        Sandbox box;
        box.importPolicies(denyingPolicy);
        must(databaseOf(box.store()).execute("UPDATE policies SET document = '{'"));
        const Admission admission = Gate(box.folder()).admit({.function = "f"}, ExecSource());
        QVERIFY(!admission.proceed);
        VERIFY_HAS(admission.decision.reason, "policy 1 cannot be read");
    }
};

TW_SUITE(FaultTest);

} // namespace tw::test

#include "faulttest.moc"
