#pragma once

#include "core/rules/localfacts.h"

namespace tw {

/// One line of the account of a decision.
struct Step {
    enum class Type {
        Part, ///< A command or a file of the call, with its own answer.
        Decided,
        Skipped,
        NotReached,
    };

    Type type{};
    Action action{}; ///< For a part, and for the policy that decided.
    std::string policy; ///< Empty for a part that no policy decided.
    std::string words;
    bool stands = false; ///< The call's answer comes from here.

    /// "deny" for a part, and otherwise "decided", "skipped" or "not reached".
    std::string_view label() const;
};

struct Explanation {
    Decision decision;
    /// Each part of the call, and then each policy's finding for the part that decided.
    std::vector<Step> steps;

    static Explanation of(const Decider &decider, const Call &call, const Facts &given = currentFacts());
};

/// `Denied by “Refunds”: amount must be < 250, was 900.`
std::string describeVerdict(const Decision &decision);

} // namespace tw
