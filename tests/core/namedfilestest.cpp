#include "core/policy/decider.h"
#include "core/rules/localfacts.h"
#include "tests/support/testing.h"

namespace tw::test {
namespace {

/// Under one policy, which denies everything in /vault.
Decision decideOnVault(const std::string &function, const json::Value &input, const char *kind = "file-write")
{
    const Policy policy{
        .name = "vault", .action = Action::Deny, .when = {must(Condition::parse("@path glob /vault/**"))}};
    return deciderFor(Rules{{{PolicyId(1), policy}}})
        .decide({.function = function, .input = input, .targetTags = Strings{kind}, .cwd = "/srv"},
                currentFacts());
}

Decision decideOnPatch(const std::string &patch)
{
    return decideOnVault("patch", json::Object{{"mode", "patch"}, {"patch", patch}});
}

} // namespace

class NamedFilesTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void everyFormOfPatchThatHermesAcceptsIsRead()
    {
        for (const char *patch : {"*** Update File: /vault/a\n@@\n-x\n+y",
                                  "*** Begin Patch\n***Update File:/vault/a\n-x\n*** End Patch",
                                  "***Begin Patch\r\n***   Delete \t File: /vault/a\r\n",
                                  "*** Move File: a -> /vault/b", "*** Move File: ../vault/a->b",
                                  "*** Add File: a\n+x\n*** Update File: b\n*** Move to: /vault/c"})
            QVERIFY2(decideOnPatch(patch).action == Action::Deny, patch);
        QCOMPARE(
            decideOnPatch("*** Update File: a.c\n@@\n *** a banner ***\n+/vault/a\n*** End of File").action,
            Action::Allow);
    }

    void aPatchThatCannotBeReadIsDoubt()
    {
        for (const char *patch :
             {"--- a/x\n+++ /vault/a\n@@ -1 +1 @@", "anything",
              "*** Add File: a\n*** Copy File: a -> /vault/b", "*** Add File: \x1f/vault/a",
              "*** Move File: a", "*** Begin Patch\n*** End Patch"})
            QVERIFY2(decideOnPatch(patch).action == Action::Ask, patch);
        VERIFY_HAS(decideOnPatch("anything").reason,
                   "the call cannot be judged, since its patch names no file");
        QCOMPARE(decideOnVault("apply_patch", json::Object{{"command", "?"}}).action, Action::Ask);
        QCOMPARE(
            decideOnVault("Bash", json::Object{{"command", "cat edit.txt | apply_patch"}}, "shell").action,
            Action::Ask);
        QCOMPARE(decideOnVault("patch", json::Object{{"mode", "replace"}, {"path", "a"}}).action,
                 Action::Allow);
        QCOMPARE(
            decideOnVault("patch_resource", json::Object{{"patch", R"({"replicas": 2})"}}, "other").action,
            Action::Allow);
    }

    void codexsListOfChangesIsRead()
    {
        for (const char *changes :
             {R"({"/vault/a": {"type": "add"}})", R"({"a": {"type": "update", "move_path": "/vault/b"}})",
              R"({"a": {"update": {"move_path": "/vault/b"}}})",
              R"([{"path": "../vault/a", "kind": "delete"}])"})
            QVERIFY2(decideOnVault("apply_patch", json::Object{{"changes", parsed(changes)}}).action
                         == Action::Deny,
                     changes);
        QCOMPARE(decideOnVault("apply_patch", parsed(R"({"changes": {"/srv/a": {"type": "add"}}})")).action,
                 Action::Allow);
    }

    void aFileUrlIsAPath()
    {
        for (const char *key : {"url", "uri", "path"}) {
            for (const char *url : {"file:///vault/a", "FILE://localhost/vault/a", "file:/vault/a",
                                    "file:///%76ault/a?x#y", " fi\tle:///srv\\..\\vault/a"})
                QVERIFY2(decideOnVault("fetch", json::Object{{key, url}}, "web").action == Action::Deny, url);
        }
        QCOMPARE(decideOnVault("Bash", json::Object{{"command", "curl file:///vault/a"}}, "shell").action,
                 Action::Deny);
        QCOMPARE(decideOnVault("fetch", json::Object{{"url", "https://example.com/vault/a"}}, "web").action,
                 Action::Allow);
    }

    void tooManyFilesAreDoubt()
    {
        json::Array paths(20'000, "a");
        paths.emplace_back("/vault/a");
        VERIFY_HAS(decideOnVault("read", json::Object{{"paths", paths}}).reason,
                   "more than the limit of 20,000 files");
    }
};

TW_SUITE(NamedFilesTest);

} // namespace tw::test

#include "namedfilestest.moc"
