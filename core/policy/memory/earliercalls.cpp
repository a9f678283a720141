#include "core/policy/memory/earliercalls.h"

#include "core/policy/engine.h"

namespace tw {
namespace {

bool comesBefore(const PartHit &hit, const Counter &counter, const Policy &policy, const Subject &subject)
{
    if (!hit.effect || !subject.effect)
        return hit.part < subject.part->index
               && (!hit.commands || hit.commands != subject.part->commands.get());
    // A command that reads a secret and sends it has read it first.
    const bool isBeside = hit.source == subject.effect->source && hit.effect != subject.effect->effect;
    return hit.source < subject.effect->source || (isBeside && counter.restricts && isAboutEffects(policy));
}

Truth truthOfTotals(const Lookback &lookback, const Totals &totals, const std::optional<Decimal> &own)
{
    if (lookback.sum.empty()) {
        const auto reaches = [&](std::int64_t calls, const Decimal &moreCommands) {
            return calls + parseInteger(moreCommands.text()).value_or(0) >= lookback.count;
        };
        return reaches(totals.sure, totals.sureSum)           ? Truth::Yes
               : reaches(totals.possible, totals.possibleSum) ? Truth::TypeInDoubt
                                                              : Truth::No;
    }
    const Decimal limit = *Decimal::ofAmount(lookback.over);
    const bool mayExceed = (totals.possibleSum + own.value_or(Decimal())).exceeds(limit);
    if (mayExceed && (totals.sureSum + own.value_or(Decimal())).exceeds(limit))
        return Truth::Yes;
    return mayExceed || !own || totals.withoutAmount > 0 ? Truth::TypeInDoubt : Truth::No;
}

Truth negated(Truth truth)
{
    return truth == Truth::Yes ? Truth::No : truth == Truth::No ? Truth::Yes : truth;
}

} // namespace

Totals EarlierCalls::totalsFor(const Lookback &lookback, const Policy &policy, const Subject &subject) const
{
    const std::size_t place = m_counters.placeOf(lookback);
    const Counter &counter = m_counters.all()[place];
    const auto [recalled, isNew] = m_recalled.try_emplace(place);
    if (isNew && m_memory)
        recalled->second = m_memory->totals(counter, m_marks[place].bucket);
    Totals totals = recalled->second;
    if (!lookback.countsCommands())
        return totals;
    std::map<std::pair<const Strings *, std::size_t>, Truth> commands;
    for (const PartHit &hit : m_hits[place]) {
        if (std::ssize(commands) < lookback.count && comesBefore(hit, counter, policy, subject)) {
            Truth &truth = commands[hit.origin()];
            truth = std::max(truth, hit.truth);
        }
    }
    for (const auto &[command, truth] : commands)
        totals.add({.isSure = truth == Truth::Yes}, 1);
    return totals;
}

Truth EarlierCalls::truthFor(const Lookback &lookback, const Policy &policy, const Subject &subject) const
{
    return truthOfTotals(lookback, totalsFor(lookback, policy, subject),
                         m_marks[m_counters.placeOf(lookback)].amount);
}

Truth EarlierCalls::truthFor(const Policy &policy, const Subject &subject) const
{
    const Truth after = policy.after ? truthFor(*policy.after, policy, subject) : Truth::Yes;
    if (after == Truth::No || !policy.unlessAfter)
        return after;
    return std::min(after, negated(truthFor(*policy.unlessAfter, policy, subject)));
}

std::string EarlierCalls::listRows(const Lookback &lookback, Decision &decision) const
{
    constexpr std::size_t mostNamed = 3;
    const std::size_t place = m_counters.placeOf(lookback);
    if (m_memory) {
        m_memory->each(m_counters.all()[place], m_marks[place].bucket, true, [&](const CountedCall &call) {
            decision.earlierRows.push_back(call.row);
            return decision.earlierRows.size() < Decision::mostEarlierRows;
        });
    }
    Strings named;
    for (const EntryId row :
         std::span(decision.earlierRows).first(std::min(decision.earlierRows.size(), mostNamed)))
        named.insert(named.begin(), std::to_string(number(row)));
    const std::int64_t others = m_recalled[place].possible - std::ssize(named);
    if (named.empty())
        return lookback.sum.empty() ? " (earlier in this line)" : "";
    return (named.size() == 1 ? " (row " : " (rows ") + joined(named, ", ")
           + (others > 0 ? " and " + grouped(others) + " before)" : ")");
}

/// The limit lifts when enough of the oldest calls have left the window.
std::string EarlierCalls::describeLifting(const Lookback &lookback, Totals totals, Decision &decision) const
{
    const std::size_t place = m_counters.placeOf(lookback);
    const Counter &counter = m_counters.all()[place];
    if (!m_memory || decision.earlierRows.empty()
        || (!lookback.sum.empty() && truthOfTotals(lookback, {}, m_marks[place].amount) != Truth::No))
        return "; waiting will not help this call";
    if (!counter.window)
        return "; this holds for the rest of the session";
    m_memory->each(counter, m_marks[place].bucket, false, [&](const CountedCall &call) {
        totals.add(call, -1);
        if (truthOfTotals(lookback, totals, m_marks[place].amount) == Truth::No)
            decision.liftsAt = call.time + *counter.window;
        return !decision.liftsAt;
    });
    if (!decision.liftsAt)
        return "; waiting will not help this call";
    const Milliseconds wait = std::chrono::ceil<std::chrono::seconds>(*decision.liftsAt - m_memory->time());
    return "; try again in " + formatDuration(wait) + ", at "
           + formatClockTime(std::chrono::ceil<std::chrono::seconds>(*decision.liftsAt), Zone::Utc) + " UTC";
}

void EarlierCalls::explain(const Policy &policy, const Subject &subject, Decision &decision) const
{
    std::string &reason = decision.reason;
    const bool restricts = decision.action != Action::Allow;
    if (policy.after) {
        const Lookback &after = *policy.after;
        const bool isSure = truthFor(after, policy, subject) == Truth::Yes;
        reason +=
            (isSure ? ", since " : ", since it may be that ") + after.describe() + listRows(after, decision);
        if (!isSure && !after.sum.empty())
            reason += "; " + after.sum + " is missing, negative or no number in "
                      + (m_marks[m_counters.placeOf(after)].amount ? "an earlier call, or that may not count"
                                                                   : "this call");
        if (policy.action != Action::Allow)
            reason += describeLifting(after, totalsFor(after, policy, subject), decision);
    }
    if (policy.unlessAfter && !policy.after)
        reason += ", unless " + policy.unlessAfter->describe()
                  + (restricts ? "; it may be tried again after that" : "");
}

} // namespace tw
