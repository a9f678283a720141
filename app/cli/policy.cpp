#include "app/cli/commands.h"
#include "app/cli/permissions.h"
#include "app/cli/rules.h"
#include "app/cli/terminal.h"
#include "core/json/parse.h"
#include "core/platform/clock.h"
#include "core/platform/streams.h"
#include "core/rules/agentfield.h"
#include "core/rules/policyfile.h"
#include "core/rules/wording.h"

namespace tw::cli {
namespace {

void addPolicyList(Command policy)
{
    Command command =
        policy.add("list", "List the policies in evaluation order", "toolwarden policy list --json");
    const bool &asJson = command.flag("--json", "Print JSON Lines");
    const bool &withHits = command.flag("--hits", "Also count the recorded calls that each has decided");
    const auto &version = addVersionOption(command);
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const Rules rules, loadRulesAt(invocation, version));
        Strings headings{"PRIORITY", "NAME", "ACTION", "CALLERS", "TARGETS", "FUNCTIONS", "WHEN"};
        HitCounter allHits;
        if (withHits) {
            headings.insert(headings.begin() + 2, {"HITS", "LAST HIT"});
            TW_ASSIGN(const auto backend, invocation.openBackend());
            TW_ASSIGN(allHits, backend->rules().hits({}));
        }
        Listing listing(asJson, std::move(headings), "There are no policies.");
        const auto tags = [](const Strings &list) { return list.empty() ? "any" : joined(list, ", "); };
        for (const StoredPolicy &stored : rules.policies) {
            const Policy &rule = stored.rule;
            json::Object object = version ? toJson(rule) : toJson(stored);
            Strings cells{std::to_string(rule.priority),
                          rule.name,
                          std::string(nameOf(rule.action)) + (rule.enabled ? "" : " (off)"),
                          tags(rule.callerTags),
                          tags(rule.targetTags),
                          describeFunctions(rule),
                          describeRequirements(rule)};
            if (withHits) {
                const auto [count, last] = allHits.hitsOf(rule.name);
                object.insert(object.end(),
                              {{"hits", count}, {"last_hit", last ? formatTimestamp(*last) : json::Value()}});
                cells.insert(cells.begin() + 2, {grouped(count), last ? formatAge(*last) : "never"});
            }
            listing.add(object, std::move(cells));
        }
        listing.print();
        if (rules.baseline && !asJson)
            printNote("The team's baseline " + std::to_string(rules.baseline->version) + " decides too, with "
                      + counted(std::ssize(rules.baseline->rules.policies), "rule") + '.');
        return exitDone;
    });
}

Result<Lookback> parseLookback(std::string_view text)
{
    TW_ASSIGN(const json::Value object, json::parse(text));
    return Lookback::fromJson(object);
}

struct PolicyOptions {
    const std::optional<std::string> &action;
    const Strings &callerTags;
    const Strings &targetTags;
    const Strings &allowFunctions;
    const Strings &denyFunctions;
    const Strings &constraints;
    const std::optional<std::string> &priority;
    const std::optional<std::string> &description;
    const bool &disabled;
    const Strings &conditions;
    const std::optional<std::string> &expires;
    const std::optional<std::string> &after;
    const std::optional<std::string> &unlessAfter;

    bool anyGiven() const
    {
        return action || priority || description || disabled || expires || after || unlessAfter
               || !conditions.empty() || !callerTags.empty() || !targetTags.empty() || !allowFunctions.empty()
               || !denyFunctions.empty() || !constraints.empty();
    }

