#include "core/rules/agentfield.h"

#include "core/json/write.h"

#include <cmath>

namespace tw {
namespace {

bool hasInnerWildcard(std::string_view pattern)
{
    pattern = trimmed(pattern);
    const auto stars = std::ranges::count(pattern, '*');
    return stars > 1 || (stars == 1 && !pattern.starts_with('*') && !pattern.ends_with('*'));
}

/// Empty if AgentField reads the policy as it is read here.
std::string describeMisreading(const Policy &policy)
{
    if (!policy.enabled)
        return "it is switched off, and there it would be on";
    if (policy.looksBack())
        return std::string("AgentField does not remember earlier calls, and would drop its ")
               + (policy.after ? "after" : "unless_after");
    if (policy.action == Action::Ask)
        return "AgentField cannot ask";
    if (!policy.when.empty() || policy.expiresAt)
        return policy.expiresAt ? "there it would never expire" : "AgentField would drop its conditions";
    for (const Strings *list :
         {&policy.callerTags, &policy.targetTags, &policy.allowFunctions, &policy.denyFunctions}) {
        if (const auto found = std::ranges::find_if(*list, hasInnerWildcard); found != list->end())
            return "AgentField takes a * only at one end, unlike in " + quote(*found);
    }
    for (const Constraint &constraint : policy.constraints) {
        const json::Value &value = constraint.value;
        if (value.number() && std::fabs(value.number()->toDouble()) >= 0x1p53)
            return "AgentField would round the numbers in " + constraint.describe();
        if (value.isNull() || value.isArray() || value.isObject())
            return "AgentField would compare other text in " + constraint.describe();
    }
    return {};
}

} // namespace

Result<> checkFitForAgentField(const std::vector<StoredPolicy> &policies)
{
    Strings misread;
    for (const StoredPolicy &stored : policies) {
        if (const std::string cause = describeMisreading(stored.rule); !cause.empty())
            misread.push_back(quote(stored.rule.name) + " (" + cause + ')');
    }
    return misread.empty() ? Result<>() : invalid("AgentField would misread " + joined(misread, ", "));
}

json::Object toAgentFieldJson(const Policy &policy)
{
    json::Object object = toJson(policy);
    std::erase_if(object, [](const json::Member &member) { return member.key == "enabled"; });
    return object;
}

Result<std::string> exportForAgentField(const Rules &rules)
{
    TW_TRY(checkFitForAgentField(rules.policies));
    json::Array items;
    for (const StoredPolicy &stored : rules.policies)
        items.emplace_back(toAgentFieldJson(stored.rule));
    return json::writeIndented(json::Object{{"policies", items}, {"total", std::int64_t(items.size())}})
           + '\n';
}

std::string describeLeftBehind(const Rules &rules)
{
    Strings parts;
    if (std::ranges::any_of(rules.allowlists, [](const auto &list) { return list.rule.isAssigned(); }))
        parts.emplace_back("the allowlists");
    if (rules.settings.unmatched != Action::Allow)
        parts.emplace_back("the answer for unmatched calls");
    return parts.empty() ? "" : "only policies are taken along, not " + joined(parts, " or ");
}

} // namespace tw
