#include "core/store/search/indexer.h"
#include "core/store/trail/pruner.h"
#include "core/store/trail/verifier.h"
#include "tests/support/sandbox.h"

namespace tw::test {
namespace {

/// Records 1 to 3 are imported calls, 4 and 5 an exec's decision and outcome, 6 a policy.
void fillTrail(Sandbox &box)
{
    box.importCalls(callLine(1, "a") + callLine(2, "b", R"("input": {"x": 1})") + callLine(3, "c"));
    box.run({"exec", "--", "echo", "hello"});
    box.importPolicies(R"({"name": "p", "action": "allow"})");
}

std::string breakAfter(const Strings &statements)
{
    Sandbox box;
    fillTrail(box);
    for (const std::string &sql : statements)
        must(databaseOf(box.store()).execute(sql));
    const Verification outcome = must(verifyTrail(box.store()));
    return outcome.firstBreak ? outcome.firstBreak->description : "sound";
}

void fillForPruning(Sandbox &box)
{
    std::string lines;
    // Old and new calls are mixed in the chain, as they are after importing a history.
    for (int i = 0; i < 1500; ++i)
        lines += callLine(i % 3 == 0 ? 1'000'000 + i : i, "f",
                          std::string(R"("result": ")") + (i % 3 == 0 ? "recent " : "zzqx-old ")
                              + std::string(900, 'r') + '"');
    box.importPolicies(treasuryPolicies);
    box.importCalls(lines);
    must(Indexer(box.store()).update());
}

} // namespace

class ChainTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void everyFieldIsCovered()
    {
        Sandbox box;
        fillTrail(box);
        Database &database = databaseOf(box.store());
        for (const std::string_view field : fieldNames()) {
            const Result<> rolledBack = database.write([&]() -> Result<> {
                TW_TRY(database.execute("UPDATE entries SET " + std::string(field) + " = 7 WHERE id = 2"));
                TW_ASSIGN(const Verification outcome, verifyTrail(box.store()));
                return invalid(outcome.describe());
            });
            VERIFY_HAS(errorOf(rolledBack) + std::string(field), "record 2 (entry 2) was edited");
        }
        QVERIFY(!must(verifyTrail(box.store())).firstBreak);
    }

    void theFirstBadRecordIsNamed()
    {
        COMPARE_TEXT(breakAfter({}), "sound");
        VERIFY_HAS(breakAfter({"UPDATE entries SET result = '\"bye\"' WHERE id = 4"}),
                   "record 5 (entry 4) was edited");
        VERIFY_HAS(breakAfter({"UPDATE entries SET function = 'x' WHERE id IN (3, 6)"}), "record 3 ");
        VERIFY_HAS(breakAfter({"DELETE FROM entries WHERE id = 2"}), "record 2 ");
        VERIFY_HAS(breakAfter({"DELETE FROM entries WHERE id = 2", "DELETE FROM records WHERE number = 2"}),
                   "record 2 was removed");
        VERIFY_HAS(breakAfter({"DELETE FROM records WHERE number = 5"}), "record 5 was removed");
        VERIFY_HAS(breakAfter({"DELETE FROM records WHERE number >= 5", "DELETE FROM entries WHERE id = 6"}),
                   "record 5 was removed");
        VERIFY_HAS(breakAfter({"UPDATE records SET number = -number WHERE number IN (2, 3)",
                               "UPDATE records SET number = 5 + number WHERE number < 0"}),
                   "record 2 ");
        VERIFY_HAS(breakAfter({"UPDATE entries SET last_record = 4, status = 'running', result = NULL, "
                               "exit_code = NULL, duration_ms = NULL, counted_as = NULL WHERE id = 4"}),
                   "record 5 ");
    }

    void aRowOutsideTheChainIsFound()
    {
        const std::string insert =
            "INSERT INTO entries (id, last_record, kind, time, status, function, source) SELECT column1, "
            "column1, 'call', 0, 'ok', 'f', 'x' FROM (VALUES (";
        for (const std::string id : {"-1", "0", "5", "99"})
            VERIFY_HAS(breakAfter({insert + id + "))"}), "entry " + id);
    }

