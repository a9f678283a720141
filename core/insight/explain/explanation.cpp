#include "core/insight/explain/explanation.h"

#include "core/policy/memory/recentcalls.h"
#include "core/rules/wording.h"

namespace tw {
namespace {

std::string describePart(const PartDecision &decided)
{
    std::string words = decided.part.describe();
    const Part *effect = decided.decidingEffect();
    if (!effect || (decided.decision.byDefault && decided.decision.action == Action::Allow))
        return words;
    return words.empty() ? effect->describe() : words + ", which " + effect->explanation;
}

} // namespace

std::string_view Step::label() const
{
    constexpr std::array labels{"", "decided", "skipped", "not reached"};
    return type == Type::Part ? nameOf(action) : labels.at(std::size_t(type));
}

Explanation Explanation::of(const Decider &decider, const Call &call, const Facts &given)
{
    RecentCalls noCalls(decider.counters());
    const Facts facts{given.time, given.files, given.memory ? given.memory : &noCalls, given.marks};
    Explanation explanation{decider.decide(call, facts)};
    auto &[decision, steps] = explanation;
    if (decision.baseline > 0) {
        steps =
            of(*decider.baseline(), decider.withResolvedTags(call), {facts.time, facts.files, facts.memory})
                .steps;
        return explanation;
    }
    const std::span<const StoredPolicy> policies = decider.engine().policies();
    std::vector judgements(policies.size(), Judgement::NotReached);

    if (!decision.precedesPolicies()) {
        const std::vector<PartDecision> parts = decider.decideParts(call, facts);
        const std::size_t strictest = decidingPart(parts);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const Decision &answer = parts[i].decision;
            if (const std::string words = describePart(parts[i]); !parts[i].isSilent() && !words.empty())
                steps.push_back(
                    {Step::Type::Part, answer.action, answer.policy.value_or(""), words, i == strictest});
        }
        judgements = decider.explain(call, facts, parts[strictest].part, parts[strictest].decidingEffect());
    }

    for (std::size_t rank = 0; rank < policies.size(); ++rank) {
        // A policy in doubt may take the decision from a later one that is sure.
        const bool decided = rank == decision.rank;
        const Judgement judgement =
            decides(judgements[rank]) && !decided ? Judgement::NotReached : judgements[rank];
        steps.push_back({decided                              ? Step::Type::Decided
                         : judgement == Judgement::NotReached ? Step::Type::NotReached
                                                              : Step::Type::Skipped,
                         decision.action, policies[rank].rule.name,
                         describeJudgement(judgement, policies[rank].rule, decision), decided});
    }
    return explanation;
}

std::string describeVerdict(const Decision &decision)
{
    constexpr std::array verdicts{"Allowed", "Denied", "Held for a person"};
    std::string text = verdicts.at(std::size_t(decision.action));
    if (decision.matched())
        text += decision.policy ? " by “" + *decision.policy + "”"
                                : " by the allowlist “" + *decision.allowlist + "”";
    if (decision.baseline > 0)
        text += (decision.matched() ? " of" : " by") + std::string(" the team’s baseline ")
                + std::to_string(decision.baseline);
    return text + (decision.reason.empty() ? "" : ": ") + decision.reason + '.';
}

} // namespace tw
