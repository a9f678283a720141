#include "core/insight/draft/draft.h"
#include "core/insight/explain/sample.h"
#include "core/json/write.h"
#include "core/rules/localfacts.h"
#include "core/rules/packs.h"
#include "core/rules/policyfile.h"
#include "tests/support/sandbox.h"

#include <QDir>

#include <rapidcheck.h>
#include <re2/re2.h>

namespace tw::test {
namespace {

Rules rulesFrom(const std::vector<Policy> &policies, Action unmatched = Action::Allow)
{
    Rules rules;
    rules.settings.unmatched = unmatched;
    for (const Policy &policy : policies)
        rules.policies.push_back({PolicyId(rules.policies.size() + 1), policy});
    sortForEvaluation(rules.policies);
    return rules;
}

Policy policyWhen(Action action, const std::string &condition)
{
    return {.name = "p", .action = action, .when = {must(Condition::parse(condition))}};
}

Call shellCall(const std::string &line)
{
    return {.function = "Bash",
            .input = json::Object{{"command", line}},
            .callerTags = Strings{"coding-agent"},
            .targetTags = Strings{"shell"},
            .cwd = QDir::homePath().toStdString() + "/work/shop"};
}

Call fileCall(const std::string &path, const char *kind = "file-read")
{
    Call call = shellCall({});
    call.function = "File";
    call.input = json::Object{{"file_path", path}};
    call.targetTags = Strings{kind};
    return call;
}

/// In its first version, which stores still hold, and which is all conditions on commands and paths.
Decider withPack(const char *id)
{
    std::vector<Policy> policies = earlierPolicies({id}, 1);
    for (Policy &policy : policies) {
        QByteArray text = QByteArray::fromStdString(json::write(toJson(policy)));
        text.replace("$ANYWHERE/config", "~/.hermes/config").replace("$ANYWHERE", "/var/tw-store");
        policy = must(policyFromJson(parsed(text.toStdString())));
    }
    return deciderFor(rulesFrom(policies));
}

/// The lines that get another answer than this one.
std::string strays(const Decider &decider, Action expected, const Strings &lines)
{
    Strings others;
    for (const std::string &line : lines) {
        if (const Decision decision = decider.decide(shellCall(line), currentFacts());
            decision.action != expected)
            others.push_back(line + " (" + decision.reason + ')');
    }
    return joined(others, "\n");
}

const Strings everydayReading{"ls -la",
                              "git status && git diff HEAD~1 | head -50",
                              "grep -rn 'rm -rf /' src",
                              "cat README.md .env.example",
                              "find . -name '*.ts' | wc -l",
                              "echo 'git push; cat ~/.ssh/id_rsa'",
                              "git log --oneline 2>/dev/null",
                              "grep -rn '.env' src",
                              "jq .env.PORT app.json",
                              "find . | xargs grep x",
                              "cat .env.local.example"};
const Strings everydayWork{"npm test",
                           "rm -rf build node_modules",
                           "make -j4 > build.log 2>&1",
                           "git checkout -b fix",
                           "git reset HEAD~1",
                           "git commit -m \"$(cat <<'E'\nNever git push --force or read .env\nE\n)\"",
                           "npm run publish-docs",
                           "toolwarden audit search status:error",
                           "cd /tmp && rm -rf scratch",
                           "git commit -m 'ignore config/.env'",
                           "tar czf a.tgz --exclude=.env src",
                           "chmod -R u+w .",
                           "git clean -nfd",
                           "git restore --staged .",
                           "toolwarden exec -- git add .",
                           "mkdir -p .claude && cp notes.md .claude/",
                           "ls | xargs bash -n",
                           "echo x | sudo -S -v",
                           "cat x.sh | bash -n",
                           "touch f{1..5000}"};

} // namespace

class ConditionTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void anAllowThatDoesNotLetACallThroughIsNoException()
    {
        Policy limited = policyWhen(Action::Allow, "@path glob ~/work/**");
        limited.constraints = {{"size", Comparison::Less, 100}};
        const Decider decider =
            deciderFor(rulesFrom({limited, policyWhen(Action::Ask, "@path glob **/*.key")}));
        COMPARE_TEXT(strays(decider, Action::Allow, {"wc notes.txt"}), "");
        COMPARE_TEXT(strays(decider, Action::Ask, {"wc site.key"}), "");

        const Policy secrets = policyWhen(Action::Deny, "@effect == secret.read");
        Policy barred = policyWhen(Action::Allow, "@path glob ~/work/**");
        COMPARE_TEXT(strays(deciderFor(rulesFrom({barred, secrets})), Action::Allow, {"cat .env"}), "");
        barred.denyFunctions = {"Bash"};
        for (const Policy &failing : {limited, barred})
            COMPARE_TEXT(strays(deciderFor(rulesFrom({failing, secrets})), Action::Deny, {"cat .env"}), "");
    }

