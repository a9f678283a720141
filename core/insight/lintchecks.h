#pragma once

#include "core/insight/lint.h"
#include "core/policy/decider.h"

// What lint's checks share. Each is in a file of its own.
namespace tw::lint {

/// A policy that is in force, with its patterns as they are compared.
struct Scope {
    explicit Scope(const Policy &rule);

    const Policy *policy;
    Strings callers; ///< Empty for anyone.
    Strings targets; ///< Empty for anyone.
    Strings functions; ///< Those that it decides, one way or the other.
};

/// The combinations of tags that callers and targets are known to have, as they are compared.
struct TagSets {
    std::vector<Strings> callers;
    std::vector<Strings> targets;
};

/// The texts that a condition lets through, as patterns; nothing if it cannot be put that way.
std::optional<Strings> patternsOf(const Condition &condition);

// `scopes` are in evaluation order.
std::vector<Flaw> findUnreachable(const std::vector<Scope> &scopes);
std::vector<Flaw> findTies(const std::vector<Scope> &scopes, const TagSets &held);
std::vector<Flaw> findUnknownArguments(const Decider &decider, const Traffic &traffic);
std::vector<Flaw> findUnknownTags(const std::vector<Scope> &scopes, const TagSets &held);

} // namespace tw::lint
