#include "core/policy/engine.h"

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
};

Engine::Engine(std::vector<StoredPolicy> policies)
    : m_policies(std::move(policies))
{
    sortForEvaluation(m_policies);
    m_compiled.resize(m_policies.size());
    for (Rank rank = 0; rank < m_policies.size(); ++rank) {
        if (m_policies[rank].rule.enabled)
            compile(rank);
    }
}

void Engine::compile(Rank rank)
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
    Prepared call{.function = std::string(normalizedView(subject.function, storage)), .input = subject.input};
    collectPatterns(m_callers, subject.callerTags, call.callers);
    collectPatterns(m_targets, subject.targetTags, call.targets);
    return call;
}

/// For a policy whose tags match.
Finding Engine::judge(Rank rank, const Prepared &call) const
{
    const Compiled &compiled = m_compiled[rank];
    if (matchesAnyFunction(compiled.denyFunctions, call.function))
        return Finding::FunctionDenied;
    if (!compiled.allowFunctions.empty() && !matchesAnyFunction(compiled.allowFunctions, call.function))
        return Finding::OtherFunction;
    return firstFailing(m_policies[rank].rule, call.input) ? Finding::ConstraintFailed
                                                           : Finding::ActionApplies;
}

std::optional<Decision> Engine::decide(const Subject &subject) const
{
    const Prepared call = prepare(subject);
    auto best = Rank(m_policies.size());
    Finding bestFinding = Finding::NotReached;
    for (const PatternId caller : call.callers) {
        for (const PatternId target : call.targets) {
            const auto filed = m_ranksByTagPair.find(tagPair(caller, target));
            if (filed == m_ranksByTagPair.end())
                continue;
            for (const Rank rank : filed->second) {
                if (rank >= best)
                    break;
                if (m_compiled[rank].filedByCallerOnly
                    && !sharePattern(m_compiled[rank].targets, call.targets))
                    continue;
                if (const Finding finding = judge(rank, call); decides(finding)) {
                    best = rank;
                    bestFinding = finding;
                }
            }
        }
    }
    if (!decides(bestFinding))
        return std::nullopt;
    return decisionOf(best, bestFinding, subject);
}

Decision Engine::decisionOf(Rank rank, Finding finding, const Subject &subject) const
{
    const Policy &policy = m_policies[rank].rule;
    Decision decision{.action = Action::Deny, .policy = policy.name, .ruleVersion = m_policies[rank].version};
    if (finding == Finding::FunctionDenied) {
        decision.reason = "the function " + quote(subject.function) + " is in the policy's denied functions";
    } else if (finding == Finding::ConstraintFailed) {
        decision.failedConstraint = firstFailing(policy, subject.input);
        decision.reason = decision.failedConstraint->describeFailure(subject.input);
    } else {
        decision.action = policy.action;
        decision.reason =
            policy.action == Action::Allow ? "the policy allows this call" : "the policy denies this call";
    }
    return decision;
}

std::vector<Finding> Engine::explain(const Subject &subject) const
{
    const Prepared call = prepare(subject);
    std::vector<Finding> findings(m_policies.size(), Finding::NotReached);
    for (Rank rank = 0; rank < m_policies.size(); ++rank) {
        Finding &finding = findings[rank];
        if (!m_policies[rank].rule.enabled)
            finding = Finding::Disabled;
        else if (!sharePattern(m_compiled[rank].callers, call.callers))
            finding = Finding::OtherCaller;
        else if (!sharePattern(m_compiled[rank].targets, call.targets))
            finding = Finding::OtherTarget;
        else if (finding = judge(rank, call); decides(finding))
            break;
    }
    return findings;
}

} // namespace tw
