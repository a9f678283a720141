#include "core/platform/textreader.h"
#include "core/store/rules/rulestore.h"
#include "core/store/sql/schema.h"
#include "core/store/trail/verifier.h"
#include "tests/support/sandbox.h"

#include <QRegularExpression>

namespace tw::test {
namespace {

const Actor admin{"ada", "test"};

} // namespace

class StoreTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void aFreshStoreIsPrivateAndRestrictsNothing()
    {
        Sandbox box;
        QCOMPARE(box.shell("umask 000; toolwarden exec -- true && toolwarden audit index").status, 0);
        QVERIFY(!box.rules().enforcesAnything());
        COMPARE_TEXT(box.shell("stat -c %a store; stat -c %a store/* | sort -u").out, "700\n600\n");
    }

    void aNewerStoreIsRefusedAndLeftUntouched()
    {
        Sandbox box;
        must(databaseOf(box.store()).execute("PRAGMA user_version = 99"));
        box.closeStore();
        const std::string before = box.read("store/toolwarden.db");
        const Finished listed = box.run({"policy", "list"});
        QCOMPARE(listed.status, 2);
        VERIFY_HAS(listed.err, "newer version of Toolwarden (store format 99");
        QVERIFY(box.read("store/toolwarden.db") == before);
    }

    void anotherProgramsDatabaseIsRefused()
    {
        const Sandbox box;
        must(
            must(Database::open(box.write("store/toolwarden.db", "")))->execute("CREATE TABLE notes (text)"));
        VERIFY_HAS(errorOf(Store::open(box.folder())), "is not a Toolwarden store");
    }

    void migrationsApplyAllOrNothing()
    {
        Sandbox box;
        box.importCalls(callLine(0, "kept"));
        Database &database = databaseOf(box.store());
        std::vector<Migration> steps = migrations();
        steps.push_back({"ALTER TABLE entries ADD COLUMN note TEXT", "NOT SQL"});
        QVERIFY(!migrate(database, steps));
        QCOMPARE(must(readSchemaVersion(database, 9)), std::ssize(migrations()));

        steps.back().pop_back();
        must(migrate(database, steps));
        QCOMPARE(must(readSchemaVersion(database, 9)), std::ssize(steps));
        QCOMPARE(box.search("kept").size(), 1);
        QVERIFY(!must(verifyTrail(box.store())).firstBreak);
    }

    void aChangeAndItsRecordAreOneTransaction()
    {
        Sandbox box;
        const ChangeSet add{.policies = {PolicyChange::adding({.name = "p", .action = Action::Deny})}};
        for (const std::string table : {"records", "policies"}) {
            must(databaseOf(box.store())
                     .execute("CREATE TEMP TRIGGER fail BEFORE INSERT ON " + table
                              + " BEGIN SELECT RAISE(ABORT, 'no'); END"));
            QVERIFY(!RuleStore(box.store()).apply(add, admin));
            QVERIFY(box.rules().policies.empty() && box.search("kind:admin").empty());
            must(databaseOf(box.store()).execute("DROP TRIGGER fail"));
        }
        must(RuleStore(box.store()).apply(add, admin));
        const Entry change = box.search("kind:admin").at(0);
        COMPARE_TEXT(change.function + ' ' + *change.caller + ' ' + *change.target, "policy.add ada p");
        QVERIFY(valueOf(change.input)["before"].isNull());
        COMPARE_TEXT(valueOf(change.input)["after"]["action"].text(), "deny");
        QVERIFY(box.search().empty());
    }