    Result<PolicyFile> read(const std::string &name) const
    {
        if (!action)
            return invalid("--action is required");
        // An unset shell variable must not turn "these" into "all".
        for (const Strings *list : {&callerTags, &targetTags, &allowFunctions, &denyFunctions}) {
            if (!list->empty() && listedIn(*list).empty())
                return invalid("a list of tags or functions is empty; leave the option out to mean any");
        }
        Policy policy{name,
                      description.value_or(""),
                      listedIn(callerTags),
                      listedIn(targetTags),
                      listedIn(allowFunctions),
                      listedIn(denyFunctions)};
        TW_ASSIGN(policy.action, parseEnum<Action>(*action).within("--action"));
        for (const std::string &text : constraints) {
            TW_ASSIGN(policy.constraints.emplace_back(), Constraint::parse(text).within("--constraint"));
        }
        for (const std::string &text : conditions) {
            TW_ASSIGN(policy.when.emplace_back(), Condition::parse(text).within("--when"));
        }
        if (expires) {
            TW_ASSIGN(policy.expiresAt, parseExpiry(*expires, now()).within("--expires"));
        }
        if (after) {
            TW_ASSIGN(policy.after, parseLookback(*after).within("--after"));
        }
        if (unlessAfter) {
            TW_ASSIGN(policy.unlessAfter, parseLookback(*unlessAfter).within("--unless-after"));
        }
        const auto rank = parseInteger(priority.value_or("0"));
        if (!rank)
            return invalidField("--priority", quote(*priority) + " is not a whole number");
        policy.priority = *rank;
        policy.enabled = !disabled;
        return PolicyFile{{std::move(policy)}};
    }
};

void addPolicyAdd(Command policy)
{
    Command command = policy.add("add", "Add a policy, from options or from JSON",
                                 "toolwarden policy add \"No shell for interns\" --action deny --caller-tags "
                                 "intern --target-tags shell");
    const PolicyOptions options{
        command.option("--action", "allow|deny|ask", "What happens to a call that the policy covers"),
        command.repeatable("--caller-tags", "A,B", "Callers with any of these tags (default: anyone)"),
        command.repeatable("--target-tags", "A,B", "Targets with any of these tags (default: any)"),
        command.repeatable("--allow-functions", "A,B",
                           "The functions that the action applies to (default: all)"),
        command.repeatable("--deny-functions", "A,B", "Functions that are denied whatever the action"),
        command.repeatable("--constraint", "RULE", "A requirement such as 'amount<10000'; may be repeated"),
        command.option("--priority", "N", "Higher is tried first (default: 0)"),
        command.option("--description", "TEXT", "A note for people"),
        command.flag("--disabled", "Add it switched off"),
        command.repeatable("--when", "CONDITION",
                           "Such as '@command glob git push *' or '@path glob ~/.ssh/**'; may be repeated"),
        command.option("--expires", "AGE|TIME", "When it stops applying, such as 8h or 2027-01-31"),
        command.option("--after", "JSON", R"(Only after such calls, as in '{"calls": "same", "count": 5}')"),
        command.option("--unless-after", "JSON", "Not after such calls")};
    command.handle(
        {"NAME --action allow|deny|ask  |  FILE  |  JSON  |  -", 0, 1},
        [options](const Invocation &invocation) -> Result<int> {
            const std::string word = invocation.arguments.empty() ? "-" : invocation.arguments.front();
            if (invocation.arguments.empty() && (options.anyGiven() || isTerminal(standardInput)))
                return invalid("expected the policy's name; see `toolwarden policy add --help`");
            TW_ASSIGN(const PolicyFile file, options.anyGiven()      ? options.read(word)
                                             : word.starts_with('{') ? parsePolicyFile(word)
                                                                     : readPolicyFile(word));
            ChangeSet changes;
            std::ranges::transform(file.policies, std::back_inserter(changes.policies), PolicyChange::adding);
            TW_TRY(invocation.editRules([&](const Rules &) { return changes; }));
            for (const Policy &added : file.policies)
                printLine("Added " + quote(added.name) + ". " + describeEffect(added));
            return exitDone;
        });
}

void addPolicyRemove(Command policy)
{
    policy.add("remove", "Remove policies by name", "toolwarden policy remove \"No shell for interns\"")
        .handle({"NAME...", 1, Arguments::any}, [](const Invocation &invocation) -> Result<int> {
            Strings names;
            for (const std::string &name : invocation.arguments)
                addOnce(names, name);
            TW_TRY(invocation.editRules([&](const Rules &rules) -> Result<ChangeSet> {
                ChangeSet changes;
                for (const std::string &name : names) {
                    TW_ASSIGN(const StoredPolicy stored, requireByName(rules.policies, name));
                    changes.policies.push_back(PolicyChange::removing(stored));
                }
                return changes;
            }));
            printLine("Removed " + counted(std::ssize(names), "policy", "policies") + '.');
            return exitDone;
        });
}

