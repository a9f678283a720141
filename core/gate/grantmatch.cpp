#include "core/gate/grantmatch.h"

#include "core/rules/localfacts.h"

namespace tw {

Strings askingPolicies(const Decider &decider, const Call &call, const Facts &facts,
                       const OptionalText &decidedBy)
{
    Strings names = decider.baseline() && decider.baseline()->rules().enforcesAnything()
                        ? askingPolicies(*decider.baseline(), decider.withResolvedTags(call),
                                         {facts.time, facts.files, facts.memory}, decidedBy)
                        : Strings();
    for (const PartDecision &part : decider.decideParts(call, facts)) {
        if (part.decision.action == Action::Ask && !part.isSilent())
            addOnce(names, part.decision.policy.value_or(""));
    }
    addOnce(names, decidedBy.value_or(""));
    return names;
}

std::optional<Grant> grantAllowing(const Decider &decider, const Call &call, const Facts &facts,
                                   const std::vector<Grant> &grants)
{
    if (grants.empty())
        return std::nullopt;
    // The call is decided again with the grants on top, so that what else it does still needs an answer.
    if (const Decider *team = decider.baseline(); team && team->rules().enforcesAnything()) {
        const Facts own{facts.time, facts.files, facts.memory};
        for (const Call &each : {call, decider.withResolvedTags(call)}) {
            if (team->decide(each, own).action != Action::Allow && !grantAllowing(*team, each, own, grants))
                return std::nullopt;
        }
    }
    Rules rules = decider.rules();
    for (std::size_t i = 0; i < grants.size(); ++i) {
        Policy policy = *grants[i].likeCalls;
        policy.priority = std::numeric_limits<std::int64_t>::max();
        rules.policies.push_back({PolicyId(std::int64_t(i) - std::ssize(grants)), std::move(policy)});
    }
    const Decider granting = deciderFor(std::move(rules));
    const std::vector<PartDecision> parts = granting.decideParts(call, facts);
    const auto granted =
        std::ranges::min(parts, {}, [](const PartDecision &each) { return each.decision.rank; });
    if (parts[decidingPart(parts)].decision.action != Action::Allow || granted.decision.rank >= grants.size())
        return std::nullopt;
    return grants[granted.decision.rank];
}

} // namespace tw