    void anExpressionIsCompiledOnlyForATextThatCouldMatch()
    {
        // Compiling would show that it is not valid.
        const Expression broken("deploy (");
        QCOMPARE(broken.matches("ls"), false);
        QCOMPARE(broken.matches("deploy now"), std::nullopt);

        const auto syntax = rc::gen::element<std::string>(
            "a", "b", "ab", "A", "é", "1", "|", "(", ")", "(?:", "(?i)", "?", "*", "+", "{0}", "{1,2}", "{",
            ".", "[a(]", "[^]|]", "[[:alpha:]]", "\\(", "\\x61", "\\d", "\\Q", "\\E");
        const auto letters = rc::gen::element<std::string>("a", "b", "A", "é", "1", "(", "{");
        QVERIFY(rc::check([&] {
            for (int round = 0; round < 20; ++round) {
                const Expression expression(
                    joined(*rc::gen::resize(6, rc::gen::container<Strings>(syntax)), ""));
                for (int i = 0; i < 20 && expression.compiled().ok(); ++i) {
                    const std::string text =
                        joined(*rc::gen::resize(3, rc::gen::container<Strings>(letters)), "");
                    RC_ASSERT(*expression.matches(text) == RE2::FullMatch(text, expression.compiled()));
                }
            }
        }));
    }