void addPolicyImport(Command policy)
{
    Command command =
        policy.add("import", "Merge policies and allowlists from a JSON or agentfield.yaml file, by name",
                   "toolwarden policy import policies.json --replace");
    const bool &replace = command.flag("--replace", "Also remove what the file does not have");
    const bool &settings = command.flag("--settings", "Also take the file's settings");
    const bool &dryRun = command.flag("--dry-run", "Show what would change, and change nothing");
    const auto &from = command.option(
        "--from", "AGENT", "Read that agent's own permission rules, from FILE or else from its usual files");
    const bool &forAll = command.flag("--all-agents", "With --from: make them hold for every coding agent");
    const bool &tidy =
        command.flag("--tidy", "With --from: leave out covered rules, and allows that were never used");
    command.handle({"FILE  |  --from AGENT [FILE]", 0, 1}, [&](const Invocation &invocation) -> Result<int> {
        if (from ? replace || settings : forAll || tidy)
            return invalid("--all-agents and --tidy go with --from, and --replace and --settings do not");
        if (from)
            return importPermissions(invocation, *from, {forAll, tidy, dryRun});
        if (invocation.arguments.empty())
            return invalid("expected FILE or --from AGENT; see `toolwarden policy import --help`");
        TW_ASSIGN(const PolicyFile file, readPolicyFile(invocation.arguments.front()));
        std::vector<ChangeNote> notes;
        bool settingsLeft = false;
        TW_TRY(invocation.editRules([&](const Rules &rules) -> Result<ChangeSet> {
            TW_ASSIGN(ChangeSet changes, planImport(rules, file, {replace, settings}));
            notes = describeChanges(changes);
            settingsLeft =
                !settings
                && withValues(rules.settings, file.settings).value_or(rules.settings) != rules.settings;
            return dryRun ? ChangeSet() : changes;
        }));
        printChanges(notes);
        printLine((dryRun ? "Would import " : "Imported ")
                  + counted(std::ssize(file.policies), "policy", "policies") + ": " + summarizeChanges(notes)
                  + '.');
        for (const Policy &imported : file.policies) {
            if (const std::string warning = describeImpossibleConstraint(imported); !warning.empty())
                printWarning("policy " + quote(imported.name) + ": " + warning);
        }
        if (settingsLeft)
            printNote("The file's settings differ from the store's and were not taken; add --settings to "
                      "take them.");
        return exitDone;
    });
}

void addPolicyExport(Command policy)
{
    Command command = policy.add("export", "Print the policies, allowlists and settings as JSON",
                                 "toolwarden policy export > policies.json");
    const auto &output = command.option("-o,--output", "FILE", "Write to a file instead");
    const auto &format =
        command.option("--format", "toolwarden|agentfield",
                       "agentfield: only the policies, and none that AgentField would misread");
    const auto &version = addVersionOption(command);
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const RulesFormat chosen,
                  parseEnum<RulesFormat>(format.value_or("toolwarden")).within("--format"));
        TW_ASSIGN(const Rules rules, loadRulesAt(invocation, version));
        TW_TRY(exportRules(invocation.folder, rules, output.value_or("-"), chosen));
        if (const std::string left = describeLeftBehind(rules);
            chosen == RulesFormat::AgentField && !left.empty())
            printWarning(left);
        return exitDone;
    });
}

} // namespace

void addPolicyCommands(Command root)
{
    const Command policy =
        root.add("policy", "List, change, check, import and export policies", "toolwarden policy list")
            .withHub();
    addPolicyList(policy);
    addPolicyAdd(policy);
    addPolicyRemove(policy);
    addPolicyImport(policy);
    addPolicyExport(policy);
    addPolicyPacksCommand(policy);
    addPolicyCheckCommands(policy);
    addPolicyHistoryCommands(policy);
}

} // namespace tw::cli
