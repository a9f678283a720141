#pragma once

#include "core/policy/policy.h"

namespace tw::test {

/// The manual's six steps and its rules for conditions, doubt and parts, taken literally for one policy after
/// another. It shares no matching code with the engine, which is checked against it and measured beside it.
class LinearEvaluator {
public:
    /// In order of age.
    explicit LinearEvaluator(std::vector<Policy> policies);

    struct Answer {
        Action action;
        std::string policy; ///< Empty for an unmatched call.

        bool operator==(const Answer &) const = default;
    };

    /// Its parts are its `paths`, or the commands between ` && ` in its `command`. Wrappers, redirections,
    /// links and a command's words as paths are beyond it.
    Answer decide(const Call &call, Action unmatched = Action::Allow, Timestamp time = {}) const;

    struct Earlier {
        Call call;
        Timestamp time;
        std::string status;
    };
    /// Adds a call that was let through, for policies that look back.
    void remember(Earlier call) { m_earlier.push_back(std::move(call)); }

private:
    struct Subject;
    struct Range;

    Range addUp(const Lookback &lookback, bool restricts, const Subject &subject) const;

    Answer decideFrom(std::size_t first, Subject subject) const;

    std::vector<Policy> m_policies;
    std::vector<Earlier> m_earlier;
};

/// The manual's rule for a team: each set of rules decides alone, and the stricter answer wins. Rules that
/// only observe block nothing.
Action actionInTeam(Action local, bool localEnforces, Action baseline, bool baselineEnforces);

/// Whether the text fits a pattern in which `*` stands for anything, by trying every split.
bool fitsByBacktracking(std::string_view pattern, std::string_view text);

} // namespace tw::test
