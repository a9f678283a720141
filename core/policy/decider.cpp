#include "core/policy/decider.h"

#include "core/policy/toolkinds.h"

namespace tw {

Decider::Decider(Rules rules)
    : m_rules(std::move(rules))
    , m_engine(m_rules.policies)
{
    for (const StoredAllowlist &stored : m_rules.allowlists) {
        const Allowlist &list = stored.rule;
        CompiledAllowlist &compiled = m_allowlists.emplace_back();
        compiled.tools.insert(list.tools.begin(), list.tools.end());
        compiled.agents.insert(list.agents.begin(), list.agents.end());
        std::ranges::transform(list.callerTags, std::back_inserter(compiled.tagPatterns), normalizedName);
    }
    std::ranges::sort(m_rules.agents, {}, &Agent::id);
    for (std::size_t i = 0; i < m_rules.agents.size(); ++i)
        m_agentsByKeyHash.emplace(m_rules.agents[i].keyHash, i);
}

const Agent *Decider::agentWithKey(std::string_view key) const
{
    const auto found = m_agentsByKeyHash.find(hashOfKey(key));
    return found == m_agentsByKeyHash.end() ? nullptr : &m_rules.agents[found->second];
}

bool Decider::CompiledAllowlist::appliesTo(const Call &call, const Subject &subject) const
{
    return agents.contains(call.caller)
           || std::ranges::any_of(subject.callerTags, [&](const std::string &tag) {
                  const std::string name = normalizedName(tag);
                  return !name.empty() && std::ranges::any_of(tagPatterns, [&](const std::string &pattern) {
                      return matchesWildcard(pattern, name);
                  });
              });
}

bool Decider::CompiledAllowlist::admits(const Call &call) const
{
    if (call.target.empty())
        return tools.contains(call.function);
    // One server must not pass for another by naming its tool "other/tool".
    const bool bareName = call.function.find('/') == std::string::npos;
    return (bareName && tools.contains(call.function)) || tools.contains(call.target + '/' + call.function);
}

std::span<const std::string> Decider::tagsOf(const std::optional<Strings> &stated,
                                             const std::string &agent) const
{
    if (stated)
        return *stated;
    const Agent *known = m_rules.findAgent(agent);
    return known ? known->approvedTags : std::span<const std::string>();
}

/// An MCP tool also has the kind that the settings give it, and its server's tags if that is an agent.
Strings Decider::withConfiguredTags(const Call &mcpCall) const
{
    Strings tags = *mcpCall.targetTags;
    const auto given = std::ranges::find_if(m_rules.settings.toolKinds, [&](const GivenKind &each) {
        return matchesWildcard(each.tools, mcpCall.target + '/' + mcpCall.function);
    });
    if (given != m_rules.settings.toolKinds.end()) {
        std::erase_if(tags, isToolKind);
        tags.push_back(given->kind);
    }
    for (const std::string &tag : tagsOf(std::nullopt, mcpCall.target))
        addOnce(tags, tag);
    return tags;
}

Subject Decider::subjectOf(const Call &call, Strings &storage) const
{
    const bool isMcp = call.targetTags && std::ranges::count(*call.targetTags, "mcp") > 0;
    return {tagsOf(call.callerTags, call.caller),
            isMcp ? storage = withConfiguredTags(call) : tagsOf(call.targetTags, call.target), call.function,
            call.input};
}

Call Decider::withResolvedTags(Call call) const
{
    Strings storage;
    const Subject subject = subjectOf(call, storage);
    if (!subject.callerTags.empty())
        call.callerTags = Strings(subject.callerTags.begin(), subject.callerTags.end());
    if (!subject.targetTags.empty())
        call.targetTags = Strings(subject.targetTags.begin(), subject.targetTags.end());
    return call;
}

std::vector<Finding> Decider::explain(const Call &call) const
{
    Strings storage;
    return m_engine.explain(subjectOf(call, storage));
}

bool Decider::couldAllow(const Call &call) const
{
    const Decision decision = decide(call);
    return decision.action != Action::Deny
           || (decision.failedConstraint
               && findByName(m_rules.policies, *decision.policy)->rule.action != Action::Deny);
}

Decision Decider::decide(const Call &call, std::optional<AllowlistId> alsoHeldTo) const
{
    for (const std::string *id : {&call.caller, &call.target}) {
        if (const Agent *agent = m_rules.findAgent(*id); agent && agent->isBarred())
            return {.action = Action::Deny,
                    .reason = "the agent " + quote(*id) + " is " + std::string(nameOf(agent->standing))};
    }

    Strings storage;
    const Subject subject = subjectOf(call, storage);
    for (std::size_t i = 0; i < m_allowlists.size(); ++i) {
        const StoredAllowlist &list = m_rules.allowlists[i];
        if ((list.id == alsoHeldTo || m_allowlists[i].appliesTo(call, subject))
            && !m_allowlists[i].admits(call)) {
            return {.action = Action::Deny,
                    .allowlist = list.rule.name,
                    .reason = fillDenyMessage(list.rule.denyMessage, call.function),
                    .ruleVersion = list.version};
        }
    }
    if (auto decision = m_engine.decide(subject))
        return std::move(*decision);
    const Action unmatched = m_rules.settings.unmatched;
    return {.action = unmatched,
            .reason = unmatched == Action::Allow ? "no policy matches"
                                                 : "no policy matches, and unmatched calls are denied",
            .byDefault = true};
}

} // namespace tw
