#pragma once

#include "core/policy/patternindex.h"
#include "core/policy/policy.h"

#include <span>

namespace tw {

/// The parts of a call that policies look at, with its tags resolved.
struct Subject {
    std::span<const std::string> callerTags;
    std::span<const std::string> targetTags;
    std::string_view function;
    const json::Value &input;
};

/// What one policy made of a call, in the order in which that is worked out.
enum class Finding {
    NotReached,
    Disabled,
    OtherCaller,
    OtherTarget,
    OtherFunction,
    // The rest decide the call.
    FunctionDenied,
    ConstraintFailed,
    ActionApplies,
};

constexpr bool decides(Finding finding)
{
    return finding >= Finding::FunctionDenied;
}

/// Policies, compiled once and indexed by tag pair, so that a decision looks only at those whose tags
/// match. Immutable, and so safe to share between threads.
class Engine {
public:
    explicit Engine(std::vector<StoredPolicy> policies);

    /// Nothing when no policy matches.
    std::optional<Decision> decide(const Subject &subject) const;

    /// One finding for each of policies().
    std::vector<Finding> explain(const Subject &subject) const;

    /// In evaluation order.
    const std::vector<StoredPolicy> &policies() const { return m_policies; }

private:
    using PatternId = PatternIndex::PatternId;
    using Rank = std::uint32_t;

    struct Compiled {
        Strings allowFunctions;
        Strings denyFunctions;
        std::vector<PatternId> callers;
        std::vector<PatternId> targets;
        bool filedByCallerOnly = false;
    };

    struct Prepared;

    void compile(Rank rank);
    Prepared prepare(const Subject &subject) const;
    Finding judge(Rank rank, const Prepared &call) const;
    Decision decisionOf(Rank rank, Finding finding, const Subject &subject) const;

    std::vector<StoredPolicy> m_policies;
    std::vector<Compiled> m_compiled;
    PatternIndex m_callers;
    PatternIndex m_targets;
    std::unordered_map<std::uint64_t, std::vector<Rank>> m_ranksByTagPair;
};

} // namespace tw