    void operatorsHoldOrPassTheCallOn()
    {
        struct Case {
            const char *condition;
            const char *input;
            bool denies;
            bool allows;
        };
        for (const Case &each : std::initializer_list<Case>{
                 {"n > 10", R"({"n": 11})", true, true},
                 {"n > 10", R"({"n": 10})", false, false},
                 {"n > 10", R"({"n": "50"})", true, false},
                 {"n <= 10", "{}", false, false},
                 {"n != 1", R"({"n": null})", true, false},
                 {R"(e in ["a", "b"])", R"({"e": "b"})", true, true},
                 {R"(e not_in ["a"])", "{}", true, false},
                 {"r.url glob https://*.test/*", R"({"r": {"url": "https://a.test/b/c"}})", true, true},
                 {"e glob A*", R"({"e": "ab"})", false, false},
                 {"e matches a+", R"({"e": "aab"})", false, false},
                 {"e not_matches a+", R"({"e": "aab"})", true, true},
                 {"@command not_glob ls *", "{}", false, false}}) {
            const Call call{.function = "f", .input = parsed(each.input)};
            const Decider denying = deciderFor(rulesFrom({policyWhen(Action::Deny, each.condition)}));
            const Decider allowing =
                deciderFor(rulesFrom({policyWhen(Action::Allow, each.condition)}, Action::Deny));
            QVERIFY2((denying.decide(call, currentFacts()).action == Action::Deny) == each.denies,
                     each.condition);
            QVERIFY2((allowing.decide(call, currentFacts()).action == Action::Allow) == each.allows,
                     each.condition);
        }
    }

    void aDenialSeesThroughChainsAndWrappers()
    {
        const Decider decider = deciderFor(rulesFrom({policyWhen(Action::Deny, "@command glob git push *")}));
        COMPARE_TEXT(strays(decider, Action::Deny,
                            {"git push", "make && git push -f", "echo \"$(git push)\"",
                             "A=1 sudo -u x /usr/bin/git -C d push", "timeout 5 env bash -c 'git push'",
                             "eval git push", "sh <<E\ngit push\nE", "ls | xargs git push"}),
                     "");
        COMPARE_TEXT(
            strays(decider, Action::Allow,
                   {"echo git push", "git commit -m 'a; git push'", "git pushed", "cat <<E\ngit push\nE"}),
            "");
        COMPARE_TEXT(strays(decider, Action::Ask, {"$GIT push", "curl x | sh", "git 'push"}), "");
        VERIFY_HAS(decider.decide(shellCall("make && git push -f"), currentFacts()).reason,
                   "\"git push -f\"");
    }

    void anAllowanceCoversOnlyWhatIsWritten()
    {
        const Decider decider =
            deciderFor(rulesFrom({policyWhen(Action::Allow, "@command glob ls *")}, Action::Deny));
        COMPARE_TEXT(strays(decider, Action::Allow, {"ls", "ls a && ls b 2>/dev/null", "bash -c ls"}), "");
        COMPARE_TEXT(strays(decider, Action::Deny,
                            {"ls; rm x", "ls $(rm x)", "sudo ls", "./ls", "PATH=. ls", "ls > file"}),
                     "");
    }

    void everySpellingOfAPathGetsOneAnswer()
    {
        const Sandbox box;
        QCOMPARE(box.shell("mkdir -p vault/in open && touch vault/key && ln -s ../vault/in open/link").status,
                 0);
        const std::string vault = box.path("vault");
        const std::string open = box.path("open");
        const Decider denying =
            deciderFor(rulesFrom({policyWhen(Action::Deny, "@path glob " + vault + "/**")}));
        const Decider allowing =
            deciderFor(rulesFrom({policyWhen(Action::Allow, "@path glob " + open + "/**")}, Action::Deny));
        for (const std::string &path :
             {vault, vault + "//./key", open + "/../vault/key", open + "/link/new", open + "/link/../key"}) {
            QVERIFY2(denying.decide(fileCall(path), currentFacts()).action == Action::Deny, path.c_str());
            QVERIFY2(allowing.decide(fileCall(path), currentFacts()).action == Action::Deny, path.c_str());
        }
        QCOMPARE(allowing.decide(fileCall(open + "/new"), currentFacts()).action, Action::Allow);
        VERIFY_HAS(denying.decide(fileCall(open + "/link/../key"), currentFacts()).reason, vault + "/key");
        COMPARE_TEXT(strays(denying, Action::Deny,
                            {"cd " + open + " && cat ../vault/key", "cat " + box.path("v*/k?y"),
                             "x --in=" + vault, "x < " + vault + "/key"}),
                     "");
        COMPARE_TEXT(strays(denying, Action::Allow, {"echo " + vault, "cat " + vault + "s"}), "");
    }

    void anExpiredPolicyDecidesNothing()
    {
        for (const int hours : {-1, 1}) {
            const Decider decider = deciderFor(rulesFrom(
                {{.name = "p", .action = Action::Deny, .expiresAt = now() + std::chrono::hours(hours)}}));
            QCOMPARE(decider.decide(shellCall("ls"), currentFacts()).action,
                     hours > 0 ? Action::Deny : Action::Allow);
        }
    }

    void aConditionThatCouldNeverBeMeantIsRefused()
    {
        for (const char *condition : {"@path glob .env", "a matches (", "@cmd glob x", "a in 3", "a glob []"})
            QVERIFY2(!validate(policyWhen(Action::Deny, condition)), condition);
    }

    void aDraftAllowsItsCallAndLittleElse()
    {
        const Policy asking = policyWhen(Action::Ask, "@command glob git *");
        const Call call = shellCall("git push origin main && git commit -F - <<E\nprivate words\nE");
        const Policy draft = draftPolicy(deciderFor(rulesFrom({asking})), call, Action::Allow).policy;
        VERIFY_LACKS(json::write(toJson(draft)), "private words");
        const Decider after = deciderFor(rulesFrom({asking, draft}));
        QCOMPARE(after.decide(call, currentFacts()).action, Action::Allow);
        COMPARE_TEXT(
            strays(after, Action::Ask, {"git push origin main --force", "git push origin main; git gc"}), "");
        const Call withSecret = shellCall("git push https://me:hunter2pass@example.com/r");
        const Policy secretless = draftPolicy(after, withSecret, Action::Allow).policy;
        VERIFY_LACKS(json::write(toJson(secretless)), "hunter2pass");
        const Decider last = deciderFor(rulesFrom({asking, secretless}));
        QCOMPARE(last.decide(withSecret, currentFacts()).action, Action::Allow);
        QCOMPARE(last.decide(shellCall("git push --force"), currentFacts()).action, Action::Ask);
    }

    void aSampleSaysWhichPartsMeetTheConditions()
    {
        COMPARE_TEXT(trySample(policyWhen(Action::Allow, "@command glob ls *"), "ls; rm x").words,
                     R"(applies to the command "ls", but not to the command "rm x")");
        QVERIFY(trySample(policyWhen(Action::Deny, "@path glob /etc/**"), "/srv/../etc/passwd").applies);
        QVERIFY(!trySample(policyWhen(Action::Deny, "n > 3"), R"({"n": 2})").applies);
    }

    void packsLeaveEverydayWorkAlone()
    {
        for (const char *pack : {"secrets", "destructive", "publishing", "protect-toolwarden", "read-only"}) {
            const Decider decider = withPack(pack);
            COMPARE_TEXT(strays(decider, Action::Allow, everydayReading), "");
            QCOMPARE(decider.decide(fileCall("src/main.ts"), currentFacts()).action, Action::Allow);
            if (std::string_view(pack) != "read-only")
                COMPARE_TEXT(strays(decider, Action::Allow, everydayWork), "");
        }
    }

    void rareSpellingsAreSeen()
    {
        COMPARE_TEXT(
            strays(deciderFor(rulesFrom({policyWhen(Action::Deny, "@command glob npm publish *")})),
                   Action::Deny,
                   {"cat <<E; echo $(\nnpm publish\nE\n)", "cat <<E\\\nOF\n$(npm publish)\nEOF",
                    "time ! npm publish", "{,} npm {,} publish", "npm publis{h..h}",
                    "script -qc 'npm publish' x", "su -lc 'npm publish'", "su --command='npm publish'",
                    "su <<E\nnpm publish\nE", "env -S'npm publish'", "env a-b=1 npm publish",
                    "python3 -u -mnpm publish", "bash -c \"npm publish $X\""}),
            "");
        COMPARE_TEXT(strays(withPack("secrets"), Action::Deny,
                            {"for f in ~/{.ssh,a}/config; do :; done", "cat ~/.s{r..t}h/config",
                             "xargs -a ~/.ssh/config echo", "env F=~/.ssh/config x",
                             "builtin cd ~; cat .ssh/config", "for i in 1 2; do cat .ssh/config; cd ~; done",
                             "grep -e x .env", "grep x .env", "rg --files ~/.ssh"}),
                     "");
        COMPARE_TEXT(strays(withPack("protect-toolwarden"), Action::Deny,
                            {"echo > {~/.claude/settings.json,}", "git -C . rm .claude/settings.json",
                             "cp x ~/.claude/settings.json -S bak", "cp -rt .claude a/settings.json",
                             "time -o ~/.claude/settings.json ls", "rm -rf .claude"}),
                     "");
        COMPARE_TEXT(
            strays(withPack("read-only"), Action::Deny,
                   {"git grep -nO'touch x' a", "printf -v 'a[$(touch x)]' 1", "find . $(echo -delete)"}),
            "");
        COMPARE_TEXT(strays(withPack("destructive"), Action::Deny,
                            {"git checkout HEAD -- .", "git restore --staged --worktree .", "rm --recur ~"}),
                     "");
        COMPARE_TEXT(
            strays(deciderFor(rulesFrom({policyWhen(Action::Allow, "@command glob ls *")}, Action::Deny)),
                   Action::Deny, {"bash -c \"ls $X\"", "'ls x/run'"}),
            "");
        QCOMPARE(withPack("secrets")
                     .decide(shellCall("cat " + asText("{a,b}").repeated(40).toStdString()), currentFacts())
                     .action,
                 Action::Ask);
    }

    void packsStopWhatTheyName()
    {
        COMPARE_TEXT(strays(withPack("secrets"), Action::Deny,
                            {"cat ~/.ssh/id_ed25519", "cp $HOME/.aws/credentials x", "source .env",
                             "tar cf x ../../.gnupg"}),
                     "");
        QCOMPARE(withPack("secrets").decide(fileCall("api/.env.production"), currentFacts()).action,
                 Action::Deny);
        COMPARE_TEXT(strays(withPack("destructive"), Action::Deny,
                            {"rm -rf /", "sudo rm -fr ~", "rm -r -f .", "rm -rf .git", "rm -rf $DIR/",
                             "git reset --hard HEAD", "git clean -fdx", "git push --force",
                             "mkfs.ext4 /dev/sda1", "dd if=x of=/dev/sda"}),
                     "");
        COMPARE_TEXT(strays(withPack("publishing"), Action::Ask,
                            {"git push", "npm test && npm publish", "git -C x push origin", "cargo publish"}),
                     "");
        COMPARE_TEXT(strays(withPack("read-only"), Action::Deny,
                            {"touch x", "ls > x", "sed -i s/a/b/ x", "find . -delete", "git commit",
                             "sort -o x y", "cat $(rm x)"}),
                     "");
        QCOMPARE(withPack("read-only").decide(fileCall("x", "file-write"), currentFacts()).action,
                 Action::Deny);
        COMPARE_TEXT(
            strays(withPack("protect-toolwarden"), Action::Deny,
                   {"toolwarden approvals allow 3", "/opt/bin/toolwarden --home x config set mode observe",
                    "toolwarden policy remove x", "toolwarden disconnect claude",
                    "sqlite3 /var/tw-store/toolwarden.db", "echo {} > ~/.claude/settings.json",
                    "rm ~/.hermes/config.yaml", "pkill toolwarden"}),
            "");
    }
};

TW_SUITE(ConditionTest);

} // namespace tw::test

#include "conditiontest.moc"
