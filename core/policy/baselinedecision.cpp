#include "core/policy/decider.h"

// The part of the Decider for a team's baseline. That decides on its own, with its own tags, kinds of tools
// and knowledge of programs, so that nothing in the local rules can change its answer for the milder.

namespace tw {
namespace {

std::size_t placeOfTwin(const Counters &counters, const Counter &counter)
{
    return std::size_t(std::ranges::find(counters.all(), counter.key, &Counter::key)
                       - counters.all().begin());
}

} // namespace

void Decider::prepareBaseline(PreparedCall &prepared, const Facts &facts) const
{
    if (!m_baseline)
        return;
    prepared.forBaseline =
        std::make_unique<PreparedCall>(m_baseline->prepare(prepared.call, {facts.time, facts.files}));
    for (std::size_t i = 0; !facts.marks && i < prepared.marks.size(); ++i) {
        const std::size_t twin = placeOfTwin(m_baseline->counters(), m_counters.all()[i]);
        if (twin < prepared.forBaseline->marks.size())
            prepared.marks[i] = prepared.forBaseline->marks[twin];
    }
}

Decision Decider::decideByBaseline(PreparedCall &prepared, CallMemory *memory) const
{
    PreparedCall &own = *prepared.forBaseline;
    for (std::size_t i = 0; i < own.marks.size(); ++i)
        own.marks[i] = prepared.marks.at(placeOfTwin(m_counters, m_baseline->counters().all()[i]));

    // Tags that only this machine gives an agent can bring a restriction into play, and nothing else.
    const Call &call = prepared.call;
    Call tagged = m_baseline->withResolvedTags(call);
    bool hasLocalTags = false;
    for (const auto &[name, tags] :
         {std::pair(&call.caller, &Call::callerTags), std::pair(&call.target, &Call::targetTags)}) {
        for (const std::string &tag : call.*tags ? std::span<const std::string>() : tagsOf({}, *name)) {
            Strings &all = tagged.*tags ? *(tagged.*tags) : (tagged.*tags).emplace();
            hasLocalTags |= std::ranges::count(all, tag) == 0;
            addOnce(all, tag);
        }
    }
    const CountMarks marks = own.marks;
    Decision decision = m_baseline->decide(own, memory);
    if (hasLocalTags) {
        Decision other = m_baseline->decide(tagged, {own.time, own.resolver.files(), memory, &marks});
        if (strictnessOf(other.action) > strictnessOf(decision.action))
            decision = std::move(other);
    }
    decision.baseline = m_rules->baseline->version;
    decision.ruleVersion = m_rules->baseline->entry;
    return decision;
}

Decision Decider::stricterOf(Decision local, Decision team) const
{
    // An answer that is only observed must not hide one that blocks.
    const auto weight = [this](const Decision &each) {
        const bool restricts = each.action != Action::Allow;
        return std::tuple(restricts && enforces(each), strictnessOf(each.action),
                          restricts ? each.baseline > 0 : each.matched());
    };
    return weight(team) > weight(local) ? std::move(team) : std::move(local);
}

} // namespace tw