    void aRemovalCannotPassForAPrune()
    {
        Sandbox box;
        fillTrail(box);
        box.importCalls(
            callLine(9, "audit.prune", R"("kind": "admin", "source": "cli", "result": {"records": 1})"));
        Database &database = databaseOf(box.store());
        Ledger ledger(box.store());
        const Digest digest = must(ledger.historyOf(must(ledger.load(EntryId(2))))).digests.front().second;
        must(database.execute("UPDATE records SET entry = NULL, pruned_by = 7, hash = ? WHERE number = 2",
                              {digest}));
        must(database.execute("DELETE FROM entries WHERE id = 2"));
        VERIFY_HAS(must(verifyTrail(box.store())).describe(), "no recorded prune accounts for it");
    }

    void aCheckpointCatchesACutOffEndAndARewrite()
    {
        Sandbox box;
        fillTrail(box);
        QCOMPARE(box.shell("toolwarden audit verify > kept.txt && toolwarden exec true && toolwarden audit "
                           "verify --checkpoint kept.txt")
                     .status,
                 0);

        for (const char *sql : {"DELETE FROM records WHERE number > 5", "DELETE FROM entries WHERE id > 5",
                                "DELETE FROM policies"})
            must(databaseOf(box.store()).execute(sql));
        QCOMPARE(box.run({"audit", "verify"}).status, 0);
        const Finished cut = box.run({"audit", "verify", "--checkpoint", "kept.txt", "--json"});
        QCOMPARE(cut.status, 1);
        QCOMPARE(cut.jsonLines().at(0)["broken_record"].integer(), 6);

        box.importPolicies(R"({"name": "other", "action": "allow"})");
        VERIFY_HAS(box.run({"audit", "verify", "--checkpoint", "kept.txt"}).out,
                   "record 6 does not match the checkpoint");
        QCOMPARE(box.run({"audit", "verify", "--checkpoint", "6:nonsense"}).status, 2);
    }

    void pruningByAgeLeavesNoTextAndASoundChain()
    {
        Sandbox box;
        fillForPruning(box);
        const Checkpoint before = must(verifyTrail(box.store())).end;
        box.closeStore();
        const std::size_t size = box.read("store/toolwarden.db").size();

        // Another process has the store open, so closing cannot be what clears the log.
        QCOMPARE(box.search("zzqx").size(), 1000);
        VERIFY_HAS(box.run({"audit", "prune", "--older-than", "2026-03-05"}).out, "Pruned 1,000 calls");
        QCOMPARE(box.shell("grep -ra -e zzq -e zqx store").status, 1);
        QVERIFY(box.shell("stat -c %s store/toolwarden.db").jsonLines().at(0).integer()
                < std::int64_t(size * 2 / 3));
        QCOMPARE(box.search("recent").size(), 500);
        QCOMPARE(box.search("kind:admin policy.add").size(), 2);
        QCOMPARE(valueOf(box.search("kind:admin tool:audit.prune").at(0).result)["calls"].integer(), 1000);
        VERIFY_HAS(must(verifyTrail(box.store(), before)).describe(),
                   "checked, 1,000 of them pruned (1,000 since the checkpoint).");

        must(databaseOf(box.store()).execute("UPDATE entries SET function = 'g' WHERE id = 3"));
        VERIFY_HAS(must(verifyTrail(box.store())).describe(), "record 3 ");
        VERIFY_HAS(box.run({"audit", "prune", "--older-than", "1s"}).err, "could remove evidence: record 3 ");
        VERIFY_HAS(box.run({"audit", "prune", "--older-than", "1s", "--force"}).out, "Pruned 500 calls");
        QCOMPARE(box.run({"audit", "verify"}).status, 1);
    }

    void pruningBySizeTakesTheOldestFirst()
    {
        Sandbox box;
        fillForPruning(box);
        const PruneReport report =
            must(pruneTrail(box.store(), {.maxBytes = must(parseByteSize("1.2M"))}, {"ada", "test"}));
        QVERIFY(report.bytesAfter <= 1'258'291 && report.bytesAfter > 1'000'000);
        QCOMPARE(box.search("recent").size(), 500);
        QCOMPARE(std::ssize(box.search()), 1500 - report.calls);
        QVERIFY(!must(verifyTrail(box.store())).firstBreak);
        QVERIFY(!parseByteSize("lots") && !parseByteSize("5X") && !parseByteSize("-1G"));
    }
};

TW_SUITE(ChainTest);

} // namespace tw::test

#include "chaintest.moc"
