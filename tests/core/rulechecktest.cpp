#include "core/store/rules/rulestore.h"
#include "core/store/sql/database.h"
#include "tests/support/sandbox.h"

namespace tw::test {
namespace {

void addRules(Sandbox &box)
{
    box.importPolicies(R"({"policies": [{"name": "a", "action": "deny"}, {"name": "b", "action": "allow"}],
                           "allowlists": [{"name": "list", "tools": ["read"]}], "settings": {"unmatched": "deny"}})");
    box.run({"agent", "add", "bot", "--tags", "intern"});
    box.run({"agent", "revoke", "bot"});
}

} // namespace

class RuleCheckTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void anEditBehindItsBackIsNamed_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("finding");
        for (
            const auto &[sql, finding] : std::vector<std::pair<const char *, const char *>>{
                {"DELETE FROM policies", R"(the policy "a" was removed; the policy "b" was removed)"},
                {"UPDATE policies SET document = json_set(document, '$.action', 'allow')",
                 R"(the policy "a" was changed)"},
                {"UPDATE policies SET id = 9 WHERE id = 1", "the order of policies"},
                {R"(INSERT INTO policies VALUES (0, '{"name": "c", "action": "allow"}', 0, 0, 0))",
                 R"(the policy "c" was added)"},
                {R"(INSERT INTO policies VALUES (9, '{"name": "a", "action": "allow", "priority": -1}', 0, 0, 0))",
                 R"(the policy "a" was changed)"},
                {"UPDATE policies SET document = '{'", "policy 1 cannot be read"},
                {"DELETE FROM allowlists", R"(the allowlist "list" was removed)"},
                {"UPDATE state SET settings = '{}'", R"(the setting "unmatched" was changed)"},
                {"UPDATE agents SET document = json_set(document, '$.standing', 'active')",
                 R"(the agent "bot" was changed)"},
                {"UPDATE agents SET document = json_set(document, '$.key_hash', 'abc')",
                 R"(the agent "bot" was changed)"},
                {"DELETE FROM agents", R"(the agent "bot" was removed)"}})
            QTest::newRow(sql) << asText(sql) << asText(finding);
    }

    void anEditBehindItsBackIsNamed()
    {
        QFETCH(QString, sql);
        QFETCH(QString, finding);
        Sandbox box;
        addRules(box);
        QCOMPARE(box.run({"audit", "verify"}).status, 0);
        // The chain does not cover this column, so it must not be able to hide a record.
        must(databaseOf(box.store()).execute("UPDATE entries SET identity = id"));
        must(databaseOf(box.store()).execute(sql.toStdString()));
        const Finished verify = box.run({"audit", "verify", "--json"});
        QCOMPARE(verify.status, 1);
        QVERIFY(verify.jsonLines().at(0)["sound"] == false);
        VERIFY_HAS(verify.jsonLines().at(0)["problem"].text(), finding);
        const Finished doctor = box.run({"doctor"});
        QCOMPARE(doctor.status, 1);
        VERIFY_HAS(doctor.err, finding);
    }

    void restoringTheRecordedRulesMendsIt()
    {
        for (const char *sql :
             {"DELETE FROM policies WHERE id = 1", "UPDATE policies SET id = 9 WHERE id = 1",
              "UPDATE state SET settings = '{}'"}) {
            Sandbox box;
            addRules(box);
            must(databaseOf(box.store()).execute(sql));
            QCOMPARE(box.run({"policy", "restore", "1", "--allowlists", "--settings"}).status, 0);
            VERIFY_HAS(box.run({"audit", "verify"}).out, "is sound");
        }
    }

    void anotherStoresChangesAreNotThisOnes()
    {
        Sandbox other;
        addRules(other);
        Sandbox box;
        box.importCalls(other.run({"audit", "export", "kind:admin"}).out);
        QCOMPARE(box.run({"audit", "verify"}).status, 0);
    }

    void whatOnlyANewerVersionKnowsIsNotCalledDamage()
    {
        for (const char *sql : {"UPDATE state SET settings = json_set(settings, '$.telepathy', 'on')",
                                "UPDATE state SET settings = json_set(settings, '$.mode', 'telepathy')",
                                "UPDATE policies SET document = json_set(document, '$.telepathy', 1)"}) {
            Sandbox box;
            addRules(box);
            must(databaseOf(box.store()).execute(sql));
            const std::string answer = box.run({"hook", "claude"}, shellEvent("ls")).out;
            VERIFY_HAS(answer,
                       "denied: the call cannot be decided: the store is from a newer version of Toolwarden");
            VERIFY_HAS(answer, "telepathy");
        }
    }
};

TW_SUITE(RuleCheckTest);

} // namespace tw::test

#include "rulechecktest.moc"
