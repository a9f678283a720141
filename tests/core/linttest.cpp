#include "core/insight/lint/lint.h"
#include "core/json/write.h"
#include "core/policy/decider.h"
#include "core/rules/localfacts.h"
#include "core/rules/policyfile.h"
#include "core/rules/wildcards.h"
#include "tests/support/sandbox.h"
#include "tests/support/testing.h"

#include <rapidcheck.h>

namespace tw::test {
namespace {

Rules rulesWith(const PolicyFile &file)
{
    return must(planImport({}, file, {})).appliedTo({});
}

/// "policy < other, other" for each flaw of that type.
std::string flawsIn(const std::string &file, FlawType type, const std::vector<Agent> &agents = {})
{
    Rules rules = rulesWith(must(parsePolicyFile(file)));
    rules.agents = agents;
    Strings found;
    for (const Flaw &flaw : lintPolicies(rules, {})) {
        if (flaw.type == type)
            found.push_back(flaw.policy + " < " + joined(flaw.others, ", "));
    }
    return joined(found, "; ");
}

std::string policyWhen(const std::string &name, Action action, const std::string &condition,
                       std::int64_t priority = 0)
{
    return json::write(toJson(Policy{.name = name,
                                     .action = action,
                                     .priority = priority,
                                     .when = {must(Condition::parse(condition))}}))
           + '\n';
}

Strings someOf(const Strings &names, int atMost)
{
    Strings chosen(*rc::gen::resize(100, rc::gen::inRange(0, atMost + 1)));
    std::ranges::generate(chosen, [&] { return *rc::gen::elementOf(names); });
    return chosen;
}

Policy arbitraryPolicy(int serial)
{
    Policy policy{"p" + std::to_string(serial),
                  {},
                  someOf({"*", "dev", "dev-*", "DEV-eu", "*-eu"}, *rc::gen::element(0, 2)),
                  someOf({"*", "shell", "file-*", "file-write", "bank"}, *rc::gen::element(0, 2)),
                  someOf({"*", "get_*", "get_user", "Bash", "*_user"}, *rc::gen::element(0, 2)),
                  someOf({"get_user", "drop"}, *rc::gen::element(0, 0, 1))};
    if (*rc::gen::element(false, false, false, true))
        policy.constraints.push_back({"n", Comparison::Less, *rc::gen::element(5, 50)});
    for (const std::string &condition :
         someOf({"@command glob git *", "@command glob git push *", "@command == git push",
                 "@command not_glob ls *", "@path glob /etc/**", "@path == /etc/hosts", "n > 10", "n >= 20",
                 "n < 99", "n <= 1", "env glob p*", "env == prod", "env != dev"},
                *rc::gen::element(0, 1, 1, 2)))
        policy.when.push_back(must(Condition::parse(condition)));
    policy.action = *rc::gen::element(Action::Allow, Action::Deny, Action::Ask);
    policy.priority = *rc::gen::element(0, 0, 1);
    return policy;
}

Call arbitraryCall()
{
    return {.function = *rc::gen::element<std::string>("Bash", "get_user", "get_x", "drop", "new_user"),
            .input =
                json::Object{
                    {"command", *rc::gen::element<std::string>("ls", "git push", "sudo git push x", "$X",
                                                               "git log > /etc/out", "cat /etc/hosts",
                                                               "sudo sh -c 'git push > /etc/hosts'",
                                                               "cat x | sh", "eval 'ls; git x'")},
                    {"n", parsed(*rc::gen::element<std::string>("1", "20", "99", "\"20\"", "null"))},
                    {"env",
                     parsed(*rc::gen::element<std::string>("\"prod\"", "\"dev\"", "\"pre\"", "7", "null"))},
                    {"path",
                     parsed(*rc::gen::element<std::string>("null", "null", "\"/etc/hosts\"", "\"/srv/a\""))}},
            .callerTags = someOf({"dev", "dev-eu", "dev-us", "ops-eu"}, 2),
            .targetTags = someOf({"shell", "shell", "file-write", "file-read", "bank"}, 2)};
}

} // namespace

class LintTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void lintReportsProgressAndCanBeStopped()
    {
        Rules rules;
        for (int i = 1; i <= 50; ++i)
            rules.policies.push_back({PolicyId(i), {.name = std::to_string(i)}});
        std::vector<double> shares;
        QCOMPARE(lintPolicies(rules, {},
                              [&](std::int64_t done, std::int64_t total) {
                                  return shares.emplace_back(double(done) / double(total)) < 1;
                              })
                     .size(),
                 49);
        QVERIFY(std::ranges::is_sorted(shares) && shares.front() == 0 && shares.back() > 0.9);
        QCOMPARE(lintPolicies(rules, {}, [](std::int64_t done, std::int64_t) { return done < 10; }).size(),
                 9);
    }

