#include "core/rules/policyfile.h"
#include "core/platform/textreader.h"
#include "core/store/rules/rulestore.h"
#include "tests/support/sandbox.h"

#include <QStringEncoder>

namespace tw::test {
namespace {

std::string namesInOrder(Sandbox &box)
{
    Strings names;
    for (const StoredPolicy &stored : box.rules().policies)
        names.push_back(stored.rule.name);
    return joined(names, " ");
}

} // namespace

class PolicyFileTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void aConstraintsValueKeepsItsType()
    {
        const auto holdsFor100 = [](const std::string &value) {
            return must(
                       parsePolicyFile(
                           R"({"name": "p", "action": "allow", "constraints": {"n": {"operator": "<=", "value": )"
                           + value + "}}}"))
                .policies.at(0)
                .constraints.at(0)
                .holdsFor(json::Object{{"n", 100}});
        };
        QVERIFY(holdsFor100("250"));
        QVERIFY(!holdsFor100(R"("250")"));
        VERIFY_HAS(must(readTextFile(TOOLWARDEN_SOURCE_DIR "/docs/policies.md", 1 << 20)),
                   R"(`<= "250"` fails for every call)");
    }

    void everyAcceptedFormReadsTheSame()
    {
        const Policy expected{.name = "Café",
                              .callerTags = {"a"},
                              .constraints = {{"n", Comparison::LessOrEqual, 5}},
                              .priority = 100};
        const std::string object =
            R"({"name": "Café", "caller_tags": ["a"], "target_tags": null, "deny_functions": null, "when": [], "action": "Allow", "priority": "100", "constraints": {"n": {"operator": "<=", "value": 5}}})";
        const std::string yaml =
            "# comment\nfeatures:\n  did:\n    authorization:\n      enabled: true\n      access_policies:\n "
            "       - name: Café\n          caller_tags: [a]\n          action: allow\n          priority: "
            "100\n          constraints:\n            n: {operator: '<=', value: 5}\n";
        const Sandbox box;
        for (const std::string &text :
             {object, "[\n" + object + "\n]", "// Ours\n[ /* \" */\n" + object + ", // the last\n]",
              R"({"total": 1, "policies": [)" + object + "]}", yaml}) {
            const QString windows = QString::fromStdString(text).replace(u'\n', QStringLiteral("\r\n"));
            for (const auto encoding :
                 {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
                const QByteArray bytes =
                    QStringEncoder(encoding, QStringConverter::Flag::WriteBom).encode(windows);
                QVERIFY(must(readPolicyFile(box.write("policies", bytes.toStdString()))).policies
                        == std::vector{expected});
            }
        }
        QCOMPARE(
            must(parsePolicyFile(object + "\r\n\r\n" + R"({"name": "b", "action": "deny"})")).policies.size(),
            2);
        QVERIFY(must(parsePolicyFile(R"({"policies": null, "total": 0})")).policies.empty());
        COMPARE_TEXT(
            must(parsePolicyFile(R"({"name": "a \" // b,}", "action": "deny",})")).policies.at(0).name,
            "a \" // b,}");
        QCOMPARE(must(withValues({}, parsed(R"({"ask_timeout": 20.0})"))).askTimeout.count(), 20);
    }

    void errorsNameThePolicyTheFieldAndTheCause()
    {
        const auto errorFor = [](const std::string &fields) {
            return errorOf(
                parsePolicyFile(R"([{"name": "ok", "action": "deny"}, {"name": "Pay", )" + fields + "}]"));
        };
        COMPARE_TEXT(errorFor(R"("action": "permit")"),
                     R"(policy "Pay": action: "permit" is not one of allow, deny, ask)");
        VERIFY_HAS(errorFor(R"("acton": "deny")"), R"(policy "Pay": acton: unknown field)");
        VERIFY_HAS(errorFor(R"("action": "deny", "priority": 1.5)"), "priority: must be a whole number");
        VERIFY_HAS(errorFor(R"("action": "deny", "caller_tags": "a")"), "caller_tags: must be a list");
        VERIFY_HAS(errorFor(R"("action": "deny", "caller_tags": [" "])"), "caller_tags: has a blank entry");
        VERIFY_HAS(errorFor(R"("action": "deny", "constraints": {"n": {"operator": "=<", "value": 1}})"),
                   R"(constraints: "n": operator: "=<" is not one of)");
        VERIFY_HAS(errorFor(R"("action": "deny", "constraints": {"n": {"operator": "<"}})"),
                   "value: is required");
        VERIFY_HAS(errorOf(parsePolicyFile(R"([{"action": "deny"}])")), "policy 1: name: is required");
        VERIFY_HAS(
            errorOf(parsePolicyFile(R"([{"name": "a", "action": "deny"}, {"name": "a", "action": "deny"}])")),
            "used twice");
        VERIFY_HAS(errorOf(parsePolicyFile("{\"name\": \"a\", \"action\": \"deny\"}\n{oops}\n")), "line 2");
        VERIFY_HAS(errorOf(parsePolicyFile("hello")), "no policies found");
    }

    void conditionsAndExpiryTravelWithAnExport()
    {
        Sandbox box;
        box.importPolicies(
            R"({"name": "p", "action": "ask", "expires_at": "2030-01-01T01:00:00+01:00", "when": [{"argument": "a", "operator": "in", "value": [1]}]})");
        const std::string exported = exportPolicyFile(box.rules());
        VERIFY_HAS(exported, "2030-01-01T00:00:00");
        QVERIFY(must(parsePolicyFile(exported)).policies.at(0).when
                == std::vector{must(Condition::parse("a in [1]"))});
        VERIFY_HAS(
            errorOf(parsePolicyFile(R"({"name": "p", "action": "deny", "when": [{"argument": "a"}]})")),
            "operator");
        VERIFY_HAS(errorOf(parsePolicyFile(R"({"name": "p", "action": "deny", "expires_at": "soon"})")),
                   "expires_at");
    }

    void anExportRestoresTheOrderOfTies()
    {
        Sandbox source;
        source.importPolicies(
            R"([{"name": "a", "action": "deny"}, {"name": "b", "action": "allow"}, {"name": "c", "action": "deny"}])");
        const std::string exported = exportPolicyFile(source.rules());

        Sandbox other;
        other.importPolicies(R"([{"name": "c", "action": "deny"}, {"name": "a", "action": "deny"}])");
        other.importPolicies(exported);
        COMPARE_TEXT(exportPolicyFile(other.rules()), exported);
        QVERIFY(must(planImport(other.rules(), must(parsePolicyFile(exported)), {true, true})).isEmpty());
    }

    void aPlainMergeKeepsAges()
    {
        Sandbox box;
        box.importPolicies(R"({"name": "old", "action": "deny"})");
        box.importPolicies(R"([{"name": "new", "action": "deny"}, {"name": "old", "action": "allow"}])");
        COMPARE_TEXT(namesInOrder(box), "old new");
        QCOMPARE(box.rules().policies.front().rule.action, Action::Allow);
    }

    void aServerListingIsOrderedByItsIds()
    {
        Sandbox box;
        box.importPolicies(
            R"({"total": 2, "policies": [{"id": 9, "name": "newer", "action": "deny", "created_at": "x"}, {"id": 4, "name": "older", "action": "allow"}]})");
        COMPARE_TEXT(namesInOrder(box), "older newer");
    }

    void replaceRemovesOnlyWhatTheFileSpeaksOf()
    {
        Sandbox box;
        box.importPolicies(
            R"({"policies": [{"name": "a", "action": "deny"}], "allowlists": [{"name": "l", "tools": ["t"], "agents": ["x"]}]})");
        const ChangeSet bare = must(planImport(box.rules(), must(parsePolicyFile("[]")), {.replace = true}));
        COMPARE_TEXT(summarizeChanges(describeChanges(bare)), "1 removed");
        QVERIFY(must(planImport(box.rules(), must(parsePolicyFile(R"({"settings": {}})")), {.replace = true}))
                    .isEmpty());
        const PolicyFile whole =
            must(parsePolicyFile(R"({"policies": [], "allowlists": [], "settings": {"mode": "observe"}})"));
        COMPARE_TEXT(
            summarizeChanges(describeChanges(must(planImport(box.rules(), whole, {.replace = true})))),
            "2 removed");
        COMPARE_TEXT(
            summarizeChanges(describeChanges(must(planImport(box.rules(), whole, {.settings = true})))),
            "1 changed");
    }
};

TW_SUITE(PolicyFileTest);

} // namespace tw::test

#include "policyfiletest.moc"
