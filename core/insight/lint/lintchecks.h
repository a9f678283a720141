#pragma once

#include "core/insight/lint/lint.h"
#include "core/policy/decider.h"

// What lint's checks share. Each is in a file of its own.
namespace tw::lint {

/// A policy that is in force, with its patterns as they are compared.
struct Scope {
    explicit Scope(const Policy &rule);

    /// Of one of the policy's own conditions: the texts that it lets through; nothing if it cannot be put
    /// that way.
    const std::optional<Strings> &patternsOf(const Condition &condition) const
    {
        return patterns[&condition - policy->when.data()];
    }

    const Policy *policy;
    Strings callers; ///< Empty for anyone.
    Strings targets; ///< Empty for anyone.
    Strings functions; ///< Those that it decides, one way or the other.
    std::vector<std::optional<Strings>> patterns;
};

/// The combinations of tags that callers and targets are known to have, as they are compared.
struct TagSets {
    std::vector<Strings> callers;
    std::vector<Strings> targets;
};

/// Is called before each policy is checked, and returns whether to go on.
using Step = std::function<bool()>;

// `scopes` are in evaluation order.
std::vector<Flaw> findUnreachable(const std::vector<Scope> &scopes, const Step &step);
std::vector<Flaw> findTies(const std::vector<Scope> &scopes, const TagSets &held, const Step &step);
std::vector<Flaw> findUnknownArguments(const Decider &decider, const Traffic &traffic);
std::vector<Flaw> findUnknownTags(const std::vector<Scope> &scopes, const TagSets &held, const Step &step);

} // namespace tw::lint
