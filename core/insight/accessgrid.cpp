#include "core/insight/accessgrid.h"

#include "core/agents/knownagent.h"
#include "core/insight/recordedcall.h"
#include "core/platform/clock.h"
#include "core/policy/toolkinds.h"

#include <map>

namespace tw {
namespace {

using Party = AccessGrid::Party;

bool hasAnyOf(const Party &party, const Strings &patterns)
{
    return std::ranges::any_of(patterns, [&](const std::string &pattern) {
        return std::ranges::any_of(party.tags, [&](const std::string &tag) {
            return matchesWildcard(normalizedName(pattern), normalizedName(tag));
        });
    });
}

/// For each policy, whether that side of it is for the party.
std::vector<bool> policiesNaming(const Party &party, const Rules &rules, Strings Policy::*side)
{
    std::vector<bool> fits;
    for (const StoredPolicy &stored : rules.policies) {
        const Policy &policy = stored.rule;
        fits.push_back(policy.enabled && !policy.hasExpired(now())
                       && ((policy.*side).empty() || hasAnyOf(party, policy.*side)));
    }
    return fits;
}

AccessGrid::Cell cellOf(const Rules &rules, const std::vector<bool> &forCaller,
                        const std::vector<bool> &forTarget)
{
    AccessGrid::Cell cell{rules.settings.unmatched};
    std::vector<const StoredPolicy *> partial;
    for (std::size_t i = 0; i < rules.policies.size() && !cell.policy; ++i) {
        if (!forCaller[i] || !forTarget[i])
            continue;
        const Policy &policy = rules.policies[i].rule;
        partial.push_back(&rules.policies[i]);
        const bool deniesAll = std::ranges::count(policy.denyFunctions, "*", normalizedName) > 0;
        const bool coversAll = policy.allowFunctions.empty()
                               || std::ranges::count(policy.allowFunctions, "*", normalizedName) > 0;
        if (policy.when.empty() && !policy.looksBack() && (deniesAll || coversAll))
            cell = {deniesAll ? Action::Deny : policy.action, rules.policies[i].id};
    }
    for (const StoredPolicy *stored : partial) {
        const Policy &policy = stored->rule;
        const bool alsoDenies = !policy.denyFunctions.empty() || !policy.constraints.empty();
        if ((policy.action != cell.action && stored->id != cell.policy)
            || (alsoDenies && cell.action != Action::Deny))
            cell.exceptions.push_back(stored->id);
    }
    return cell;
}

void findParties(AccessGrid &grid, const Rules &rules, const Traffic &traffic)
{
    const Decider decider = deciderForHistory(rules);
    std::map<std::string, Party> callers;
    std::map<std::string, Party> targets;
    for (const CallShape &shape : traffic) {
        const Call call = decider.withResolvedTags(shape.call);
        if (!call.caller.empty())
            callers[call.caller] = {call.caller, call.callerTags.value_or(Strings())};
        if (!call.target.empty())
            std::erase_if((targets[call.target] = {call.target, call.targetTags.value_or(Strings())}).tags,
                          isToolKind);
    }
    for (const Agent &agent : rules.agents) {
        const Party party = callers[agent.id] = {agent.id, agent.approvedTags, agent.isBarred()};
        if (findKnownAgent(agent.id))
            continue;
        Party &target = targets[agent.id];
        target = {agent.id, std::ranges::count(target.tags, "mcp") > 0 ? target.tags : party.tags,
                  party.isBarred};
    }
    for (const char *kind : {kinds::shell, kinds::fileRead, kinds::fileWrite, kinds::web, kinds::other})
        grid.targets.push_back({kind, {kind}});
    for (const auto &[name, party] : targets)
        grid.targets.push_back(party);
    for (const auto &[name, party] : callers)
        grid.callers.push_back(party);
}

} // namespace

AccessGrid AccessGrid::of(const Rules &rules, const Traffic &traffic)
{
    AccessGrid grid;
    findParties(grid, rules, traffic);
    std::vector<std::vector<bool>> forTargets;
    forTargets.reserve(grid.targets.size());
    for (const Party &target : grid.targets)
        forTargets.push_back(policiesNaming(target, rules, &Policy::targetTags));
    for (const Party &caller : grid.callers) {
        const std::vector<bool> forCaller = policiesNaming(caller, rules, &Policy::callerTags);
        std::vector<Cell> &row = grid.cells.emplace_back();
        for (std::size_t i = 0; i < grid.targets.size(); ++i)
            row.push_back(caller.isBarred || grid.targets[i].isBarred
                              ? Cell{Action::Deny}
                              : cellOf(rules, forCaller, forTargets[i]));
        Strings &lists = grid.allowlists.emplace_back();
        for (const StoredAllowlist &list : rules.allowlists) {
            if (std::ranges::count(list.rule.agents, caller.name) > 0
                || hasAnyOf(caller, list.rule.callerTags))
                lists.push_back(list.rule.name);
        }
    }
    return grid;
}

} // namespace tw
