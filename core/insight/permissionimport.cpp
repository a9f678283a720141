#include "core/insight/permissionimport.h"

#include "core/insight/lint/lintchecks.h"
#include "core/insight/recordedcall.h"
#include "core/json/write.h"
#include "core/platform/system.h"
#include "core/policy/conditions/derivedargument.h"
#include "core/rules/localfacts.h"
#include "core/rules/policyfile.h"
#include "core/store/rules/rulestore.h"
#include "core/store/search/trail.h"

namespace tw {
namespace {

using Remark = PermissionImport::Remark;
using ImportItems = std::vector<PermissionImport::Item>;

constexpr std::int64_t priorityGap = 10;
constexpr std::int64_t rowsReadForUse = 100'000;

/// The folders below the home folder are projects of their own.
std::string foldersOfProject(const std::string &project)
{
    return project == homeFolder() ? project : project + "/**";
}

bool namesOnlyPathsIn(const Policy &policy, const std::string &project)
{
    return std::ranges::any_of(policy.when, [&](const Condition &each) {
        return each.argument == pathArgument.name && each.operation == Operator::Glob
               && isWithin(each.values().front().text(), project);
    });
}

PermissionImport::Item itemOf(const PermissionRule &rule, const CodingAgent &agent, bool forAllAgents)
{
    PermissionImport::Item item{rule.text, rule.policy, Remark::None, rule.caveat};
    Policy &policy = item.policy;
    const std::string_view text = trimmed(rule.text);
    policy.name = agent.about.title + ": " + std::string(nameOf(policy.action)) + ' '
                  + shortened(text.substr(0, text.find('\n')), 100)
                  + (rule.project.empty() ? "" : " in " + shortened(rule.project, 200));
    if (policy.description.empty())
        policy.description =
            "From "
            + (isWithin(rule.path, homeFolder()) ? '~' + rule.path.substr(homeFolder().size()) : rule.path);
    policy.callerTags = {forAllAgents ? tagsOfCodingAgent(agent.about.id).back() : agent.about.id};
    // A restriction on the project's own files holds from wherever they are reached.
    if (!rule.project.empty() && (rule.allows() || !namesOnlyPathsIn(policy, rule.project)))
        policy.when.push_back(
            {std::string(cwdArgument.name), Operator::Glob, foldersOfProject(rule.project)});
    if (forAllAgents && item.explanation.empty() && !policy.allowFunctions.empty()
        && !joined(policy.targetTags, "").starts_with("mcp"))
        item.explanation = "other agents may have another name for this tool";

    const Result<> valid = validate(policy);
    if (!valid && rule.fate == PermissionRule::Fate::Carried)
        item.explanation = valid.error().message;
    item.remark = !valid || rule.fate != PermissionRule::Fate::Carried ? Remark::LeftOut
                  : item.explanation.empty()                           ? Remark::None
                                                                       : Remark::Inexact;
    return item;
}

bool mayMeet(const Strings &a, const Strings &b)
{
    const auto isOpen = [](const Strings &list) {
        return list.empty() || contains(joined(list, ""), "*") || list.front() == "mcp";
    };
    return isOpen(a) || isOpen(b) || std::ranges::find_first_of(a, b) != a.end();
}

/// Where a restriction is lost, an allow that it outranked would let through what the agent does not.
ImportItems itemsOf(const AgentPermissions &permissions, bool forAllAgents)
{
    ImportItems items;
    std::vector<const PermissionRule *> lost;
    for (const PermissionRule &rule : permissions.rules) {
        PermissionImport::Item &item = items.emplace_back(itemOf(rule, *permissions.agent, forAllAgents));
        if (item.remark == Remark::LeftOut && !rule.allows() && rule.fate != PermissionRule::Fate::Moot)
            lost.push_back(&rule);
        const auto above = std::ranges::find_if(lost, [&](const PermissionRule *each) {
            return mayMeet(each->policy.targetTags, rule.policy.targetTags)
                   && mayMeet(each->policy.allowFunctions, rule.policy.allowFunctions);
        });
        if (rule.allows() && item.remark != Remark::LeftOut && above != lost.end()) {
            item.policy.enabled = false;
            item.remark = Remark::SwitchedOff;
            item.explanation =
                "it might allow what " + quote((*above)->text) + " restricts, which is left out";
        }
    }
    return items;
}

/// Rules in a run with one answer share a priority. The shorter come first there, since they cover the
/// longer.
void assignPriorities(ImportItems &items, const Rules &others)
{
    std::vector<std::span<PermissionImport::Item>> runs;
    for (auto start = items.begin(); start != items.end();) {
        const auto end = std::find_if(
            start, items.end(), [&](const auto &each) { return each.policy.action != start->policy.action; });
        std::ranges::stable_sort(runs.emplace_back(start, end), {}, [](const auto &each) {
            return std::pair(each.policy.when.size(),
                             each.rule.size()
                                 - 2 * std::size_t(each.rule.size() > 2 && contains(each.rule, "*")));
        });
        start = end;
    }
    constexpr std::int64_t limit = std::numeric_limits<std::int64_t>::max() / 2;
    const auto priorityAt = [&](std::size_t index) {
        return others.policies.empty() ? 0 : std::clamp(others.policies[index].rule.priority, -limit, limit);
    };
    std::int64_t below = priorityAt(others.policies.size() - 1);
    for (const auto &run : runs) {
        const bool leads = &run == runs.data() && run.front().policy.action == Action::Deny;
        const std::int64_t priority = leads ? priorityAt(0) + priorityGap : below -= priorityGap;
        for (PermissionImport::Item &item : run)
            item.policy.priority = priority;
    }
}

bool isReplaced(const Policy &policy, const ImportItems &items)
{
    return std::ranges::any_of(items, [&](const auto &item) { return item.policy.name == policy.name; });
}

/// Takes out of the rules the allows of earlier imports that would outrank the new restrictions. One that is
/// an exception to a restriction in another project keeps its place.
std::vector<Policy> takeEarlierAllows(Rules &rules, const AgentPermissions &permissions,
                                      const ImportItems &items)
{
    const auto isImported = [&](const StoredPolicy &stored) {
        return stored.rule.name.starts_with(permissions.agent->about.title + ": "
                                            + std::string(nameOf(stored.rule.action)) + ' ');
    };
    const auto isOnOtherProject = [&](const Condition &condition) {
        return condition.argument == cwdArgument.name
               && std::ranges::none_of(permissions.rules, [&](const PermissionRule &rule) {
                      return condition.value == json::Value(foldersOfProject(rule.project));
                  });
    };
    std::vector<Policy> allows;
    bool isAboveRestriction = false;
    const std::vector<StoredPolicy> lowestFirst(rules.policies.rbegin(), rules.policies.rend());
    for (const StoredPolicy &stored : lowestFirst) {
        if (!isImported(stored))
            continue;
        const bool allowsCalls = stored.rule.action == Action::Allow;
        isAboveRestriction = isAboveRestriction || !allowsCalls;
        if (allowsCalls && !isReplaced(stored.rule, items)
            && !(isAboveRestriction && std::ranges::any_of(stored.rule.when, isOnOtherProject)))
            allows.push_back(stored.rule);
    }
    std::erase_if(rules.policies, [&](const StoredPolicy &stored) {
        return std::ranges::count(allows, stored.rule.name, &Policy::name) > 0;
    });
    return allows;
}

/// Those of the policies that must move to stand below each restriction among the items.
std::vector<Policy> loweredBelow(const ImportItems &items, std::vector<Policy> policies)
{
    std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
    for (const PermissionImport::Item &item : items) {
        if (item.policy.action != Action::Allow && item.remark != Remark::LeftOut)
            lowest = std::min(lowest, item.policy.priority);
    }
    std::erase_if(policies, [&](const Policy &policy) { return policy.priority < lowest; });
    for (Policy &policy : policies)
        policy.priority = lowest - priorityGap;
    return policies;
}

void markDuplicates(ImportItems &items)
{
    std::unordered_map<std::string, std::string> rulesByMeaning;
    std::unordered_map<std::string, int> names;
    for (auto &[rule, policy, remark, explanation] : items) {
        if (remark == Remark::LeftOut)
            continue;
        Policy meaning = policy;
        meaning.name = meaning.description = "";
        meaning.priority = 0;
        if (const auto [first, isNew] = rulesByMeaning.try_emplace(json::write(toJson(meaning)), rule);
            !isNew) {
            remark = Remark::Duplicate;
            explanation =
                first->second == rule ? "it is listed twice" : "it says the same as " + quote(first->second);
        } else if (const int uses = ++names[policy.name]; uses > 1) {
            policy.name += ' ' + std::to_string(uses);
        }
    }
}

void markCovered(ImportItems &items, const Rules &after, const std::stop_token &stop)
{
    std::vector<lint::Scope> scopes;
    for (const StoredPolicy &stored : after.policies) {
        if (stored.rule.enabled && !stored.rule.hasExpired(now()))
            scopes.emplace_back(stored.rule);
    }
    for (const Flaw &flaw : lint::findUnreachable(scopes, [&] { return !stop.stop_requested(); })) {
        const auto item = std::ranges::find_if(items, [&](const auto &each) {
            return each.remark == Remark::None && each.policy.name == flaw.policy;
        });
        if (item != items.end()) {
            item->remark = Remark::Covered;
            item->explanation = flaw.message;
        }
    }
}

/// Returns how many of the agents' calls it has read.
Result<std::int64_t> markUnused(ImportItems &items, Store &store, Rules imported, const std::string &tag)
{
    imported.settings.unmatched = Action::Allow;
    const Decider decider = deciderForHistory(std::move(imported));
    const std::unique_ptr<Trail> trail = trailOf(store);
    TW_ASSIGN(const std::optional<Timestamp> start, trail->startOfNewest(rowsReadForUse));
    std::set<std::string> used;
    std::int64_t calls = 0;
    TW_TRY(trail->scan(Query::within({.first = start.value_or(Timestamp::min())}), [&](const Entry &entry) {
        const Call call = decider.withResolvedTags(callOf(entry));
        if (std::ranges::count(call.callerTags.value_or(Strings()), tag) == 0)
            return;
        ++calls;
        for (const PartDecision &part : decider.decideParts(call, currentFacts()))
            used.insert(part.decision.restsOnDoubt ? "" : part.decision.policy.value_or(""));
    }));
    for (PermissionImport::Item &item : items) {
        if (calls > 0 && item.remark == Remark::None && !used.contains(item.policy.name)) {
            item.remark = Remark::Unused;
            item.explanation = "it decides none of " + counted(calls, "recorded call");
        }
    }
    return calls;
}

} // namespace

bool PermissionImport::Item::isImported(bool tidies) const
{
    const bool isClutter =
        remark == Remark::Covered || (remark == Remark::Unused && policy.action == Action::Allow);
    return remark != Remark::LeftOut && remark != Remark::Duplicate && !(tidies && isClutter);
}

Result<PermissionImport> PermissionImport::review(Store &store, const AgentPermissions &permissions,
                                                  bool forAllAgents)
{
    PermissionImport import{.items = itemsOf(permissions, forAllAgents),
                            .notes = permissions.agent->permissionFormat()->notes};
    if (import.items.empty())
        return import;
    TW_ASSIGN(Rules rules, RuleStore(store).load());
    Rules others = rules;
    std::vector<Policy> earlierAllows = takeEarlierAllows(others, permissions, import.items);
    // An earlier import of these rules is replaced, so it neither covers them nor sets their priorities.
    for (Rules *each : {&rules, &others})
        std::erase_if(each->policies,
                      [&](const StoredPolicy &stored) { return isReplaced(stored.rule, import.items); });
    assignPriorities(import.items, others);
    import.lowered = loweredBelow(import.items, std::move(earlierAllows));
    if (!import.lowered.empty())
        import.notes.push_back("The restrictions among these go above "
                               + counted(std::ssize(import.lowered), "allow") + " from an earlier import.");
    markDuplicates(import.items);
    TW_ASSIGN(const ChangeSet changes, import.plan(rules, false));
    markCovered(import.items, changes.appliedTo(rules), store.stopToken());
    rules.policies.clear();
    TW_ASSIGN(import.callsRead, markUnused(import.items, store, import.plan(rules, false)->appliedTo(rules),
                                           import.items.front().policy.callerTags.front()));
    if (import.callsRead == 0)
        import.notes.emplace_back("To see which rules were never used, scan the agent's history first.");
    return import;
}

Result<ChangeSet> PermissionImport::plan(const Rules &rules, bool tidies) const
{
    PolicyFile file;
    file.policies = lowered;
    for (const Item &item : items) {
        if (item.isImported(tidies))
            file.policies.push_back(item.policy);
    }
    return planImport(rules, file, {});
}

std::string PermissionImport::describe() const
{
    Strings counts;
    for (std::size_t remark = 1; remark < EnumNames<Remark>::names.size(); ++remark) {
        if (const auto count = std::ranges::count(items, Remark(remark), &Item::remark); count > 0)
            counts.push_back(grouped(count) + ' ' + std::string(nameOf(Remark(remark))));
    }
    return counted(std::ssize(items), "rule") + (counts.empty() ? "" : ": " + joined(counts, ", ")) + '.';
}

} // namespace tw
