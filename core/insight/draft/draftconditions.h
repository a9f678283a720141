#pragma once

#include "core/policy/parts.h"
#include "core/policy/policy.h"

namespace tw {

/// Conditions that single out a call, and where they fall short of that.
struct DraftConditions {
    std::vector<Condition> when;
    Strings caveats;

    /// For these parts of a call whose arguments have been redacted.
    static DraftConditions of(const std::vector<const Part *> &parts, const json::Value &input,
                              Action action);
};

/// As much of a command as a policy keeps: up to the word that holds a here-document or a long text.
std::string_view keptOfCommand(std::string_view command);

} // namespace tw
