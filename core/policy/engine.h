#pragma once

#include "core/policy/conditions/compiledcondition.h"
#include "core/policy/patternindex.h"
#include "core/policy/policy.h"

#include <span>

namespace tw {

class EarlierCalls;

/// What policies look at: a call with its tags resolved, and for conditions one of its parts.
struct Subject {
    std::span<const std::string> callerTags;
    std::span<const std::string> targetTags;
    std::string_view function;
    const json::Value &input;
    Timestamp time;
    const Part *part = nullptr;
    PathResolver *resolver = nullptr; ///< Needed with a part.
    const Part *effect = nullptr; ///< One of the part's, which policies on effects see in its place.
    /// What a doubtful condition is weighed against when no later policy decides.
    Action unmatched = Action::Allow;
    const EarlierCalls *earlier = nullptr; ///< Without it, a policy that looks back is in doubt.
};

/// What one policy made of a call, in the order in which that is worked out.
enum class Judgement {
    NotReached,
    Disabled,
    Expired,
    OtherCaller,
    OtherTarget,
    OtherFunction,
    OtherConditions,
    OtherEarlierCalls,
    InDoubt, ///< The call is decided both with it and without it.
    // The rest decide the call.
    FunctionDenied,
    ConstraintFailed,
    ActionApplies,
};

constexpr bool decides(Judgement judgement)
{
    return judgement >= Judgement::FunctionDenied;
}

/// Policies, compiled once and indexed by tag pair, so that a decision looks only at those whose tags
/// match. Immutable, and so safe to share between threads.
class Engine {
public:
    using Rank = std::uint32_t;

    /// The policies must be valid, in evaluation order, and outlive it. `home` is what `~` stands for in
    /// them.
    Engine(std::span<const StoredPolicy> policies, const std::string &home);

    /// Nothing when the answer is that for unmatched calls. Only the policies before `end` are tried.
    std::optional<Decision> decide(const Subject &subject, Rank end = std::numeric_limits<Rank>::max()) const;
    /// One judgement for each of policies().
    std::vector<Judgement> explain(const Subject &subject) const;
    /// The policies whose tags and allowed functions fit, whether or not an earlier one would decide.
    std::vector<Rank> policiesFor(const Subject &subject) const;

    /// Whether any arguments could get a call to this function through.
    bool couldAllow(const Subject &subject) const;

    /// In evaluation order.
    std::span<const StoredPolicy> policies() const { return m_policies; }
    PartsWanted partsWanted() const { return m_partsWanted; }

private:
    using PatternId = PatternIndex::PatternId;

    struct Compiled {
        Strings allowFunctions;
        Strings denyFunctions;
        std::vector<PatternId> callers;
        std::vector<PatternId> targets;
        std::vector<std::unique_ptr<const CompiledCondition>> conditions;
        bool seesOperands = false;
        bool seesEffects = false;
        EffectKinds effectKinds; ///< For a policy on effects, those for which it could hold.
        bool exceptsPaths = false; ///< It allows particular files, whatever is done with them.
        bool filedByCallerOnly = false;
    };
    struct Prepared;
    struct Match {
        Rank rank = 0;
        Judgement judgement = Judgement::NotReached;
        Truth conditions = Truth::Yes;
        Truth truth = Truth::Yes; ///< Of its conditions and the earlier calls together.
    };

    void compile(Rank rank, CompiledCondition::Context &context);
    Prepared prepare(const Subject &subject) const;
    Judgement judge(Rank rank, const Prepared &call) const;
    /// The first policy from `begin` on that would decide if its conditions held.
    Match nextMatch(const Prepared &call, Rank begin, Rank end) const;
    void weigh(Match &match, const Subject &subject) const;
    Truth truthOf(Rank rank, const Subject &subject) const;
    Truth truthFor(Rank rank, const Subject &subject, const Part &part) const;
    /// Null if this policy excepts the effect's file from the policies on effects that come after it.
    const Part *effectAfter(const Match &match, const Subject &subject) const;
    const Part &partSeenBy(Rank rank, const Subject &subject) const;
    Action actionOf(const Match &match) const;
    Decision decisionOf(const Match &match, const Subject &subject) const;
    std::string doubtOf(const Match &match, const Subject &subject) const;

    std::span<const StoredPolicy> m_policies;
    std::vector<Compiled> m_compiled;
    PatternIndex m_callers;
    PatternIndex m_targets;
    std::unordered_map<std::uint64_t, std::vector<Rank>> m_ranksByTagPair;
    PartsWanted m_partsWanted{.commands = false};
};

} // namespace tw
