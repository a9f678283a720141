#include "core/policy/engine.h"
#include "core/policy/memory/earliercalls.h"

namespace tw {
namespace {

/// The pattern of an empty tag list, which every call matches.
constexpr PatternIndex::PatternId anyone = 0;

/// Beyond this many pairs a policy is filed by caller alone, so the index stays linear in size.
constexpr std::size_t maxPairsPerPolicy = 256;

std::uint64_t tagPair(PatternIndex::PatternId caller, PatternIndex::PatternId target)
{
    return std::uint64_t(caller) << 32 | target;
}

/// Most names are already in normal form, and need no copy.
std::string_view normalizedView(std::string_view name, std::string &storage)
{
    if (std::ranges::all_of(name, [](char c) { return c > ' ' && c < 0x7F && (c < 'A' || c > 'Z'); }))
        return name;
    return storage = normalizedName(name);
}

void collectPatterns(const PatternIndex &index, std::span<const std::string> tags,
                     PatternIndex::Matches &matches)
{
    matches.append(anyone);
    std::string storage;
    for (const std::string &tag : tags) {
        if (const std::string_view name = normalizedView(tag, storage); !name.empty())
            index.collect(name, matches);
    }
    if (tags.size() > 1) {
        std::ranges::sort(matches);
        matches.erase(std::unique(matches.begin(), matches.end()), matches.end());
    }
}

bool matchesAnyFunction(const Strings &patterns, std::string_view function)
{
    return std::ranges::any_of(
        patterns, [&](const std::string &pattern) { return matchesWildcard(pattern, function); });
}

bool sharePattern(const std::vector<PatternIndex::PatternId> &wanted, const PatternIndex::Matches &held)
{
    return std::ranges::find_first_of(wanted, held) != wanted.end();
}

const Constraint *firstFailing(const Policy &policy, const json::Value &input)
{
    const auto found = std::ranges::find_if(
        policy.constraints, [&](const Constraint &constraint) { return !constraint.holdsFor(input); });
    return found == policy.constraints.end() ? nullptr : &*found;
}

} // namespace

struct Engine::Prepared {
    PatternIndex::Matches callers;
    PatternIndex::Matches targets;
    std::string function;
    const json::Value &input;
    Timestamp time;
    const Subject *judged =
        nullptr; ///< If set, policies on other effects than its own are passed over at once.
};

Engine::Engine(std::span<const StoredPolicy> policies, const std::string &home)
    : m_policies(policies)
{
    CompiledCondition::Context context{.home = home};
    m_compiled.resize(m_policies.size());
    for (Rank rank = 0; rank < m_policies.size(); ++rank) {
        if (m_policies[rank].rule.enabled)
            compile(rank, context);
    }
}

void Engine::compile(Rank rank, CompiledCondition::Context &context)
{
    const auto addTags = [](PatternIndex &index, const Strings &tags) {
        std::vector<PatternId> ids;
        for (const std::string &tag : tags)
            ids.push_back(index.add(normalizedName(tag)));
        return ids.empty() ? std::vector{anyone} : ids;
    };

    const Policy &policy = m_policies[rank].rule;
    Compiled &compiled = m_compiled[rank];
    std::ranges::transform(policy.allowFunctions, std::back_inserter(compiled.allowFunctions),
                           normalizedName);
    std::ranges::transform(policy.denyFunctions, std::back_inserter(compiled.denyFunctions), normalizedName);
    context.restricts = policy.action != Action::Allow;
    bool wantsPaths = false;
    compiled.effectKinds.set();
    for (const Condition &condition : policy.when) {
        const PartsWanted wanted =
            compiled.conditions.emplace_back(CompiledCondition::of(condition, context))->partsWanted();
        compiled.seesOperands |= wanted.operands;
        compiled.seesEffects |= wanted.effects;
        compiled.exceptsPaths |=
            !context.restricts && wanted.paths && compiled.conditions.back()->isSpecific();
        wantsPaths |= wanted.paths;
        compiled.effectKinds &= compiled.conditions.back()->effectKinds();
    }
    // The paths of a policy on effects are the effects' own.
    compiled.seesOperands &= !compiled.seesEffects;
    compiled.exceptsPaths &= !compiled.seesEffects && !policy.looksBack();
    m_partsWanted.paths |= wantsPaths || compiled.seesEffects;
    m_partsWanted.operands |= compiled.seesOperands;
    m_partsWanted.effects |= compiled.seesEffects;
    m_partsWanted.commands |=
        !policy.targetTags.empty()
        || (compiled.seesEffects ? !context.restricts
                                 : std::ranges::any_of(policy.when, &Condition::isDerived));
    compiled.callers = addTags(m_callers, policy.callerTags);
    compiled.targets = addTags(m_targets, policy.targetTags);
    compiled.filedByCallerOnly = compiled.callers.size() * compiled.targets.size() > maxPairsPerPolicy;

    for (const PatternId caller : compiled.callers) {
        for (const PatternId target : compiled.filedByCallerOnly ? std::vector{anyone} : compiled.targets)
            m_ranksByTagPair[tagPair(caller, target)].push_back(rank);
    }
}

Engine::Prepared Engine::prepare(const Subject &subject) const
{
    std::string storage;
    Prepared call{.function = std::string(normalizedView(subject.function, storage)),
                  .input = subject.input,
                  .time = subject.time};
    collectPatterns(m_callers, subject.callerTags, call.callers);
    collectPatterns(m_targets, subject.targetTags, call.targets);
    return call;
}

/// For a policy whose tags match.
Judgement Engine::judge(Rank rank, const Prepared &call) const
{
    const Compiled &compiled = m_compiled[rank];
    if (m_policies[rank].rule.hasExpired(call.time))
        return Judgement::Expired;
    if (matchesAnyFunction(compiled.denyFunctions, call.function))
        return Judgement::FunctionDenied;
    if (!compiled.allowFunctions.empty() && !matchesAnyFunction(compiled.allowFunctions, call.function))
        return Judgement::OtherFunction;
    return firstFailing(m_policies[rank].rule, call.input) ? Judgement::ConstraintFailed
                                                           : Judgement::ActionApplies;
}

Engine::Match Engine::nextMatch(const Prepared &call, Rank begin, Rank end) const
{
    Match best{end};
    for (const PatternId caller : call.callers) {
        for (const PatternId target : call.targets) {
            const auto filed = m_ranksByTagPair.find(tagPair(caller, target));
            if (filed == m_ranksByTagPair.end())
                continue;
            for (auto rank = std::ranges::lower_bound(filed->second, begin);
                 rank != filed->second.end() && *rank < best.rank; ++rank) {
                if (m_compiled[*rank].filedByCallerOnly
                    && !sharePattern(m_compiled[*rank].targets, call.targets))
                    continue;
                if (const Compiled &compiled = m_compiled[*rank];
                    compiled.seesEffects && call.judged
                    && !(call.judged->effect
                         && compiled.effectKinds[std::size_t(*call.judged->effect->effect)]))
                    continue;
                if (const Judgement judgement = judge(*rank, call); decides(judgement))
                    best = {*rank, judgement};
            }
        }
    }
    return best;
}

void Engine::weigh(Match &match, const Subject &subject) const
{
    const Policy &policy = m_policies[match.rank].rule;
    // A command's words are tried as paths only if some deny or ask policy asks for that. An allow policy
    // whose constraint fails must not deny a word, or an unrelated policy would change its answer.
    const bool deniesWord = policy.action == Action::Allow && match.judgement != Judgement::ActionApplies
                            && subject.part && subject.part->role == Part::Role::Operand;
    match.truth = match.conditions = deniesWord ? Truth::No : truthOf(match.rank, subject);
    if (match.truth != Truth::No && policy.looksBack())
        match.truth = std::min(match.truth, subject.earlier ? subject.earlier->truthFor(policy, subject)
                                                            : Truth::TypeInDoubt);
}

Truth Engine::truthOf(Rank rank, const Subject &subject) const
{
    if (m_compiled[rank].seesEffects)
        return subject.effect ? truthFor(rank, subject, *subject.effect) : Truth::No;
    const auto &conditions = m_compiled[rank].conditions;
    const Part::Role role = subject.part ? subject.part->role : Part::Role::Own;
    if (role != Part::Role::Own) {
        // An allow grants nothing here, but one that names this very file or command is an exception.
        // So is one without conditions for a redirection, which it would allow outside the wrapper too.
        const bool allows = m_policies[rank].rule.action == Action::Allow;
        const bool isSeen = allows
                                ? subject.part->kind
                                      && ((conditions.empty() && role == Part::Role::Inner)
                                          || std::ranges::any_of(conditions, &CompiledCondition::isSpecific))
                                : role == Part::Role::Inner || m_compiled[rank].seesOperands;
        if (!isSeen)
            return Truth::No;
    }
    return conditions.empty() ? Truth::Yes : truthFor(rank, subject, *subject.part);
}

const Part &Engine::partSeenBy(Rank rank, const Subject &subject) const
{
    return m_compiled[rank].seesEffects ? *subject.effect : *subject.part;
}

const Part *Engine::effectAfter(const Match &match, const Subject &subject) const
{
    const bool isExcepted = subject.effect && m_compiled[match.rank].exceptsPaths
                            && match.judgement == Judgement::ActionApplies
                            && truthFor(match.rank, subject, *subject.effect) == Truth::Yes;
    return isExcepted ? nullptr : subject.effect;
}

Truth Engine::truthFor(Rank rank, const Subject &subject, const Part &part) const
{
    const auto &conditions = m_compiled[rank].conditions;
    Truth truth = Truth::Yes;
    for (auto condition = conditions.begin(); condition != conditions.end() && truth != Truth::No;
         ++condition)
        truth = std::min(truth, (*condition)->truthFor(subject.input, part, *subject.resolver));
    return truth;
}

Action Engine::actionOf(const Match &match) const
{
    return match.judgement == Judgement::ActionApplies ? m_policies[match.rank].rule.action : Action::Deny;
}

std::optional<Decision> Engine::decide(const Subject &subject, Rank end) const
{
    Prepared call = prepare(subject);
    call.judged = &subject;
    std::vector<Match> doubts;
    std::optional<Decision> decision;
    const Part *effect = subject.effect;
    for (Match match = nextMatch(call, 0, end); decides(match.judgement);
         match = nextMatch(call, match.rank + 1, end)) {
        Subject seen = subject;
        seen.effect = effect;
        weigh(match, seen);
        if (match.truth == Truth::Yes) {
            decision = decisionOf(match, subject);
            break;
        }
        if (match.truth != Truth::No)
            doubts.push_back(match);
        effect = effectAfter(match, seen);
    }

    // Each doubtful policy is weighed against what would be decided without it.
    std::ranges::reverse(doubts);
    std::optional<Action> namedDoubt;
    for (const Match &doubt : doubts) {
        const Action without = decision ? decision->action : subject.unmatched;
        const Action with = actionOf(doubt);
        const Action action =
            doubt.truth == Truth::CommandInDoubt && with != without ? Action::Ask : stricter(with, without);
        const bool changesAnswer = strictnessOf(with) > strictnessOf(without) || action != without;
        // Of two doubts that want the same, the earlier policy's is the one to name.
        const bool repeatsLaterDoubt = namedDoubt && (with == namedDoubt || with == without);
        if (changesAnswer || repeatsLaterDoubt) {
            namedDoubt = with;
            decision = decisionOf(doubt, subject);
            decision->action = action;
            decision->failedConstraint = nullptr;
            if (doubt.conditions != Truth::Yes)
                decision->reason = doubtOf(doubt, subject);
            decision->restsOnDoubt = true;
        }
    }
    return decision;
}

Decision Engine::decisionOf(const Match &match, const Subject &subject) const
{
    const Policy &policy = m_policies[match.rank].rule;
    Decision decision{.action = actionOf(match),
                      .policy = policy.name,
                      .ruleVersion = m_policies[match.rank].version,
                      .rank = match.rank};
    if (match.judgement == Judgement::FunctionDenied) {
        decision.reason = "the function " + quote(subject.function) + " is in the policy's denied functions";
    } else if (match.judgement == Judgement::ConstraintFailed) {
        decision.failedConstraint = firstFailing(policy, subject.input);
        decision.reason = decision.failedConstraint->describeFailure(subject.input);
    } else if (m_compiled[match.rank].seesEffects && policy.action != Action::Allow) {
        decision.reason = "the call " + subject.effect->explanation;
    } else {
        constexpr std::array<std::string_view, 3> verbs{"the policy allows ", "the policy denies ",
                                                        "the policy asks about "};
        const bool isAboutPart =
            subject.part && (subject.part->kind || std::ranges::any_of(policy.when, &Condition::isDerived));
        decision.reason.reserve(32);
        decision.reason.append(verbs.at(std::size_t(policy.action)))
            .append(isAboutPart ? partSeenBy(match.rank, subject).describe() : "this call");
        for (const char *lead = " when "; const Condition &condition : policy.when) {
            if (!condition.isDerived())
                decision.reason += std::exchange(lead, " and ") + condition.describe();
        }
    }
    if (subject.earlier && policy.looksBack())
        subject.earlier->explain(policy, subject, decision);
    return decision;
}

std::string Engine::doubtOf(const Match &match, const Subject &subject) const
{
    if (match.truth == Truth::CommandInDoubt && m_compiled[match.rank].seesEffects)
        return "the call cannot be judged, since " + subject.effect->doubt;
    if (match.truth == Truth::CommandInDoubt)
        return subject.part->describe() + " cannot be judged, since " + subject.part->doubt;
    const auto doubtful = std::ranges::find_if(m_compiled[match.rank].conditions, [&](const auto &condition) {
        return condition->truthFor(subject.input, partSeenBy(match.rank, subject), *subject.resolver)
               == Truth::TypeInDoubt;
    });
    return (*doubtful)->condition().argument + " has the wrong type to tell whether "
           + (*doubtful)->condition().describe() + ", so the stricter answer holds";
}

std::vector<Engine::Rank> Engine::policiesFor(const Subject &subject) const
{
    const Prepared call = prepare(subject);
    const auto end = Rank(m_policies.size());
    std::vector<Rank> ranks;
    for (Match match = nextMatch(call, 0, end); decides(match.judgement);
         match = nextMatch(call, match.rank + 1, end)) {
        if (match.judgement != Judgement::FunctionDenied)
            ranks.push_back(match.rank);
    }
    return ranks;
}

bool Engine::couldAllow(const Subject &subject) const
{
    const Prepared call = prepare(subject);
    const auto end = Rank(m_policies.size());
    for (Match match = nextMatch(call, 0, end); decides(match.judgement);
         match = nextMatch(call, match.rank + 1, end)) {
        const Policy &policy = m_policies[match.rank].rule;
        if (match.judgement != Judgement::FunctionDenied && policy.action != Action::Deny)
            return true;
        if (policy.when.empty() && !policy.looksBack())
            return false;
    }
    return subject.unmatched != Action::Deny;
}

std::vector<Judgement> Engine::explain(const Subject &subject) const
{
    const Prepared call = prepare(subject);
    std::vector<Judgement> judgements(m_policies.size(), Judgement::NotReached);
    Subject seen = subject;
    for (Rank rank = 0; rank < m_policies.size(); ++rank) {
        Judgement &judgement = judgements[rank];
        if (!m_policies[rank].rule.enabled)
            judgement = Judgement::Disabled;
        else if (!sharePattern(m_compiled[rank].callers, call.callers))
            judgement = Judgement::OtherCaller;
        else if (!sharePattern(m_compiled[rank].targets, call.targets))
            judgement = Judgement::OtherTarget;
        else
            judgement = judge(rank, call);
        Match match{rank, judgement};
        if (decides(judgement))
            weigh(match, seen);
        if (match.truth != Truth::Yes) {
            judgement = match.conditions == Truth::No ? Judgement::OtherConditions
                        : match.truth == Truth::No    ? Judgement::OtherEarlierCalls
                                                      : Judgement::InDoubt;
            seen.effect = effectAfter(match, seen);
        }
        if (decides(judgement))
            break;
    }
    return judgements;
}

} // namespace tw