    void aStaleEditIsAConflictNotALostUpdate()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        const StoredPolicy seen = box.rules().policies.front();
        const auto withPriority = [&](int priority) {
            Policy edited = seen.rule;
            edited.priority = priority;
            return ChangeSet{.policies = {PolicyChange::editing(seen, edited)}};
        };
        Store second = must(Store::open(box.folder()));
        must(RuleStore(second).apply(withPriority(77), admin));
        const auto stale = RuleStore(box.store()).apply(withPriority(88), admin);
        QCOMPARE(stale.error().code, ErrorCode::Conflict);
        QCOMPARE(box.rules().policies.front().rule.priority, 77);
    }

    void undoingARemovalKeepsThePlaceAmongTies()
    {
        Sandbox box;
        box.importPolicies(R"([{"name": "a", "action": "deny"}, {"name": "b", "action": "allow"}])");
        const StoredPolicy first = box.rules().policies.front();
        RuleStore rules(box.store());
        must(rules.apply(must(rules.apply({.policies = {PolicyChange::removing(first)}}, admin)).inverted(),
                         admin));
        QCOMPARE(box.rules().policies.front().id, first.id);
        QVERIFY(box.rules().policies.front().createdAt == first.createdAt);
        QCOMPARE(box.search("kind:admin").size(), 4);
    }

    void theEnforcementFileFollowsTheRules()
    {
        Sandbox box;
        const auto mirrorAfter = [&](const std::string &file) {
            box.importPolicies(file);
            return box.folder().readEnforcement();
        };
        QCOMPARE(mirrorAfter(R"({"name": "p", "action": "allow"})"), false);
        QCOMPARE(mirrorAfter(R"({"name": "p", "action": "deny"})"), true);
        QCOMPARE(mirrorAfter(R"({"settings": {"mode": "observe"}})"), false);
        QCOMPARE(
            mirrorAfter(
                R"({"policies": [{"name": "p", "action": "deny", "enabled": false}], "settings": {"mode": "enforce"}})"),
            false);
        QCOMPARE(mirrorAfter(R"({"allowlists": [{"name": "l", "agents": ["a"]}]})"), true);
    }

    void aStaleEnforcementFileIsPutRight()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        box.write("store/enforcing", "no\n");
        box.run({"exec", "true"});
        QCOMPARE(box.folder().readEnforcement(), true);
    }

    /// Each fixture was written by a release, and never changes.
    void aStoreOfEachReleaseOpensWhole_data()
    {
        QTest::addColumn<QString>("name");
        for (int format = 1; format <= std::ssize(migrations()); ++format)
            QTest::addRow("format %d", format) << QString::number(format);
        QTest::addRow("format 2, with revisions") << QStringLiteral("2-revisions");
    }

    void aStoreOfEachReleaseOpensWhole()
    {
        QFETCH(QString, name);
        Sandbox box;
        const std::string fixtures =
            TOOLWARDEN_SOURCE_DIR "/tests/fixtures/store-" + name.toStdString() + '/';
        QCOMPARE(
            box.shell("mkdir store && cp '" + fixtures + "toolwarden.db' store && chmod u+w store/*").status,
            0);
        QCOMPARE(box.run({"audit", "verify", "--checkpoint", fixtures + "checkpoint.txt"}).status, 0);
        // Later versions have more settings, each at its default.
        const json::Value exported = parsed(box.run({"policy", "export"}).out);
        const json::Value expected = parsed(must(readTextFile(fixtures + "rules.json", 1 << 20)));
        QVERIFY(exported["policies"] == expected["policies"]
                && exported["allowlists"] == expected["allowlists"]);
        QVERIFY(box.rules().settings == must(withValues({}, expected["settings"])));
        // The effects of rows from before format 3 are worked out on the way.
        QString trail = asText(box.run({"audit", "export", "kind:*"}).out);
        trail.remove(asText(R"(,"machine":null,"user":null)"));
        if (name < u"4")
            trail.remove(asText(R"(,"secrets_in_output":null)"));
        if (name < u"3")
            trail.replace(
                QRegularExpression(asText(R"(,"effects":(null|\[.*\]),"time_is_approximate":null\}\n)")),
                asText("}\n"));
        COMPARE_TEXT(trail.toStdString(), must(readTextFile(fixtures + "trail.jsonl", 1 << 20)));
        QCOMPARE(box.run({"audit", "import", "--json", fixtures + "trail.jsonl"})
                     .jsonLines()
                     .at(0)["added"]
                     .integer(),
                 0);
        QCOMPARE(box.run({"exec", "--agent", "sam", "true"}).status, 126);
        QCOMPARE(asText(box.run({"skill", "list"}).out).contains(u"greeter"), name != u"1");
        // The recorded changes, from the first on, add up to the rules that it holds.
        const std::size_t versions = box.run({"policy", "history", "--json"}).jsonLines().size();
        QVERIFY(parsed(box.run({"policy", "export", "--at", std::to_string(versions)}).out) == exported);
    }

    void oddTextComesBackAsItWentIn()
    {
        Sandbox box;
        box.importCalls(callLine(0, R"(\ufeffa\u0000b'; DROP TABLE entries; --)",
                                 R"("error": "\ufffe\ufeff", "session": "")"));
        const Entry entry = box.search().at(0);
        QVERIFY(entry.function
                == std::string("\xEF\xBB\xBF"
                               "a\0b",
                               6)
                       + "'; DROP TABLE entries; --");
        QVERIFY(entry.session == "");
        QVERIFY(!must(verifyTrail(box.store())).firstBreak);
    }
};

TW_SUITE(StoreTest);

} // namespace tw::test

#include "storetest.moc"
