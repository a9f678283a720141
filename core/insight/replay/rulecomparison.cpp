#include "core/insight/replay/rulecomparison.h"

#include "core/insight/recordedcall.h"
#include "core/platform/clock.h"
#include "core/store/trail/callsbefore.h"

#include <map>

namespace tw {
namespace {

/// Rules that only observed stopped nothing, so the start of enforcement is compared with having none.
Rules rulesToCompareWith(const Rules &before, const Rules &after)
{
    return before.settings.mode == Mode::Observe && after.settings.mode == Mode::Enforce ? Rules() : before;
}

/// The policies that only one of the two has in that form.
Rules differingPolicies(const Rules &before, Rules after)
{
    std::map<PolicyId, const StoredPolicy *> unpaired;
    for (const StoredPolicy &stored : before.policies)
        unpaired.emplace(stored.id, &stored);
    std::erase_if(after.policies, [&](const StoredPolicy &stored) {
        const auto twin = unpaired.find(stored.id);
        return twin != unpaired.end() && twin->second->rule == stored.rule && unpaired.erase(stored.id) > 0;
    });
    for (const auto &[id, stored] : unpaired)
        after.policies.push_back(*stored);
    after.allowlists.clear();
    after.baseline.reset();
    return after;
}

} // namespace

RuleComparison::RuleComparison(const Rules &before, const Rules &after,
                               std::vector<AgentTagsChange> agentTags, const std::string &home)
    : m_before{deciderForHistory(rulesToCompareWith(before, after), home)}
    , m_after{deciderForHistory(after, home)}
    , m_differing(deciderForHistory(differingPolicies(m_before.decider.rules(), after), home))
    , m_agentTags(std::move(agentTags))
{
}

std::optional<Call> RuleComparison::withChangedTags(const Call &call) const
{
    std::optional<Call> changed;
    for (const AgentTagsChange &change : m_agentTags) {
        for (const auto &[name, member] :
             {std::pair(&call.caller, &Call::callerTags), std::pair(&call.target, &Call::targetTags)}) {
            if (*name != change.agent || !(call.*member))
                continue;
            Strings &tags = *((changed ? *changed : changed.emplace(call)).*member);
            const auto isWithdrawn = [&](const std::string &tag) {
                return std::ranges::count(change.before, tag) > std::ranges::count(change.after, tag);
            };
            if (std::erase_if(tags, isWithdrawn) > 0)
                tags.insert(tags.end(), change.after.begin(), change.after.end());
        }
    }
    return changed;
}

RuleComparison::Prepared::Prepared(const RuleComparison &comparison, const Entry &entry, const Facts &facts)
    : row(entry)
    , call(callOf(entry))
    , retagged(comparison.withChangedTags(call))
    , note(entry.countedAs ? CountNote::in(entry) : CountNote())
    , before(comparison.m_before.decider.prepare(call, facts))
    , after(retagged ? comparison.m_after.decider.prepare(*retagged, facts)
                     : comparison.m_after.decider.prepareLike(before, facts))
{
}

Decision RuleComparison::Side::decide(PreparedCall &prepared, const Entry &row, CountNote note)
{
    if (decider.counters().empty())
        return decider.decide(prepared, nullptr);
    note.applyTo(decider.counters(), prepared.marks);
    memory.advanceTo(row.time);
    Decision decision = decider.decide(prepared, &memory);
    // What a person would have answered is known only if they were asked.
    const bool wasAsked = decision.action == Action::Ask && row.decision == Action::Ask;
    if (!wasAsked)
        note.letThroughAt.reset();
    remember(memory, row, note, prepared.marks,
             wasAsked                           ? wasLetThrough(row, note)
             : decision.action == Action::Allow ? Truth::Yes
                                                : Truth::No);
    return decision;
}

std::optional<Shift> RuleComparison::shiftOf(Prepared &prepared)
{
    const Entry &row = prepared.row;
    const Call &call = prepared.call;
    if (row.kind == Kind::Admin) {
        for (Side *side : {&m_before, &m_after})
            side->memory.clear(sessionKeyOf(row), row.time);
        return std::nullopt;
    }
    const Action before = m_before.decide(prepared.before, row, prepared.note).action;
    const Decision after = m_after.decide(prepared.after, row, prepared.note);
    const FileSystem &disk = prepared.before.resolver.files();
    const bool differs = before != after.action;
    const auto doubtsEarlierCalls = [&] {
        return differs && after.restsOnDoubt
               && m_after.decider.authorOf(after).rules().policies[after.rank].rule.looksBack();
    };
    if (hasHiddenValues(row) && (differs || isTouched(call, disk))
        && (doubtsEarlierCalls() || restsOnHiddenValue(m_before.decider, call, disk)
            || restsOnHiddenValue(m_after.decider, call, disk)))
        return Shift::Undecidable;
    return differs ? std::optional(Shift(after.action)) : std::nullopt;
}

/// Whatever its hidden values were, a call that no changed rule looks at fares as it did.
bool RuleComparison::isTouched(const Call &call, const FileSystem &disk) const
{
    const Facts facts{now(), disk};
    const Decider &before = m_before.decider;
    const Decider &after = m_after.decider;
    return before.rules().settings.unmatched != after.rules().settings.unmatched
           || before.decide(call, facts).precedesPolicies() != after.decide(call, facts).precedesPolicies()
           || restsOnHiddenValue(m_differing, call, disk)
           || std::ranges::any_of(m_differing.decideParts(call, facts),
                                  [](const PartDecision &each) { return each.decision.matched(); });
}

} // namespace tw
