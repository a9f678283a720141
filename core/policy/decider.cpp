#include "core/policy/decider.h"

#include "core/policy/toolkinds.h"

namespace tw {

namespace {

/// The result points into all of the arguments.
Subject subjectOfPart(Subject whole, const Part &part, PathResolver &resolver, Strings &tags)
{
    whole.part = &part;
    whole.resolver = &resolver;
    whole.unmatched = part.role == Part::Role::Own ? whole.unmatched : Action::Allow;
    if (part.kind) {
        tags.assign(whole.targetTags.begin(), whole.targetTags.end());
        // A word stays part of its command, while a redirection is a file operation and nothing else.
        if (part.role != Part::Role::Operand)
            std::erase_if(tags, isToolKind);
        tags.emplace_back(part.kind);
        whole.targetTags = tags;
    }
    return whole;
}

bool isShell(const Subject &subject)
{
    return std::ranges::any_of(subject.targetTags,
                               [](const std::string &tag) { return normalizedName(tag) == kinds::shell; });
}

Decision unmatchedDecision(Action action, const std::string &part)
{
    constexpr std::array<const char *, 3> endings{"", ", and unmatched calls are denied",
                                                  ", and unmatched calls are asked about"};
    const bool namesPart = !part.empty() && action != Action::Allow;
    return {.action = action,
            .reason = "no policy matches" + (namesPart ? ' ' + part : "") + endings.at(std::size_t(action)),
            .byDefault = true};
}

std::shared_ptr<const Rules> sorted(Rules rules)
{
    sortForEvaluation(rules.policies);
    std::ranges::sort(rules.agents, {}, &Agent::id);
    return std::make_shared<const Rules>(std::move(rules));
}

} // namespace

Decider::Decider(Rules rules, const std::string &home)
    : m_rules(sorted(std::move(rules)))
    , m_engine(m_rules->policies, home)
{
    for (const StoredAllowlist &stored : m_rules->allowlists) {
        const Allowlist &list = stored.rule;
        CompiledAllowlist &compiled = m_allowlists.emplace_back();
        compiled.tools.insert(list.tools.begin(), list.tools.end());
        compiled.agents.insert(list.agents.begin(), list.agents.end());
        std::ranges::transform(list.callerTags, std::back_inserter(compiled.tagPatterns), normalizedName);
    }
    for (std::size_t i = 0; i < m_rules->agents.size(); ++i)
        m_agentsByKeyHash.emplace(m_rules->agents[i].keyHash, i);
}

const Agent *Decider::agentWithKey(std::string_view key) const
{
    const auto found = m_agentsByKeyHash.find(hashOfKey(key));
    return found == m_agentsByKeyHash.end() ? nullptr : &m_rules->agents[found->second];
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
    const Agent *known = m_rules->findAgent(agent);
    return known ? known->approvedTags : std::span<const std::string>();
}

/// An MCP tool also has the kind that the settings give it, and its server's tags if that is an agent.
Strings Decider::withConfiguredTags(const Call &mcpCall) const
{
    Strings tags = *mcpCall.targetTags;
    const auto given = std::ranges::find_if(m_rules->settings.toolKinds, [&](const GivenKind &each) {
        return matchesWildcard(each.tools, mcpCall.target + '/' + mcpCall.function);
    });
    if (given != m_rules->settings.toolKinds.end()) {
        std::erase_if(tags, isToolKind);
        tags.push_back(given->kind);
    }
    for (const std::string &tag : tagsOf(std::nullopt, mcpCall.target))
        addOnce(tags, tag);
    return tags;
}

Subject Decider::subjectOf(const Call &call, Timestamp time, Strings &storage) const
{
    const bool isMcp = call.targetTags && std::ranges::count(*call.targetTags, "mcp") > 0;
    return {.callerTags = tagsOf(call.callerTags, call.caller),
            .targetTags = isMcp ? storage = withConfiguredTags(call) : tagsOf(call.targetTags, call.target),
            .function = call.function,
            .input = call.input,
            .time = time,
            .unmatched = m_rules->settings.unmatched};
}

Call Decider::withResolvedTags(Call call) const
{
    Strings storage;
    const Subject subject = subjectOf(call, {}, storage);
    if (!subject.callerTags.empty())
        call.callerTags = Strings(subject.callerTags.begin(), subject.callerTags.end());
    if (!subject.targetTags.empty())
        call.targetTags = Strings(subject.targetTags.begin(), subject.targetTags.end());
    return call;
}

std::optional<Decision> Decider::refusalOf(const Call &call, const Subject &subject,
                                           std::optional<AllowlistId> alsoHeldTo) const
{
    for (const std::string *id : {&call.caller, &call.target}) {
        if (const Agent *agent = m_rules->findAgent(*id); agent && agent->isBarred())
            return Decision{.action = Action::Deny,
                            .reason =
                                "the agent " + quote(*id) + " is " + std::string(nameOf(agent->standing))};
    }
    for (std::size_t i = 0; i < m_allowlists.size(); ++i) {
        const StoredAllowlist &list = m_rules->allowlists[i];
        if ((list.id == alsoHeldTo || m_allowlists[i].appliesTo(call, subject))
            && !m_allowlists[i].admits(call)) {
            return Decision{.action = Action::Deny,
                            .allowlist = list.rule.name,
                            .reason = fillDenyMessage(list.rule.denyMessage, call.function),
                            .ruleVersion = list.version};
        }
    }
    return std::nullopt;
}

bool Decider::couldAllow(const Call &call, const Facts &facts) const
{
    Strings storage;
    const Subject subject = subjectOf(call, facts.time, storage);
    return !refusalOf(call, subject, std::nullopt) && m_engine.couldAllow(subject);
}

std::vector<PartDecision> Decider::decideParts(const Call &call, const Facts &facts, const Subject &whole,
                                               PartsWanted wanted) const
{
    PathResolver resolver(facts.files);
    return decideEach(partsOf(call, isShell(whole), wanted, resolver), whole, resolver);
}

std::vector<PartDecision> Decider::decideEach(std::vector<Part> parts, const Subject &whole,
                                              PathResolver &resolver) const
{
    std::vector<PartDecision> decided;
    decided.reserve(parts.size());
    Strings tags;
    for (Part &part : parts) {
        const Subject subject = subjectOfPart(whole, part, resolver, tags);
        // What a wrapper runs is part of the command around it, so a policy that decides that one first
        // stands.
        const bool isWrapped = part.role == Part::Role::Inner && !part.kind;
        std::optional<Decision> decision =
            m_engine.decide(subject, isWrapped ? decided.at(part.owner).decision.rank : Decision::noRank);
        const bool isOwn = part.role == Part::Role::Own;
        Decision answer;
        if (decision && (isOwn || decision->action != Action::Allow))
            answer = std::move(*decision);
        else if (isOwn)
            answer = unmatchedDecision(whole.unmatched, parts.size() > 1 ? part.describe() : "");
        decided.push_back({std::move(part), std::move(answer)});
    }
    return decided;
}

std::vector<PartDecision> Decider::decideParts(const Call &call, const Facts &facts) const
{
    Strings storage;
    return decideParts(call, facts, subjectOf(call, facts.time, storage),
                       {.paths = true, .operands = m_engine.partsWanted().operands});
}

std::vector<Finding> Decider::explain(const Call &call, const Facts &facts, const Part &part) const
{
    Strings storage;
    Strings tags;
    PathResolver resolver(facts.files);
    return m_engine.explain(subjectOfPart(subjectOf(call, facts.time, storage), part, resolver, tags));
}

Decision Decider::decide(const Call &call, const Facts &facts, std::optional<AllowlistId> alsoHeldTo) const
{
    Strings storage;
    const Subject subject = subjectOf(call, facts.time, storage);
    if (std::optional<Decision> refusal = refusalOf(call, subject, alsoHeldTo))
        return std::move(*refusal);
    if (m_rules->policies.empty())
        return unmatchedDecision(subject.unmatched, {});
    std::vector<PartDecision> parts = decideParts(call, facts, subject, m_engine.partsWanted());
    return std::move(parts[decidingPart(parts)].decision);
}

std::pair<Action, Action> Decider::decideWith(const Decider &other, const Call &call,
                                              const Facts &facts) const
{
    PathResolver resolver(facts.files);
    std::vector<Part> parts;
    std::pair<bool, PartsWanted> takenApartAs;
    const auto answerOf = [&](const Decider &decider, bool isLast) {
        Strings storage;
        const Subject subject = decider.subjectOf(call, facts.time, storage);
        if (decider.refusalOf(call, subject, std::nullopt))
            return Action::Deny;
        const std::pair needs(isShell(subject), decider.m_engine.partsWanted());
        if (std::exchange(takenApartAs, needs) != needs || parts.empty())
            parts = partsOf(call, needs.first, needs.second, resolver = PathResolver(facts.files));
        const std::vector<PartDecision> decided =
            decider.decideEach(isLast ? std::exchange(parts, {}) : std::vector(parts), subject, resolver);
        return decided[decidingPart(decided)].decision.action;
    };
    const Action ours = answerOf(*this, false);
    return {ours, answerOf(other, true)};
}

std::vector<Engine::Rank> Decider::policiesFor(const Call &call, const Facts &facts) const
{
    Strings storage;
    return m_engine.policiesFor(subjectOf(call, facts.time, storage));
}

std::size_t decidingPart(const std::vector<PartDecision> &parts)
{
    // A restriction is best told by the policy behind it. An allow is a policy's only if every part's is.
    const auto weight = [](const PartDecision &each) {
        const bool allows = each.decision.action == Action::Allow;
        return each.isSilent()
                   ? -1
                   : 2 * strictnessOf(each.decision.action) + (allows == each.decision.byDefault ? 1 : 0);
    };
    return std::ranges::max_element(parts, {}, weight) - parts.begin();
}

} // namespace tw
