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

CallToRead callToRead(const Call &call, const Subject &subject)
{
    return {call.function, call.input, call.cwd, useOf(subject.targetTags)};
}

/// A restriction is best told by a policy that is sure of it. An allow is a policy's only if every part's is.
int weightOf(const Decision &decision)
{
    const bool allows = decision.action == Action::Allow;
    return 4 * strictnessOf(decision.action) + (allows == decision.byDefault ? 2 : 0)
           + (decision.restsOnDoubt && !allows ? 0 : 1);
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
    , m_baseline(m_rules->baseline ? std::make_unique<const Decider>(m_rules->baseline->rules,
                                                                     m_rules->baseline->home.value_or(home))
                                   : nullptr)
    , m_engine(m_rules->policies, home)
    , m_counters(m_rules->policies, home,
                 m_baseline ? m_baseline->engine().policies() : std::span<const StoredPolicy>())
    , m_partsWanted(m_engine.partsWanted() | m_counters.partsWanted())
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

bool Decider::couldProceed(const Call &call, const Facts &facts) const
{
    return (m_rules->settings.mode == Mode::Observe || couldAllow(call, facts))
           && (!m_baseline || m_baseline->couldProceed(call, facts));
}

PathResolver Decider::resolverFor(const Call &call, const Facts &facts) const
{
    return PathResolver(facts.files, call.cwd, m_rules->storeFolder);
}

std::vector<Part> Decider::takeApart(const CallToRead &call, PartsWanted wanted, PathResolver &resolver,
                                     Effects *effects) const
{
    Reading reading = wanted.effects || effects ? readCall(call, *m_rules->knowledge, resolver) : Reading();
    if (effects)
        *effects = reading.effects();
    std::vector<Part> parts;
    if (wanted.effects && !wanted.commands && m_rules->settings.unmatched == Action::Allow) {
        parts.push_back(wholeWithEffects(std::move(reading)));
        return parts;
    }
    parts = partsOf(call, wanted, resolver);
    if (wanted.effects)
        attachEffects(parts, std::move(reading));
    for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i].index = i;
    return parts;
}

PreparedCall Decider::prepare(const Call &call, const Facts &facts, PartsWanted wanted, Effects *effects,
                              const PreparedCall *other) const
{
    Strings storage;
    const Subject subject = subjectOf(call, facts.time, storage);
    const CallToRead toRead = callToRead(call, subject);
    PreparedCall prepared{
        call, facts.time, resolverFor(call, facts), {toRead.use, wanted, subject.unmatched}};
    prepared.parts = other && other->form == prepared.form && !other->parts.empty()
                         ? other->parts
                         : takeApart(toRead, wanted, prepared.resolver, effects);
    prepared.marks = facts.marks
                         ? *facts.marks
                         : m_counters.marksOf(call, subject.targetTags, prepared.parts, prepared.resolver);
    return prepared;
}

PreparedCall Decider::prepare(const Call &call, const Facts &facts, Effects *effects) const
{
    const bool needsParts = !m_rules->policies.empty() || !m_counters.empty();
    if (effects && !needsParts)
        *effects = effectsOf(call, facts);
    PreparedCall prepared = needsParts ? prepare(call, facts, m_partsWanted, effects)
                                       : PreparedCall{call, facts.time, resolverFor(call, facts)};
    prepareBaseline(prepared, facts);
    return prepared;
}

PreparedCall Decider::prepareLike(const PreparedCall &other, const Facts &facts) const
{
    PreparedCall prepared = prepare(other.call, facts, m_partsWanted, nullptr, &other);
    prepareBaseline(prepared, facts);
    return prepared;
}

PartsWanted Decider::everyPart() const
{
    return m_partsWanted | PartsWanted{.paths = true, .commands = true};
}

EarlierCalls Decider::earlierCallsOf(PreparedCall &prepared, CallMemory *memory) const
{
    std::vector<std::vector<PartHit>> hits(prepared.marks.size());
    for (std::size_t i = 0; i < hits.size(); ++i) {
        if (prepared.marks[i].counts != Truth::No)
            hits[i] = Counters::hitsOf(m_counters.all()[i], prepared.call, prepared.parts, prepared.resolver);
    }
    return {m_counters, prepared.marks, memory, std::move(hits)};
}

PartDecision Decider::decideOwn(Part part, const Subject &subject, bool isOnlyPart) const
{
    std::optional<Decision> strictest;
    std::optional<std::size_t> effect;
    // The round after the last effect is for what the part may do besides.
    const std::size_t rounds = part.effects.size() + (part.hasOnlyEffects ? 0 : 1);
    for (std::size_t i = 0; i < rounds; ++i) {
        Subject round = subject;
        round.part = &part;
        round.effect = i < part.effects.size() ? &part.effects[i] : nullptr;
        std::optional<Decision> decision = m_engine.decide(round);
        if (!decision) {
            const bool namesPart = subject.unmatched != Action::Allow && (round.effect || !isOnlyPart);
            decision = unmatchedDecision(subject.unmatched,
                                         !namesPart ? "" : (round.effect ? *round.effect : part).describe());
        }
        if (!strictest || weightOf(*decision) > weightOf(*strictest)) {
            strictest = std::move(decision);
            effect = round.effect ? std::optional(i) : std::nullopt;
        }
    }
    return {std::move(part), std::move(*strictest), effect};
}