    void patternsOverlapExactlyWhenSomeTextFitsBoth()
    {
        Strings texts{""};
        for (std::size_t i = 0; texts[i].size() < 7; ++i)
            texts.insert(texts.end(), {texts[i] + 'a', texts[i] + 'b'});
        QVERIFY(rc::check([&] {
            const std::string a = joined(someOf({"a", "b", "*"}, 4), "");
            const std::string b = joined(someOf({"a", "b", "*"}, 4), "");
            const auto fitsBoth = [&](const std::string &text) {
                return matchesWildcard(a, text) && matchesWildcard(b, text);
            };
            const std::optional<std::string> common = commonMatch(a, b);
            RC_ASSERT((common ? fitsBoth(*common) : std::ranges::none_of(texts, fitsBoth)));
            for (const std::string &text : coversPattern(a, b) ? texts : Strings())
                RC_ASSERT(matchesWildcard(a, text) || !matchesWildcard(b, text));
        }));
    }

    void namesThePoliciesThatCoverOne()
    {
        const auto unreachable = [](const std::string &file) { return flawsIn(file, FlawType::Unreachable); };
        COMPARE_TEXT(
            unreachable(R"([{"name": "all", "action": "allow", "caller_tags": ["fin*"], "priority": 9},
            {"name": "late", "action": "deny", "caller_tags": [" Finance "], "allow_functions": ["pay"]},
            {"name": "anyone", "action": "deny"}])"),
            "late < all");
        COMPARE_TEXT(
            unreachable(
                R"([{"name": "a", "action": "allow", "allow_functions": ["get_*"], "deny_functions": ["drop"]},
            {"name": "b", "action": "ask", "allow_functions": ["put"]},
            {"name": "both", "action": "deny", "allow_functions": ["get_x", "put", "drop"]},
            {"name": "more", "action": "deny", "allow_functions": ["get_x", "post"]}])"),
            "both < a, b");
        COMPARE_TEXT(unreachable(policyWhen("wide", Action::Deny, "@command glob git *")
                                 + policyWhen("narrow", Action::Deny, "@command glob git push *")),
                     "narrow < wide");
        COMPARE_TEXT(unreachable(policyWhen("rule", Action::Ask, "@command glob git *")
                                 + policyWhen("exception", Action::Allow, "@command == git status")),
                     "exception < rule");
        COMPARE_TEXT(unreachable(policyWhen("large", Action::Deny, "n > 100")
                                 + policyWhen("huge", Action::Deny, "n >= 1000")
                                 + policyWhen("round", Action::Deny, "n >= 100")),
                     "huge < large");

        // None of these is covered.
        for (const char *first :
             {R"("caller_tags": ["*"])", R"("enabled": false)", R"("expires_at": "2999-01-01T00:00:00Z")",
              R"("when": [{"argument": "env", "operator": "==", "value": "dev"}])"})
            COMPARE_TEXT(unreachable(R"([{"name": "a", "action": "allow", )" + std::string(first)
                                     + R"(}, {"name": "b", "action": "deny"}])"),
                         "");
        COMPARE_TEXT(unreachable(policyWhen("as written", Action::Allow, "@command glob git *")
                                 + policyWhen("under sudo", Action::Deny, "@command glob git *")),
                     "");
    }

    void anUnreachablePolicyNeverDecidesAndEachTieIsReal()
    {
        std::map<FlawType, int> seen;
        QVERIFY(rc::check([&] {
            for (int round = 0; round < 4; ++round) {
                PolicyFile file;
                for (int i = *rc::gen::element(2, 4, 8); i > 0; --i)
                    file.policies.push_back(arbitraryPolicy(i));
                Rules rules = rulesWith(file);
                rules.settings.unmatched = *rc::gen::element(Action::Allow, Action::Deny, Action::Ask);
                const Decider decider = deciderFor(rules);

                Strings unreachable;
                for (const Flaw &flaw : lintPolicies(rules, {})) {
                    ++seen[flaw.type];
                    if (flaw.type == FlawType::Unreachable)
                        unreachable.push_back(flaw.policy);
                    if (flaw.type != FlawType::Tie)
                        continue;
                    const Decision alone =
                        deciderFor(rulesWith({{findByName(rules.policies, flaw.policy)->rule}}))
                            .decide(*flaw.call, currentFacts());
                    const Decision together = deciderFor(rulesWith(file)).decide(*flaw.call, currentFacts());
                    RC_ASSERT(alone.policy.value_or("") == flaw.policy);
                    RC_ASSERT(together.policy.value_or("") == flaw.others.at(0));
                }
                for (int i = 0; i < 30 && !unreachable.empty(); ++i) {
                    const Call call = arbitraryCall();
                    RC_LOG() << json::write(toJson(call)) << '\n';
                    for (const PartDecision &each : decider.decideParts(call, currentFacts())) {
                        if (std::ranges::count(unreachable, each.decision.policy.value_or("")) > 0)
                            RC_FAIL(*each.decision.policy + " decided under " + exportPolicyFile(rules));
                    }
                }
            }
        }));
        QVERIFY2(seen[FlawType::Unreachable] > 200 && seen[FlawType::Tie] > 100,
                 "the generated policies should often have flaws");
    }

    void aTieComesWithACallThatShowsIt()
    {
        const std::string caps =
            R"([{"name": "low", "action": "allow", "caller_tags": ["fin*"], "allow_functions": ["pay", "a"], "constraints": {"amount": {"operator": "<", "value": 10}}},
            {"name": "high", "action": "allow", "caller_tags": ["*-eu"], "allow_functions": ["p*"], "constraints": {"amount": {"operator": "<=", "value": 99}}}])";
        Sandbox box;
        box.importPolicies(caps);
        const json::Value tie = box.run({"policy", "lint", "--json"}).jsonLines().at(1);
        COMPARE_TEXT(tie["kind"].text(), "tie");
        COMPARE_TEXT(
            json::write(tie["call"]),
            R"({"caller_tags":["finx-eu"],"target_tags":[],"function":"pay","input":{"amount":10}})");
        VERIFY_HAS(box.run({"check"}, json::write(tie["call"])).out,
                   R"("decision":"deny","matched":true,"policy":"low")");

        const std::string teams =
            R"([{"name": "a", "action": "allow", "caller_tags": ["x"]}, {"name": "b", "action": "deny", "caller_tags": ["y"]}])";
        COMPARE_TEXT(flawsIn(teams, FlawType::Tie), "");
        COMPARE_TEXT(flawsIn(teams, FlawType::Tie, {{"both", {"x", "y"}}}), "b < a");
        const std::string git = policyWhen("git", Action::Allow, "@command glob git *");
        COMPARE_TEXT(
            flawsIn(git + policyWhen("force", Action::Deny, "@command glob * --force"), FlawType::Tie),
            "force < git");
        COMPARE_TEXT(flawsIn(git + policyWhen("npm", Action::Deny, "@command glob npm *"), FlawType::Tie),
                     "");
        COMPARE_TEXT(
            flawsIn(git + policyWhen("force", Action::Deny, "@command glob * --force", 1), FlawType::Tie),
            "");
        COMPARE_TEXT(flawsIn(policyWhen("home", Action::Ask, "@path glob ~/**")
                                 + policyWhen("env", Action::Deny, "@path glob **/.env"),
                             FlawType::Tie),
                     "env < home");
    }

    void findsNamesThatNothingHasAndExpiredPolicies()
    {
        Sandbox box;
        box.run({"agent", "add", "bot", "--tags", "payments"});
        box.importCalls(
            callLine(1, "pay", R"("caller": "bot", "target_tags": ["treasury"], "input": {"amount": 5})")
            + callLine(2, "pay",
                       R"("caller": "bot", "input": {"to": {"iban": "x"}, "lines": [{"sku": 1}]})"));
        const std::string file = box.write("policies.json", R"([
            {"name": "Typo", "action": "allow", "priority": 4, "caller_tags": ["pay*"], "allow_functions": ["pay"], "constraints": {"ammount": {"operator": "<", "value": 10}},
             "when": [{"argument": "to.iban", "operator": "!=", "value": "y"}, {"argument": "lines.0.sku", "operator": ">", "value": 0}]},
            {"name": "Unused", "action": "allow", "priority": 3, "allow_functions": ["refund"], "constraints": {"sum": {"operator": "<", "value": 10}}},
            {"name": "Tags", "action": "deny", "priority": 2, "caller_tags": ["paymnets", "coding-agent"], "target_tags": ["treasury", "shell"]},
            {"name": "Old", "action": "deny", "priority": 1, "expires_at": "2020-01-01T00:00:00Z"},
            {"name": "Off", "action": "deny", "caller_tags": ["nobody"], "enabled": false}])");

        const Finished linted = box.run({"policy", "lint", file});
        QCOMPARE(linted.status, 1);
        COMPARE_TEXT(
            linted.out,
            R"("Typo" [unknown_argument]: a constraint is on "ammount", which none of the 2 recorded calls that it is for has; did you mean "amount"?)"
            "\n"
            R"("Tags" [unknown_tag]: no agent and no recorded call has the caller tag "paymnets"; did you mean "payments"?)"
            "\n"
            R"("Old" [expired]: it expired on 2020-01-01 05:30:00)"
            "\n");
        QCOMPARE(box.run({"policy", "lint"}).status, 0);
    }

    void theStarterPacksAreClean()
    {
        Sandbox box;
        Strings adding{"policy", "packs"};
        for (const json::Value &pack : box.run({"policy", "packs", "--json"}).jsonLines())
            adding.emplace_back(pack["id"].text());
        QCOMPARE(box.run(adding).status, 0);
        COMPARE_TEXT(box.run({"policy", "lint"}).out, "");
    }

    void anAllowWithoutConditionsAlsoCoversAWrappedRedirection()
    {
        const Decider decider = deciderFor(rulesWith(
            must(parsePolicyFile(R"([{"name": "trusted", "action": "allow", "caller_tags": ["admin"]},
            {"name": "no writes", "action": "deny", "target_tags": ["file-write"]}])"))));
        Call call{.function = "Bash",
                  .input = parsed(R"({"command": "sudo sh -c 'date > /srv/x'"})"),
                  .targetTags = Strings{"shell"}};
        QCOMPARE(decider.decide(call, currentFacts()).action, Action::Deny);
        call.callerTags = Strings{"admin"};
        QCOMPARE(decider.decide(call, currentFacts()).action, Action::Allow);
    }
};

TW_SUITE(LintTest);

} // namespace tw::test

#include "linttest.moc"
