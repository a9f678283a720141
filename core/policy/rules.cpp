#include "core/policy/rules.h"

namespace tw {

bool Rules::enforcesAnything() const
{
    const bool restricts =
        settings.unmatched != Action::Allow || std::ranges::any_of(agents, &Agent::isBarred)
        || std::ranges::any_of(policies, [](const auto &policy) { return policy.rule.canDeny(); })
        || std::ranges::any_of(allowlists, [](const auto &list) { return list.rule.isAssigned(); });
    return (settings.mode == Mode::Enforce && restricts) || (baseline && baseline->rules.enforcesAnything());
}

Settings Rules::settingsInForce() const
{
    Settings inForce = settings;
    if (!baseline)
        return inForce;
    const Settings &team = baseline->rules.settings;
    inForce.redact |= team.redact;
    for (const std::string &pattern : team.redactPatterns)
        addOnce(inForce.redactPatterns, pattern);
    inForce.skipPrompts &= team.skipPrompts;
    inForce.recordPrompts =
        team.recordPrompts && (settings.recordPrompts || baseline->sharing == Sharing::Everything);
    return inForce;
}

} // namespace tw
