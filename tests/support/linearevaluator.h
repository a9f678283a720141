#pragma once

#include "core/policy/policy.h"

namespace tw::test {

/// The manual's six steps, taken literally for one policy after another. It shares no matching code
/// with the engine, which is checked against it and measured beside it.
class LinearEvaluator {
public:
    /// In order of age.
    explicit LinearEvaluator(std::vector<Policy> policies);

    struct Answer {
        Action action;
        std::string policy;

        bool operator==(const Answer &) const = default;
    };

    std::optional<Answer> decide(const Call &call) const;

private:
    std::vector<Policy> m_policies;
};

/// Whether the text fits a pattern in which `*` stands for anything, by trying every split.
bool fitsByBacktracking(std::string_view pattern, std::string_view text);

} // namespace tw::test