std::vector<PartDecision> Decider::decideEach(PreparedCall &prepared, Subject whole, CallMemory *memory) const
{
    const EarlierCalls earlier = earlierCallsOf(prepared, memory);
    whole.earlier = &earlier;
    std::vector<Part> parts = std::move(prepared.parts);
    std::vector<PartDecision> decided;
    decided.reserve(parts.size());
    Strings tags;
    for (Part &part : parts) {
        const Subject subject = subjectOfPart(whole, part, prepared.resolver, tags);
        if (part.role == Part::Role::Own) {
            decided.push_back(decideOwn(std::move(part), subject, parts.size() == 1));
            continue;
        }
        // What a wrapper runs is part of the command around it, so a policy that decides that one first
        // stands.
        const bool isWrapped = part.role == Part::Role::Inner && !part.kind;
        std::optional<Decision> decision =
            m_engine.decide(subject, isWrapped ? decided.at(part.owner).decision.rank : Decision::noRank);
        const bool restricts = decision && decision->action != Action::Allow;
        decided.push_back({std::move(part), restricts ? std::move(*decision) : Decision()});
    }
    return decided;
}

std::vector<PartDecision> Decider::decideParts(const Call &call, const Facts &facts) const
{
    Strings storage;
    PreparedCall prepared = prepare(call, facts, everyPart(), nullptr);
    return decideEach(prepared, subjectOf(call, facts.time, storage), facts.memory);
}

std::vector<Judgement> Decider::explain(const Call &call, const Facts &facts, const Part &part,
                                        const Part *effect) const
{
    Strings storage;
    Strings tags;
    PathResolver resolver = resolverFor(call, facts);
    Subject subject = subjectOfPart(subjectOf(call, facts.time, storage), part, resolver, tags);
    subject.effect = effect;
    if (!facts.memory || m_counters.empty())
        return m_engine.explain(subject);
    // The parts before this one count as earlier calls.
    PreparedCall prepared = prepare(call, facts, everyPart(), nullptr);
    const EarlierCalls earlier = earlierCallsOf(prepared, facts.memory);
    subject.part = part.index < prepared.parts.size() ? &prepared.parts[part.index] : &part;
    subject.earlier = &earlier;
    return m_engine.explain(subject);
}

Effects Decider::effectsOf(const Call &call, const Facts &facts) const
{
    Strings storage;
    PathResolver resolver = resolverFor(call, facts);
    return readCall(callToRead(call, subjectOf(call, facts.time, storage)), *m_rules->knowledge, resolver)
        .effects();
}

Decision Decider::decide(const Call &call, const Facts &facts, std::optional<AllowlistId> alsoHeldTo) const
{
    PreparedCall prepared = prepare(call, facts);
    return decide(prepared, facts.memory, alsoHeldTo);
}

Decision Decider::decide(PreparedCall &prepared, CallMemory *memory,
                         std::optional<AllowlistId> alsoHeldTo) const
{
    Decision local = decideLocally(prepared, memory, alsoHeldTo);
    return m_baseline ? stricterOf(std::move(local), decideByBaseline(prepared, memory)) : local;
}

Decision Decider::decideLocally(PreparedCall &prepared, CallMemory *memory,
                                std::optional<AllowlistId> alsoHeldTo) const
{
    Strings storage;
    const Subject subject = subjectOf(prepared.call, prepared.time, storage);
    if (std::optional<Decision> refusal = refusalOf(prepared.call, subject, alsoHeldTo))
        return std::move(*refusal);
    if (m_rules->policies.empty())
        return unmatchedDecision(subject.unmatched, {});
    std::vector<PartDecision> parts = decideEach(prepared, subject, memory);
    auto &[part, decision, effect] = parts[decidingPart(parts)];
    // Where nothing of a command can be seen, a policy about some file has no more to do with it than any.
    const bool asksOfHiddenPath =
        decision.restsOnDoubt && decision.action == Action::Ask && part.hidesWords && part.commands
        && std::ranges::count(m_rules->policies[decision.rank].rule.when, "@path", &Condition::argument) > 0;
    if (asksOfHiddenPath || (decision.restsOnDoubt && effect && part.effects[*effect].hidesWords))
        decision.policy.reset();
    return std::move(decision);
}

std::vector<Engine::Rank> Decider::policiesFor(const Call &call, const Facts &facts) const
{
    Strings storage;
    return m_engine.policiesFor(subjectOf(call, facts.time, storage));
}

std::size_t decidingPart(const std::vector<PartDecision> &parts)
{
    const auto weight = [](const PartDecision &each) {
        return each.isSilent() ? -1 : weightOf(each.decision);
    };
    return std::ranges::max_element(parts, {}, weight) - parts.begin();
}

} // namespace tw
