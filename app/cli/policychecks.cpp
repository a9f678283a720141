#include "app/cli/commands.h"
#include "app/cli/rules.h"
#include "app/cli/terminal.h"
#include "core/insight/lint/lint.h"
#include "core/insight/recordedcall.h"
#include "core/insight/replay/policytests.h"
#include "core/insight/replay/replay.h"
#include "core/rules/localfacts.h"
#include "core/rules/policyfile.h"

namespace tw::cli {
namespace {

void printReplay(const Replay &replay)
{
    printLine(replay.describe());
    if (replay.groups.empty())
        return;
    Listing listing(false, {"CHANGE", "AGENT", "TOOL", "CALLS", "LATEST IDS"}, "");
    for (const ReplayGroup &group : replay.groups) {
        Strings ids;
        for (const EntryId id : std::span(group.calls).first(std::min<std::size_t>(group.calls.size(), 3)))
            ids.push_back(std::to_string(number(id)));
        listing.add({}, {std::string(wordsFor(group.shift)),
                         group.agent.empty() ? "-" : shortened(group.agent, 40), shortened(group.tool, 60),
                         grouped(group.count), joined(ids, " ")});
    }
    printLine("");
    listing.print();
}

void addSimulate(Command policy)
{
    Command command =
        policy.add("simulate", "Replay the recorded calls to show what importing a file would change",
                   "toolwarden policy simulate policies.json --query since:30d");
    const bool &replace = command.flag("--replace", "Also remove what the file does not have");
    const bool &settings = command.flag("--settings", "Also take the file's settings");
    const bool &enforce =
        command.flag("--enforce", "Show all that the rules would block, as when leaving observe mode");
    const auto &search = command.option("--query", "QUERY", "Only the calls that match this search");
    const bool &asJson = command.flag("--json", "Print JSON, with the ids of each group's calls");

    command.handle({"FILE  |  --enforce [FILE]", 0, 1}, [&](const Invocation &invocation) -> Result<int> {
        if (invocation.arguments.empty() && !enforce)
            return invalid("expected FILE or --enforce; see `toolwarden policy simulate --help`");
        TW_ASSIGN(const Query query, parseQuery(search.value_or("")).within("--query"));
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(Rules rules, backend->rules().load());
        ChangeSet changes;
        if (!invocation.arguments.empty()) {
            TW_ASSIGN(const PolicyFile file, readPolicyFile(invocation.arguments.front()));
            TW_ASSIGN(changes, planImport(rules, file, {replace, settings}));
            if (const auto kept = std::ssize(changes.appliedTo(rules).policies) - std::ssize(file.policies);
                kept > 0 && file.isExport && !asJson)
                printNote("The file lacks " + counted(kept, "policy", "policies")
                          + " that an import keeps; --replace removes what it lacks.");
        }
        if (enforce) {
            changes.settings = {rules.settings, changes.appliedTo(rules).settings};
            changes.settings->after.mode = Mode::Enforce;
            rules.settings.mode = Mode::Observe;
        }

        ProgressLine progress("Replaying");
        TW_ASSIGN(const Replay replay,
                  backend->insight().replay(rules, changes, query,
                                            [&](std::int64_t calls) { progress.show(calls); }));
        progress.clear();
        asJson ? printJson(toJson(replay)) : printReplay(replay);
        return exitDone;
    });
}

/// What a file holds, in the place of the policies and allowlists of `base`.
Result<Rules> withFile(Rules base, const std::string &path)
{
    TW_ASSIGN(const PolicyFile file, readPolicyFile(path));
    TW_ASSIGN(const ChangeSet changes, planImport(base, file, {.replace = true, .settings = true}));
    return changes.appliedTo(std::move(base));
}

void addLint(Command policy)
{
    Command command =
        policy.add("lint", "Find policies that never decide, tie, or name what nothing has; exits 1 if any",
                   "toolwarden policy lint");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    command.handle({"[FILE]", 0, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(Rules rules, backend->rules().load());
        if (!invocation.arguments.empty()) {
            TW_ASSIGN(rules, withFile(std::move(rules), invocation.arguments.front()));
        }
        TW_ASSIGN(const Traffic traffic, backend->insight().traffic());
        ProgressLine progress("Checking");
        std::vector<Flaw> flaws = lintPolicies(rules, traffic, [&](std::int64_t done, std::int64_t total) {
            progress.show(done, total);
            return true;
        });
        progress.clear();
        if (!asJson)
            std::ranges::stable_sort(flaws, {}, [](const Flaw &flaw) { return !flaw.awaitedTag.empty(); });
        for (const Flaw &flaw : flaws)
            asJson ? printJson(toJson(flaw))
                   : printLine(quote(flaw.policy)
                                   .append(" [")
                                   .append(nameOf(flaw.type))
                                   .append("]: ")
                                   .append(flaw.message));
        if (!asJson)
            printNote((flaws.empty() ? "No findings" : counted(std::ssize(flaws), "finding")) + " in "
                      + counted(std::ssize(rules.policies), "policy", "policies") + '.');
        return flaws.empty() ? exitDone : exitNo;
    });
}

void addTest(Command policy)
{
    Command command = policy.add("test", "Decide calls that have expected decisions; exits 1 on a difference",
                                 "toolwarden policy test tests.jsonl --policies policies.json");
    const auto &policies =
        command.option("--policies", "FILE", "Test this file's rules; the store is not opened");
    const bool &asJson = command.flag("--json", "Print JSON Lines, one for each test");
    command.handle({"FILE", 1, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const std::vector<PolicyTest> tests, readPolicyTests(invocation.arguments.front()));
        TW_ASSIGN(Rules rules, policies ? withFile({}, *policies) : invocation.loadRules());
        const Decider decider = deciderForHistory(std::move(rules));

        std::int64_t failed = 0;
        for (const PolicyTest &test : tests) {
            const Decision decision = test.decideWith(decider);
            const bool passed = test.passes(decision);
            failed += passed ? 0 : 1;
            json::Object outcome = toJson(decision);
            outcome.insert(outcome.begin(),
                           {{"name", test.name}, {"passed", passed}, {"expected", nameOf(test.expected)}});
            if (asJson)
                printJson(outcome);
            else if (!passed)
                printLine("FAIL " + test.name + ": " + test.describeFailure(decision));
        }
        if (!asJson)
            printLine(grouped(std::ssize(tests) - failed) + " of " + counted(std::ssize(tests), "test")
                      + " passed.");
        return failed == 0 ? exitDone : exitNo;
    });
}

} // namespace

void addPolicyCheckCommands(Command policy)
{
    addSimulate(policy);
    addLint(policy);
    addTest(policy);
}

} // namespace tw::cli
