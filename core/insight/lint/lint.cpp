#include "core/insight/lint/lint.h"

#include "core/insight/lint/lintchecks.h"
#include "core/insight/recordedcall.h"
#include "core/platform/clock.h"
#include "core/policy/conditions/derivedargument.h"

#include <set>

namespace tw {
namespace {

Strings normalizedNames(const Strings &names)
{
    Strings normalized;
    std::ranges::transform(names, std::back_inserter(normalized), normalizedName);
    return normalized;
}

std::optional<Strings> patternsLetThroughBy(const Condition &condition)
{
    const bool isGlob = condition.operation == Operator::Glob;
    if (!isGlob && condition.operation != Operator::Equal && condition.operation != Operator::In)
        return std::nullopt;
    Strings patterns;
    for (const json::Value &value : condition.values()) {
        if (!value.isString() || (!isGlob && value.text().find('*') != std::string_view::npos))
            return std::nullopt;
        patterns.emplace_back(value.text());
        if (isGlob && condition.argument == commandArgument.name && value.text().ends_with(" *"))
            patterns.emplace_back(value.text().substr(0, value.text().size() - 2));
    }
    return patterns;
}

lint::TagSets tagSetsOf(const Decider &decider, const Traffic &traffic)
{
    std::set<Strings> callers;
    for (const Agent &agent : decider.rules().agents)
        callers.insert(normalizedNames(agent.approvedTags));
    std::set<Strings> targets = callers;
    for (const CallShape &shape : traffic) {
        const Call &seen = shape.call;
        const Call call = decider.withResolvedTags(
            {seen.function, {}, seen.caller, seen.callerTags, seen.target, seen.targetTags});
        callers.insert(normalizedNames(call.callerTags.value_or(Strings())));
        targets.insert(normalizedNames(call.targetTags.value_or(Strings())));
    }
    return {{callers.begin(), callers.end()}, {targets.begin(), targets.end()}};
}

} // namespace

lint::Scope::Scope(const Policy &rule)
    : policy(&rule)
    , callers(normalizedNames(rule.callerTags))
    , targets(normalizedNames(rule.targetTags))
    , functions(normalizedNames(rule.allowFunctions))
{
    if (functions.empty())
        functions.emplace_back("*");
    std::ranges::transform(rule.denyFunctions, std::back_inserter(functions), normalizedName);
    std::ranges::transform(rule.when, std::back_inserter(patterns), patternsLetThroughBy);
}

json::Object toJson(const Flaw &flaw)
{
    return {{"policy", flaw.policy},
            {"kind", nameOf(flaw.type)},
            {"message", flaw.message},
            {"others", flaw.others},
            {"call", flaw.call ? json::Value(toJson(*flaw.call)) : json::Value()}};
}

std::string takeAwaitedTags(std::vector<Flaw> &flaws)
{
    std::set<std::string> tags;
    std::set<std::string> policies;
    std::erase_if(flaws, [&](const Flaw &flaw) {
        if (!flaw.awaitedTag.empty()) {
            tags.insert(flaw.awaitedTag);
            policies.insert(flaw.policy);
        }
        return !flaw.awaitedTag.empty();
    });
    return tags.empty()
               ? ""
               : counted(std::ssize(policies), "policy names", "policies name")
                     + " tags that no agent and no recorded call has: " + shortened(joined(tags, ", "), 300);
}

std::vector<Flaw> lintPolicies(const Rules &rules, const Traffic &traffic, const LintProgress &progress)
{
    const Decider decider = deciderForHistory(rules);
    std::vector<Flaw> flaws;
    std::vector<lint::Scope> scopes;
    std::unordered_map<std::string_view, std::size_t> ranks;
    for (const StoredPolicy &stored : decider.engine().policies()) {
        const Policy &policy = stored.rule;
        ranks.emplace(policy.name, ranks.size());
        if (policy.enabled && policy.hasExpired(now()))
            flaws.push_back({FlawType::Expired, policy.name,
                             "it expired on " + formatClockTime(*policy.expiresAt, Zone::Local)});
        else if (policy.enabled)
            scopes.emplace_back(policy);
    }

    const lint::TagSets held = tagSetsOf(decider, traffic);
    std::int64_t done = 0;
    const lint::Step step = [&] { return !progress || progress(done++, 3 * std::ssize(scopes)); };
    for (const std::vector<Flaw> &found :
         {lint::findUnreachable(scopes, step), lint::findTies(scopes, held, step),
          lint::findUnknownArguments(decider, traffic), lint::findUnknownTags(scopes, held, step)})
        flaws.insert(flaws.end(), found.begin(), found.end());
    std::ranges::stable_sort(flaws, {}, [&](const Flaw &flaw) { return ranks.at(flaw.policy); });
    return flaws;
}

} // namespace tw
